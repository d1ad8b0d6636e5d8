/*
 * A TLS session on a carrier socket. OpenSSL writes into a buffer of ours, which always has room,
 * so callers are free of its rule that a blocked write must be repeated with the same bytes.
 */
#include <openssl/err.h>
#include <openssl/x509v3.h>

#include "base/alloc.h"
#include "base/machine.h"
#include "host/system_host.h"
#include "host/tls.h"

enum {
    LARGEST_WRITE = 64 * KIB,
    LINGER_US = 30 * SECOND,
};

enum tls_state {
    TLS_HANDSHAKING,
    TLS_OPEN,
    TLS_FAILED,
    TLS_LINGERING,
};

static const struct machine_state states[] = {
    [TLS_HANDSHAKING] = {"handshaking", MAY_ENTER(TLS_OPEN) | MAY_ENTER(TLS_FAILED)},
    [TLS_OPEN] = {"open", MAY_ENTER(TLS_FAILED) | MAY_ENTER(TLS_LINGERING)},
    [TLS_FAILED] = {"failed", 0},
    [TLS_LINGERING] = {"lingering", 0},
};

struct tls_socket {
    struct socket socket;
    struct tls *tls;
    struct socket *carrier;
    SSL *session;
    enum tls_state state;
    unsigned watched;
    struct buffer outgoing;
    bool input_held; /* OpenSSL may have more to give, though the carrier shows nothing */
    enum io_status carrier_input;
    bool send_failed; /* reads go on, as the peer may have sent its reason */
    struct error error;
    struct timer *reminder; /* for readiness that the carrier knows nothing of */
    struct list_link link;
};

static struct tls_socket *self_of(struct socket *socket)
{
    return CONTAINER_OF(socket, struct tls_socket, socket);
}

static int transport_read(BIO *bio, char *bytes, size_t size, size_t *count)
{
    struct tls_socket *self = BIO_get_data(bio);
    struct io_result result = self->carrier->ops->read(self->carrier, bytes, size, &self->error);
    self->carrier_input = result.status;
    *count = result.count;
    BIO_clear_retry_flags(bio);
    if (result.status == IO_WAIT) {
        BIO_set_retry_read(bio);
    }
    return result.status == IO_DONE;
}

static int transport_write(BIO *bio, const char *bytes, size_t size, size_t *count)
{
    struct tls_socket *self = BIO_get_data(bio);
    buffer_append(&self->outgoing, (struct slice){bytes, size});
    *count = size;
    return 1;
}

static long transport_control(BIO *bio, int command, long number, void *pointer)
{
    (void)number;
    (void)pointer;
    const struct tls_socket *self = BIO_get_data(bio);
    return command == BIO_CTRL_FLUSH ||
           (command == BIO_CTRL_EOF && self->carrier_input == IO_CLOSED);
}

BIO_METHOD *tls_transport_new(void)
{
    BIO_METHOD *method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "carrier");
    REQUIRE(method != NULL);
    BIO_meth_set_read_ex(method, transport_read);
    BIO_meth_set_write_ex(method, transport_write);
    BIO_meth_set_ctrl(method, transport_control);
    return method;
}

static void fail(struct tls_socket *self)
{
    const char *what = self->state == TLS_OPEN ? "TLS failed" : "the TLS handshake failed";
    long verdict = SSL_get_verify_result(self->session);
    if (verdict != X509_V_OK) {
        error_format(&self->error, 0, "%s: the peer's certificate was refused: %s", what,
                     X509_verify_cert_error_string(verdict));
    } else if (self->carrier_input == IO_CLOSED) {
        error_format(&self->error, 0, "%s: the peer closed the connection", what);
    } else if (self->carrier_input != IO_FAILED && !self->send_failed) {
        error_format(&self->error, 0, "%s", what);
        tls_explain(&self->error);
    }
    ERR_clear_error();
    self->state = machine_move(states, self->state, TLS_FAILED);
}

