/* The simulated network's faults. */
#include <errno.h>

#include "tests/support/host_rig.h"

/* Machine a has called machine b. */
static struct sim *sim;
static struct sim_machine *a, *b;
static struct host *host_a, *host_b;
static struct acceptor acceptor;
static struct speaker at_a, at_b;

static void call_b(struct speaker *speaker)
{
    struct error error;
    speaker_open(speaker,
                 host_connect(host_a, &(struct address){"127.0.0.1", 7000}, false, &error));
}

static void build_world(uint64_t seed)
{
    sim = sim_new(seed);
    host_a = sim_boot(a = sim_add_machine(sim, "a"));
    host_b = sim_boot(b = sim_add_machine(sim, "b"));
    acceptor_open(&acceptor, host_b, 7000, false);
    call_b(&at_a);
    sim_run_for(sim, MILLISECOND);
    speaker_open(&at_b, acceptor.accepted);
}

static void set_up(void)
{
    build_world(1);
}

static void tear_down(void)
{
    speaker_close(&at_a);
    speaker_close(&at_b);
    listener_close(acceptor.listener);
    sim_free(sim);
}

TestSuite(sim_network, .init = set_up, .fini = tear_down);

static void exchange(int64_t duration_us)
{
    speaker_send(&at_a, SLICE("ping"));
    speaker_send(&at_b, SLICE("pong"));
    sim_run_for(sim, duration_us);
}

Test(sim_network, a_delay_holds_one_direction)
{
    sim_set_link(a, b, (struct sim_link){.delay_us = SECOND, .window = KIB});
    exchange(999 * MILLISECOND);
    cr_assert(at_a.received.length == 4 && at_b.received.length == 0);
    sim_run_for(sim, 2 * MILLISECOND);
    cr_assert_str_eq(buffer_text(&at_b.received), "ping");
}

Test(sim_network, a_stall_fills_the_window_and_loses_nothing)
{
    sim_set_link(a, b, (struct sim_link){.window = 3, .stalled = true});
    exchange(100 * SECOND);
    cr_assert(at_a.received.length == 4 && at_b.received.length == 0);
    cr_assert_eq(at_a.to_send.length, 1);
    sim_heal(a, b);
    sim_run_for(sim, MILLISECOND);
    cr_assert_str_eq(buffer_text(&at_b.received), "ping");
}

Test(sim_network, a_partition_holds_new_connections_and_closes)
{
    sim_partition(a, b);
    acceptor.accepted = NULL;
    speaker_close(&at_a);
    call_b(&at_a);
    sim_run_for(sim, 100 * SECOND);
    cr_assert(acceptor.accepted == NULL && at_b.ending == IO_DONE);
    sim_heal(a, b);
    sim_run_for(sim, MILLISECOND);
    cr_assert(acceptor.accepted != NULL && at_b.ending == IO_CLOSED);
    socket_close(acceptor.accepted);
}

Test(sim_network, a_kill_closes_sockets_and_frees_the_port)
{
    sim_kill(b, SIM_KILL);
    sim_run_for(sim, MILLISECOND);
    cr_assert_eq(at_a.ending, IO_CLOSED);
    speaker_close(&at_a);
    call_b(&at_a);
    sim_run_for(sim, MILLISECOND);
    cr_assert_eq(at_a.error.system_code, ECONNREFUSED);
    cr_assert_eq(socket_write(at_b.socket, SLICE("x"), &at_b.error).status, IO_FAILED);
}

Test(sim_network, a_power_loss_leaves_the_peer_half_open_until_the_next_boot)
{
    sim_kill(b, SIM_POWER_LOSS);
    exchange(100 * SECOND);
    cr_assert(at_a.ending == IO_DONE && at_a.received.length == 0);
    sim_boot(b);
    sim_run_for(sim, MILLISECOND);
    cr_assert_eq(at_a.error.system_code, ECONNRESET);
}

Test(sim_network, a_paused_machine_takes_bytes_and_reads_them_when_resumed)
{
    sim_pause(b);
    exchange(SECOND);
    cr_assert(at_a.to_send.length == 0 && at_b.received.length == 0);
    sim_resume(b);
    sim_run_for(sim, MILLISECOND);
    cr_assert(at_a.received.length == 4 && at_b.received.length == 4);
}

/* When each piece of one write arrives. */
static struct buffer trace_of(uint64_t seed)
{
    tear_down();
    build_world(seed);
    sim_set_link(a, b, (struct sim_link){.jitter_us = 100, .split_chance = 1, .window = KIB});
    speaker_send(&at_a, SLICE("a write that is long enough to be split in many ways"));
    struct buffer trace = {0};
    for (size_t seen = 0; sim_step(sim, SECOND); seen = at_b.received.length) {
        if (at_b.received.length > seen) {
            buffer_printf(&trace, "%zu@%ld ", at_b.received.length, (long)sim_elapsed_us(sim));
        }
    }
    return trace;
}

Test(sim_network, splits_and_times_follow_from_the_seed)
{
    struct buffer traces[] = {trace_of(5), trace_of(5), trace_of(6)};
    cr_assert_str_eq(buffer_text(&traces[0]), buffer_text(&traces[1]));
    cr_assert_str_neq(buffer_text(&traces[0]), buffer_text(&traces[2]));
    cr_assert_neq(strchr(traces[0].data, '@'), strrchr(traces[0].data, '@'));
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        buffer_free(&traces[i]);
    }
}
