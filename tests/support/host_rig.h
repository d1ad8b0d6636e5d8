/* One host of either kind, for tests of the seam itself. */
#pragma once

#include <criterion/criterion.h>

#include "harness/cluster/sim/sim.h"

enum host_rig_kind {
    HOST_RIG_SYSTEM,
    HOST_RIG_TLS, /* the system host, with every connection on mutual TLS */
    HOST_RIG_SIMULATED,
};

struct host_rig {
    enum host_rig_kind kind;
    struct host *host;
    struct sim *sim;
    struct sim_machine *machine;
    char folder[32]; /* empty, and the working directory */
    struct timer *watchdog;
    struct error error;
};

/* Reads a socket to its end. It must stay where it is while the socket is open. */
struct speaker {
    struct socket *socket;
    struct buffer received;
    struct buffer to_send;
    enum io_status ending; /* IO_DONE until there is one */
    struct error error;
};

struct acceptor {
    struct listener *listener;
    struct socket *accepted; /* the latest */
    int failures;
    struct error error;
};

struct host_rig *host_rig_new(enum host_rig_kind kind);
void host_rig_free(struct host_rig *rig);
/* Lets something happen. A test that keeps on waiting fails. */
void host_rig_turn(struct host_rig *rig);
void host_rig_run_for(struct host_rig *rig, int64_t duration_us);
struct socket *host_rig_connect(struct host_rig *rig, const char *name, uint16_t port);
/* Two ends of a new connection, which watch nothing. */
void host_rig_pair(struct host_rig *rig, struct socket **caller, struct socket **callee);
struct tls_settings host_rig_tls_settings(void);

void acceptor_open(struct acceptor *acceptor, struct host *host, uint16_t port, bool tls);

void speaker_open(struct speaker *speaker, struct socket *socket);
void speaker_send(struct speaker *speaker, struct slice bytes);
void speaker_close(struct speaker *speaker);

/* Bytes that show any loss or reordering. The caller frees them. */
struct buffer patterned_bytes(size_t count);

#define ON_HOST(suite, kind, name)                                                                 \
    Test(suite, name)                                                                              \
    {                                                                                              \
        struct host_rig *each = host_rig_new(kind);                                                \
        name(each);                                                                                \
        host_rig_free(each);                                                                       \
    }

/* Each starts a function of `rig` that becomes a test on one host, or on every one. */
#define SYSTEM_HOST_TEST(name)                                                                     \
    static void name(struct host_rig *rig);                                                        \
    ON_HOST(system_host, HOST_RIG_SYSTEM, name)                                                    \
    static void name(struct host_rig *rig)

#define TLS_HOST_TEST(name)                                                                        \
    static void name(struct host_rig *rig);                                                        \
    ON_HOST(tls_host, HOST_RIG_TLS, name)                                                          \
    static void name(struct host_rig *rig)

#define SIM_HOST_TEST(name)                                                                        \
    static void name(struct host_rig *rig);                                                        \
    ON_HOST(sim_host, HOST_RIG_SIMULATED, name)                                                    \
    static void name(struct host_rig *rig)

#define HOST_CONTRACT(name)                                                                        \
    SYSTEM_HOST_TEST(name);                                                                        \
    SIM_HOST_TEST(name)

#define SOCKET_CONTRACT(name)                                                                      \
    TLS_HOST_TEST(name);                                                                           \
    HOST_CONTRACT(name)