static void flush(struct tls_socket *self)
{
    struct error error;
    if (!socket_send(self->carrier, &self->outgoing, &error)) {
        buffer_clear(&self->outgoing);
        self->send_failed = true;
        if (self->state != TLS_FAILED) {
            self->error = error;
        }
    }
}

static unsigned ready_without_carrier(const struct tls_socket *self)
{
    if (self->state == TLS_FAILED) {
        return self->watched;
    }
    return self->state == TLS_OPEN && self->input_held ? self->watched & SOCKET_READABLE : 0;
}

static void update(struct tls_socket *self)
{
    unsigned events = self->state == TLS_HANDSHAKING ? SOCKET_READABLE : self->watched;
    socket_watch(self->carrier, events | (self->outgoing.length > 0 ? SOCKET_WRITABLE : 0));
    if (ready_without_carrier(self) != 0) {
        timer_start(self->reminder, 0);
    }
}

static void shake_hands(struct tls_socket *self)
{
    int outcome = SSL_do_handshake(self->session);
    if (outcome == 1) {
        self->state = machine_move(states, self->state, TLS_OPEN);
        self->input_held = SSL_has_pending(self->session);
    } else if (SSL_get_error(self->session, outcome) != SSL_ERROR_WANT_READ) {
        fail(self);
    }
}

static void destroy(struct tls_socket *self, bool reset)
{
    list_remove(&self->tls->lingering, &self->link);
    timer_free(self->reminder);
    SSL_free(self->session);
    self->carrier->ops->close(self->carrier, reset);
    buffer_free(&self->outgoing);
    free(self);
}

static void notify(struct tls_socket *self, unsigned events)
{
    update(self);
    if (events != 0) {
        self->socket.on_ready(self->socket.context, events);
    }
}

static void on_carrier_ready(void *context, unsigned events)
{
    struct tls_socket *self = context;
    if (self->state == TLS_HANDSHAKING) {
        shake_hands(self);
        events = 0;
    }
    flush(self);
    if (self->state == TLS_LINGERING && self->outgoing.length == 0) {
        destroy(self, false);
        return;
    }
    notify(self, events & self->watched);
}

static void remind(void *context)
{
    struct tls_socket *self = context;
    if (self->state == TLS_LINGERING) {
        destroy(self, true);
    } else {
        notify(self, ready_without_carrier(self));
    }
}

/* Returns how many bytes came, and in `reason` why no more did. */
static size_t decrypt(struct tls_socket *self, char *bytes, size_t size, int *reason)
{
    size_t total = 0;
    do {
        size_t count = 0;
        int outcome = SSL_read_ex(self->session, bytes + total, size - total, &count);
        *reason = SSL_get_error(self->session, outcome);
        total += count;
        self->input_held = *reason == SSL_ERROR_ZERO_RETURN ||
                           (*reason == SSL_ERROR_NONE && SSL_has_pending(self->session));
    } while (*reason == SSL_ERROR_NONE && self->input_held && total < size);
    if (*reason != SSL_ERROR_NONE && *reason != SSL_ERROR_WANT_READ &&
        *reason != SSL_ERROR_ZERO_RETURN) {
        fail(self);
    }
    return total;
}

static struct io_result result_of(const struct tls_socket *self, size_t count, bool failed,
                                  struct error *error)
{
    if (count == 0 && failed) {
        *error = self->error;
        return (struct io_result){IO_FAILED, 0};
    }
    return (struct io_result){count > 0 ? IO_DONE : IO_WAIT, count};
}

static struct io_result read_bytes(struct socket *socket, char *bytes, size_t size,
                                   struct error *error)
{
    struct tls_socket *self = self_of(socket);
    int reason = SSL_ERROR_NONE;
    size_t count = self->state == TLS_OPEN && size > 0 ? decrypt(self, bytes, size, &reason) : 0;
    flush(self);
    update(self);
    if (count == 0 && reason == SSL_ERROR_ZERO_RETURN) {
        return (struct io_result){IO_CLOSED, 0};
    }
    return result_of(self, count, self->state == TLS_FAILED, error);
}

