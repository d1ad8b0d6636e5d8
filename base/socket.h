/* The network half of the seam: non-blocking byte streams, with TLS beneath them where asked. */
#pragma once

#include "base/buffer.h"
#include "base/host.h"

enum {
    ADDRESS_HOST_SIZE = 256
};

struct address {
    char host[ADDRESS_HOST_SIZE]; /* a name or a numeric address */
    uint16_t port;
};

/* Readiness is level-triggered, and may be spurious. A failed socket is ready for anything. */
enum socket_event {
    SOCKET_READABLE = 1,
    SOCKET_WRITABLE = 2,
};

enum io_status {
    IO_DONE,   /* at least one byte moved */
    IO_WAIT,   /* none can move now */
    IO_CLOSED, /* the peer finished sending; reads only */
    IO_FAILED,
};

struct io_result {
    enum io_status status;
    size_t count;
};

struct socket {
    const struct socket_ops *ops;
    /* The owner's, to set and change at will. */
    void (*on_ready)(void *context, unsigned events);
    void *context;
};

struct socket_ops {
    struct io_result (*read)(struct socket *socket, char *bytes, size_t size, struct error *error);
    struct io_result (*write)(struct socket *socket, struct slice bytes, struct error *error);
    void (*watch)(struct socket *socket, unsigned events);
    struct address (*peer)(struct socket *socket);
    struct address (*local)(struct socket *socket);
    void (*close)(struct socket *socket, bool reset);
    void (*finish)(struct socket *socket); /* a simulated socket has none */
};

struct listen_request {
    struct address address; /* port 0 takes any free one */
    bool tls;
    /* Owns the socket, which watches nothing yet. With NULL, `error` says why accepting failed,
     * and the listener tries again a little later. */
    void (*on_accept)(void *context, struct socket *socket, const struct error *error);
    void *context;
};

struct listener {
    struct host *host;
    uint16_t port;
};

enum tls_client_certificates {
    TLS_CLIENTS_UNCHECKED,
    TLS_CLIENTS_REQUIRED,
    TLS_CLIENTS_OPTIONAL,
};

/* Redis's tls-* directives. NULL and "" both mean unset. */
struct tls_settings {
    const char *cert_file;
    const char *key_file;
    const char *key_password;
    const char *client_cert_file; /* for outgoing connections; cert_file when unset */
    const char *client_key_file;
    const char *client_key_password;
    const char *ca_cert_file;
    const char *ca_cert_dir;
    const char *protocols;
    const char *ciphers;
    const char *ciphersuites;
    enum tls_client_certificates client_certificates;
    bool prefer_server_ciphers;
    bool verify_host_name; /* besides the chain, which is always verified */
};

struct network_ops {
    struct listener *(*listen)(struct host *host, const struct listen_request *request,
                               struct error *error);
    void (*close_listener)(struct listener *listener);
    struct socket *(*connect)(struct host *host, const struct address *address, bool tls,
                              struct error *error);
    bool (*configure_tls)(struct host *host, const struct tls_settings *settings,
                          struct error *error);
};

static inline struct listener *host_listen(struct host *host, const struct listen_request *request,
                                           struct error *error)
{
    return host->network->listen(host, request, error);
}

static inline void listener_close(struct listener *listener)
{
    listener->host->network->close_listener(listener);
}

/* Returns at once. Reads and writes wait until the connection stands, and fail if it cannot. */
static inline struct socket *host_connect(struct host *host, const struct address *address,
                                          bool tls, struct error *error)
{
    return host->network->connect(host, address, tls, error);
}

/* Applies to later connections. On failure, the earlier settings stay. */
static inline bool host_configure_tls(struct host *host, const struct tls_settings *settings,
                                      struct error *error)
{
    return host->network->configure_tls(host, settings, error);
}

/* Replaces the set of socket_events that call on_ready. Cheap when the set is unchanged. */
static inline void socket_watch(struct socket *socket, unsigned events)
{
    socket->ops->watch(socket, events);
}

static inline struct io_result socket_write(struct socket *socket, struct slice bytes,
                                            struct error *error)
{
    return socket->ops->write(socket, bytes, error);
}

/* Reads up to `limit` bytes onto the end of `input`. IO_CLOSED sets `error` too. */
enum io_status socket_receive(struct socket *socket, struct buffer *input, size_t limit,
                              struct error *error);

/* Sends and consumes as much of `output` as the socket takes. False if the socket failed. */
bool socket_send(struct socket *socket, struct buffer *output, struct error *error);

static inline struct address socket_peer(struct socket *socket)
{
    return socket->ops->peer(socket);
}

static inline struct address socket_local(struct socket *socket)
{
    return socket->ops->local(socket);
}

/* Bytes already written still arrive. Accepts NULL. */
static inline void socket_close(struct socket *socket)
{
    if (socket != NULL) {
        socket->ops->close(socket, false);
    }
}

/* Tells the peer that no more bytes will come. Reading goes on. */
static inline void socket_finish(struct socket *socket)
{
    socket->ops->finish(socket);
}

/* Closes it so that the peer sees a failure, and may lose bytes in flight. */
static inline void socket_reset(struct socket *socket)
{
    socket->ops->close(socket, true);
}

/* False when the name does not fit or holds a NUL. */
bool address_set(struct address *address, struct slice host, uint16_t port);
bool address_equal(const struct address *a, const struct address *b);
/* As host:port, with brackets around an IPv6 address. */
void address_append(struct buffer *out, const struct address *address);
