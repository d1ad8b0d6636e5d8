#include "tests/support/host_rig.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/random.h"
#include "host/certificates.h"
#include "host/system_host.h"

static void give_up(void *context)
{
    (void)context;
    cr_assert_fail("what the test waits for did not happen");
}

struct tls_settings host_rig_tls_settings(void)
{
    return (struct tls_settings){
        .cert_file = CERTIFICATES_CERT_FILE,
        .key_file = CERTIFICATES_KEY_FILE,
        .ca_cert_file = CERTIFICATES_CA_FILE,
        .client_certificates = TLS_CLIENTS_REQUIRED,
        .verify_host_name = true,
    };
}

static void open_system_host(struct host_rig *rig)
{
    strcpy(rig->folder, "/tmp/lapse-host-XXXXXX");
    cr_assert(mkdtemp(rig->folder) != NULL && chdir(rig->folder) == 0);
    rig->host = system_host_new(&rig->error);
    cr_assert_not_null(rig->host, "%s", rig->error.message);
    if (rig->kind == HOST_RIG_TLS) {
        struct tls_settings settings = host_rig_tls_settings();
        cr_assert(certificates_make(".", &rig->error) &&
                      host_configure_tls(rig->host, &settings, &rig->error),
                  "%s", rig->error.message);
    }
}

struct host_rig *host_rig_new(enum host_rig_kind kind)
{
    struct host_rig *rig = NEW(struct host_rig);
    rig->kind = kind;
    if (kind == HOST_RIG_SIMULATED) {
        rig->sim = sim_new(1);
        rig->machine = sim_add_machine(rig->sim, "a");
        rig->host = sim_boot(rig->machine);
    } else {
        open_system_host(rig);
    }
    rig->watchdog = timer_new(rig->host, give_up, NULL);
    timer_start(rig->watchdog, 60 * SECOND);
    return rig;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void host_rig_free(struct host_rig *rig)
{
    timer_free(rig->watchdog);
    if (rig->sim != NULL) {
        sim_free(rig->sim);
    } else {
        system_host_free(rig->host);
        nftw(rig->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    free(rig);
}

void host_rig_turn(struct host_rig *rig)
{
    if (rig->sim == NULL) {
        system_host_turn(rig->host);
    } else if (!sim_step(rig->sim, 100 * SECOND)) {
        give_up(NULL);
    }
}

static void set_flag(void *flag)
{
    *(bool *)flag = true;
}

void host_rig_run_for(struct host_rig *rig, int64_t duration_us)
{
    bool over = false;
    struct timer *timer = timer_new(rig->host, set_flag, &over);
    timer_start(timer, duration_us);
    while (!over) {
        host_rig_turn(rig);
    }
    timer_free(timer);
}

struct socket *host_rig_connect(struct host_rig *rig, const char *name, uint16_t port)
{
    struct address address;
    address_set(&address, slice_of(name), port);
    struct socket *socket =
        host_connect(rig->host, &address, rig->kind == HOST_RIG_TLS, &rig->error);
    cr_assert_not_null(socket, "%s", rig->error.message);
    return socket;
}

void host_rig_pair(struct host_rig *rig, struct socket **caller, struct socket **callee)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, rig->kind == HOST_RIG_TLS);
    *caller = host_rig_connect(rig, "127.0.0.1", acceptor.listener->port);
    while (acceptor.accepted == NULL) {
        host_rig_turn(rig);
    }
    *callee = acceptor.accepted;
    listener_close(acceptor.listener);
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    struct acceptor *acceptor = context;
    acceptor->accepted = socket;
    if (socket == NULL) {
        acceptor->failures++;
        acceptor->error = *error;
    }
}

void acceptor_open(struct acceptor *acceptor, struct host *host, uint16_t port, bool tls)
{
    *acceptor = (struct acceptor){0};
    struct listen_request request = {{"127.0.0.1", port}, tls, on_accept, acceptor};
    acceptor->listener = host_listen(host, &request, &acceptor->error);
    cr_assert_not_null(acceptor->listener, "%s", acceptor->error.message);
}

static void speaker_watch(struct speaker *speaker)
{
    unsigned events = SOCKET_READABLE | (speaker->to_send.length > 0 ? SOCKET_WRITABLE : 0);
    socket_watch(speaker->socket, speaker->ending == IO_DONE ? events : 0);
}

static void on_speaker_ready(void *context, unsigned events)
{
    struct speaker *speaker = context;
    if (events & SOCKET_READABLE) {
        enum io_status status =
            socket_receive(speaker->socket, &speaker->received, 5000, &speaker->error);
        speaker->ending = status == IO_WAIT ? IO_DONE : status;
    }
    if ((events & SOCKET_WRITABLE) &&
        !socket_send(speaker->socket, &speaker->to_send, &speaker->error)) {
        speaker->ending = IO_FAILED;
    }
    speaker_watch(speaker);
}

void speaker_open(struct speaker *speaker, struct socket *socket)
{
    *speaker = (struct speaker){.socket = socket};
    socket->on_ready = on_speaker_ready;
    socket->context = speaker;
    speaker_watch(speaker);
}

void speaker_send(struct speaker *speaker, struct slice bytes)
{
    buffer_append(&speaker->to_send, bytes);
    speaker_watch(speaker);
}

void speaker_close(struct speaker *speaker)
{
    socket_close(speaker->socket);
    buffer_free(&speaker->received);
    buffer_free(&speaker->to_send);
}

struct buffer patterned_bytes(size_t count)
{
    struct random random = random_stream(count, "pattern");
    struct buffer bytes = {0};
    while (bytes.length < count) {
        uint64_t bits = random_next(&random);
        buffer_append(&bytes, (struct slice){(const char *)&bits, sizeof bits});
    }
    buffer_truncate(&bytes, count);
    return bytes;
}
