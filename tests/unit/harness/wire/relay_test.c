#include "harness/wire/relay.h"
#include "tests/support/host_rig.h"

enum {
    CALLER,
    CALLEE
};

static struct host_rig *rig;
static struct links *links;
static struct relay *relay;
static struct speaker caller;
static struct speaker callee;
static int64_t allowed; /* of the caller's bytes */
static struct buffer observed;

static void on_read(void *context, enum relay_side from, struct slice bytes)
{
    (void)context;
    buffer_append(&observed, from == RELAY_CALLER ? bytes : SLICE(""));
}

static int64_t before_write(void *context, enum relay_side from, int64_t total)
{
    (void)context;
    return from == RELAY_CALLER ? MIN(total, allowed) : total;
}

static void on_close(void *context)
{
    (void)context;
    relay = NULL;
}

static void begin_on(enum host_rig_kind kind)
{
    static const struct relay_observer observer = {on_read, before_write, on_close};
    struct acceptor server;
    struct socket *near;
    struct socket *far;
    rig = host_rig_new(kind);
    links = links_new(rig->host, 2);
    allowed = INT64_MAX;
    acceptor_open(&server, rig->host, 0, kind == HOST_RIG_TLS);
    host_rig_pair(rig, &near, &far);
    speaker_open(&caller, near);
    relay =
        relay_open(links, &(struct relay_request){.socket = far,
                                                  .caller = CALLER,
                                                  .callee = CALLEE,
                                                  .address = {"127.0.0.1", server.listener->port},
                                                  .tls = kind == HOST_RIG_TLS,
                                                  .observer = &observer});
    while (server.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&callee, server.accepted);
    listener_close(server.listener);
}

static void begin(void)
{
    begin_on(HOST_RIG_SIMULATED);
}

static void end(void)
{
    links_free(links);
    speaker_close(&caller);
    speaker_close(&callee);
    buffer_free(&observed);
    host_rig_free(rig);
}

TestSuite(relay, .init = begin, .fini = end);

static void send_pattern(size_t count)
{
    struct buffer bytes = patterned_bytes(count);
    speaker_send(&caller, buffer_slice(&bytes));
    buffer_free(&bytes);
}

static void await_pattern(size_t count)
{
    while (callee.received.length < count) {
        host_rig_turn(rig);
    }
    struct buffer bytes = patterned_bytes(count);
    cr_assert(slice_equal(buffer_slice(&callee.received), buffer_slice(&bytes)));
    cr_assert(slice_equal(buffer_slice(&observed), buffer_slice(&bytes)));
    buffer_free(&bytes);
}

static size_t received_after(int64_t duration_us)
{
    host_rig_run_for(rig, duration_us);
    return callee.received.length;
}

Test(relay_on_tls, passes_every_byte_in_order, .fini = end)
{
    begin_on(HOST_RIG_TLS);
    send_pattern(MIB);
    await_pattern(MIB);
}

Test(relay, a_delay_holds_back_one_direction)
{
    links_change(links, &(struct link_change){CALLER, CALLEE, .delay_us = GIVEN(SECOND)});
    send_pattern(10);
    speaker_send(&callee, SLICE("back"));
    cr_assert_eq(received_after(990 * MILLISECOND), 0);
    cr_assert_eq(caller.received.length, 4);
    cr_assert_eq(received_after(20 * MILLISECOND), 10);
}

Test(relay, a_rate_is_kept_on_average)
{
    links_change(links, &(struct link_change){CALLER, CALLEE, .rate = GIVEN(10000)});
    send_pattern(100000);
    size_t received = received_after(5 * SECOND);
    cr_assert(received >= 49500 && received <= 50500, "%zu bytes", received);
    await_pattern(100000);
}

Test(relay, a_partition_holds_few_bytes_and_loses_none)
{
    links_partition(links, CALLER, CALLEE);
    send_pattern(8 * MIB);
    cr_assert_eq(received_after(10 * SECOND), 0);
    cr_assert_leq(relay->ends[RELAY_CALLER].held.length, 320 * KIB);
    links_heal(links, CALLEE, CALLER);
    await_pattern(8 * MIB);
}

Test(relay, a_partition_hides_that_the_other_end_has_gone)
{
    links_partition(links, CALLER, CALLEE);
    speaker_close(&caller);
    caller = (struct speaker){0};
    host_rig_run_for(rig, 10 * SECOND);
    cr_assert_eq(callee.ending, IO_DONE);
    links_heal_all(links);
    host_rig_run_for(rig, SECOND);
    cr_assert_eq(callee.ending, IO_CLOSED);
}

Test(relay, a_cut_comes_after_exactly_that_many_bytes_and_only_once)
{
    links_change(links, &(struct link_change){CALLER, CALLEE, .cut_after = GIVEN(7)});
    send_pattern(100);
    cr_assert_eq(received_after(SECOND), 7);
    cr_assert(relay == NULL && callee.ending == IO_CLOSED);
    cr_assert_not(links_have_fault(links, CALLER, CALLEE));
}

Test(relay, a_reset_fails_both_ends)
{
    links_change(links, &(struct link_change){CALLEE, CALLER, .reset = true});
    host_rig_run_for(rig, SECOND);
    cr_assert(caller.ending == IO_FAILED && callee.ending == IO_FAILED);
}

Test(relay, an_observer_can_hold_bytes_back)
{
    allowed = 3;
    send_pattern(10);
    cr_assert_eq(received_after(SECOND), 3);
    allowed = 10;
    relay_wake(relay);
    await_pattern(10);
}
