/* Nodes on simulated machines, and clients whose calls return once the reply has come. */
#pragma once

#include <criterion/criterion.h>

#include "harness/cluster/sim/sim.h"
#include "server/node.h"
#include "tests/support/render.h"

enum {
    A,
    B,
    C,
    RIG_NODES
};

/* For `replicaof`. */
#define AT_A "127.0.0.1 7000"
#define AT_B "127.0.0.1 7001"

struct rig_node {
    struct sim_machine *machine;
    struct node *node; /* NULL while it is down */
    const char *flags;
    struct talker *talker;
    struct error failure; /* why it did not start */
};

struct rig {
    struct sim *sim;
    struct host *clients;
    struct rig_node nodes[RIG_NODES];
    ARRAY(struct talker *) talkers;
};

/* There is one, made by rig_begin. */
extern struct rig rig;

void rig_begin(void);
void rig_begin_with_seed(uint64_t seed);
void rig_end(void);
#define RIG_SUITE(name) TestSuite(name, .init = rig_begin, .fini = rig_end)

/* With no save points, no sync delay and DEBUG allowed, unless the flags say otherwise. */
bool rig_try_start(int node, const char *flags);
void rig_start(int node, const char *flags);
void rig_kill(int node, enum sim_ending ending);
/* Kills it if it runs, starts it as before, and waits until it has loaded. */
void rig_restart(int node, enum sim_ending ending);
void rig_set_clock(int node, int64_t offset_us);
void rig_pass(int64_t duration_us);
/* Until the replica has all that its primary has. */
void rig_sync(int replica, int primary);
void rig_await_exit(int node);
bool rig_same_data(int a, int b);

struct talker *rig_connect(int node);
/* The node's own connection, which is made again after a restart. */
struct talker *on(int node);

void talker_write(struct talker *talker, struct slice bytes);
void tell(struct talker *talker, const char *command);
/* The next reply, "(closed)", or "(silence)" after a simulated minute. */
const char *hear(struct talker *talker);
const char *hear_within(struct talker *talker, int64_t limit_us);
const char *ask(struct talker *talker, const char *command);
const char *info(int node, const char *field);
void await_info(int node, const char *field, const char *value);

#define expect(talker, command, reply)                                                             \
    do {                                                                                           \
        const char *got_ = ask(talker, command);                                                   \
        cr_assert_str_eq(got_, reply, "%s gave %s, not %s", command, got_, reply);                 \
    } while (0)

#define expect_start(talker, command, start)                                                       \
    do {                                                                                           \
        const char *got_ = ask(talker, command);                                                   \
        cr_assert(slice_starts_with(slice_of(got_), start), "%s gave %s", command, got_);          \
    } while (0)

#define expect_info(node, field, value)                                                            \
    do {                                                                                           \
        const char *got_ = info(node, field);                                                      \
        cr_assert_str_eq(got_, value, "%s is %s, not %s", field, got_, value);                     \
    } while (0)

#define expect_heard(talker, reply)                                                                \
    do {                                                                                           \
        const char *got_ = hear(talker);                                                           \
        cr_assert_str_eq(got_, reply, "heard %s, not %s", got_, reply);                            \
    } while (0)