static struct io_result write_bytes(struct socket *socket, struct slice bytes, struct error *error)
{
    struct tls_socket *self = self_of(socket);
    size_t count = 0;
    flush(self);
    if (self->state == TLS_OPEN && self->outgoing.length == 0 && !self->send_failed) {
        bytes = slice_head(bytes, LARGEST_WRITE);
        if (SSL_write_ex(self->session, bytes.data, bytes.length, &count) != 1) {
            fail(self);
        }
        flush(self);
    }
    update(self);
    return result_of(self, count, self->state == TLS_FAILED || self->send_failed, error);
}

static void watch(struct socket *socket, unsigned events)
{
    self_of(socket)->watched = events;
    update(self_of(socket));
}

static struct address peer_address(struct socket *socket)
{
    return socket_peer(self_of(socket)->carrier);
}

static struct address local_address(struct socket *socket)
{
    return socket_local(self_of(socket)->carrier);
}

static void close_session(struct socket *socket, bool reset)
{
    struct tls_socket *self = self_of(socket);
    bool orderly = self->state == TLS_OPEN && !reset;
    if (orderly) {
        SSL_shutdown(self->session);
        ERR_clear_error();
        flush(self);
    }
    if (!orderly || self->outgoing.length == 0) {
        destroy(self, reset);
        return;
    }
    self->state = machine_move(states, self->state, TLS_LINGERING);
    list_append(&self->tls->lingering, &self->link);
    watch(socket, 0);
    timer_start(self->reminder, LINGER_US);
}

static void finish(struct socket *socket)
{
    struct tls_socket *self = self_of(socket);
    if (self->state == TLS_OPEN) {
        SSL_shutdown(self->session);
        ERR_clear_error();
        flush(self);
        update(self);
    }
}

void system_host_match_certificate(struct socket *outgoing, struct socket *incoming)
{
    if (SSL_get0_peer_certificate(self_of(incoming)->session) == NULL) {
        SSL_certs_clear(self_of(outgoing)->session);
    }
}

void tls_drop_lingering(struct tls *tls)
{
    LIST_EACH(each, &tls->lingering, struct tls_socket, link) {
        destroy(each, false);
    }
}

static const struct socket_ops tls_ops = {
    .read = read_bytes,
    .write = write_bytes,
    .watch = watch,
    .peer = peer_address,
    .local = local_address,
    .close = close_session,
    .finish = finish,
};

static struct tls_socket *wrap(struct tls *tls, SSL_CTX *context, struct socket *carrier)
{
    struct tls_socket *self = NEW(struct tls_socket);
    self->socket.ops = &tls_ops;
    self->tls = tls;
    self->carrier = carrier;
    self->reminder = timer_new(tls->host, remind, self);
    self->session = SSL_new(context);
    BIO *bio = BIO_new(tls->transport);
    REQUIRE(self->session != NULL && bio != NULL);
    BIO_set_data(bio, self);
    SSL_set_bio(self->session, bio, bio);
    carrier->on_ready = on_carrier_ready;
    carrier->context = self;
    return self;
}

struct socket *tls_accept(struct tls *tls, struct socket *carrier)
{
    struct tls_socket *self = wrap(tls, tls->server, carrier);
    SSL_set_accept_state(self->session);
    update(self);
    return &self->socket;
}

static bool name_peer(struct tls_socket *self, const char *host_name)
{
    ASN1_OCTET_STRING *numeric = a2i_IPADDRESS(host_name);
    if (numeric == NULL) {
        SSL_set_tlsext_host_name(self->session, host_name);
    }
    ASN1_OCTET_STRING_free(numeric);
    return !self->tls->verify_host_name || SSL_set1_host(self->session, host_name) == 1;
}

struct socket *tls_connect(struct tls *tls, struct socket *carrier, const char *host_name)
{
    struct tls_socket *self = wrap(tls, tls->client, carrier);
    SSL_set_connect_state(self->session);
    if (name_peer(self, host_name)) {
        shake_hands(self);
    } else {
        fail(self);
    }
    update(self);
    return &self->socket;
}
