/* The faults that plans draw from. Each adds a few steps, and may leave its damage for later. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

static void send_one_of(struct planner *planner, size_t node, const char *const *commands,
                        size_t count)
{
    planner_send(planner, node, "%s", commands[random_below(&planner->random, count)]);
}

/* Undoes it after a while, most of the time. */
static void let_it_last(struct planner *planner, void (*undo)(struct planner *))
{
    if (planner_maybe(planner, 0.8)) {
        planner_sleep(planner, 100, 10000);
        undo(planner);
    }
}

/* Links */

static void burst_of_writes(struct planner *planner)
{
    struct step step = {.kind = STEP_FILL, .may_fail = true};
    step.fill = (struct fill_plan){.at = planner->situation.primary, .prefix = "bulk:"};
    step.fill.keys = planner_size(planner, 20, 160);
    step.fill.size = planner_size(planner, 100, 800);
    step.fill.ttl_us = planner_size(planner, 200, 12800) * MILLISECOND;
    planner_add(planner, step);
}

static void partition(struct planner *planner)
{
    size_t node = planner_pick(planner, planner_replicas(planner));
    if (node == NODE_NONE) {
        return;
    }
    uint32_t other = planner_maybe(planner, 0.7) ? NODE_BIT(planner->situation.upstreams[node]) : 0;
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node) | other});
    if (planner_maybe(planner, 0.3)) {
        burst_of_writes(planner);
    }
    let_it_last(planner, planner_heal_links);
}

static void change_link(struct planner *planner, struct link_change change)
{
    size_t node = planner_pick(planner, planner_replicas(planner));
    if (node == NODE_NONE) {
        return;
    }
    bool downstream = planner_maybe(planner, 0.85);
    change.from = downstream ? planner->situation.upstreams[node] : node;
    change.to = downstream ? node : planner->situation.upstreams[node];
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = change});
}

static void delay_link(struct planner *planner)
{
    int64_t delay_us = planner_size(planner, 20, 2560) * MILLISECOND;
    change_link(planner, (struct link_change){.delay_us = GIVEN(delay_us)});
    let_it_last(planner, planner_heal_links);
}

static void throttle_link(struct planner *planner)
{
    change_link(planner, (struct link_change){.rate = GIVEN(planner_size(planner, 200, 12800))});
    let_it_last(planner, planner_heal_links);
}

static void stall_link(struct planner *planner)
{
    change_link(planner, (struct link_change){.stall = GIVEN(1)});
    let_it_last(planner, planner_heal_links);
}

static void cut_link(struct planner *planner)
{
    change_link(planner, (struct link_change){.cut_after = GIVEN(planner_size(planner, 10, 2560))});
}

static void reset_link(struct planner *planner)
{
    change_link(planner, (struct link_change){.reset = true});
    if (planner_maybe(planner, 0.4)) {
        burst_of_writes(planner);
    }
}

/* Nodes */

static void restart(struct planner *planner)
{
    planner_restart(planner, planner_pick_victim(planner));
}

static void freeze(struct planner *planner)
{
    planner_act(planner, STEP_PAUSE, planner_pick_victim(planner));
    planner_sleep(planner, 100, 6400);
    planner_revive_nodes(planner);
}

static void fail_over(struct planner *planner)
{
    size_t old = planner->situation.primary;
    size_t heir = planner_pick(planner, planner_replicas(planner) & planner_running(planner));
    if (planner_maybe(planner, 0.4)) {
        planner_take_down(planner, old);
    } else if (planner_maybe(planner, 0.6)) {
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(old)});
        planner_sleep(planner, 10, 2560);
    }
    planner_act(planner, STEP_PROMOTE, heir);
    for (size_t node = 0; heir != NODE_NONE && node < planner->plan->nodes.count; node++) {
        if (planner->situation.upstreams[node] == old && planner_maybe(planner, 0.8)) {
            planner_add(planner,
                        (struct step){.kind = STEP_FOLLOW, .node = node, .upstream = heir});
        }
    }
    planner_sleep(planner, 10, 5120);
    planner_heal_links(planner);
    planner_revive_nodes(planner);
    planner_reunite(planner);
}

static void reattach(struct planner *planner)
{
    size_t node = planner_pick(planner, planner_replicas(planner));
    size_t upstream = planner_pick(planner, planner_running(planner));
    if (upstream != NODE_NONE) {
        planner_add(planner,
                    (struct step){.kind = STEP_FOLLOW, .node = node, .upstream = upstream});
    }
}

/* Clocks */

static void set_clock(struct planner *planner, size_t node, int64_t offset_us)
{
    struct step step = {.kind = STEP_CLOCK, .node = node, .clock.offset_us = GIVEN(offset_us)};
    planner_add(planner, step);
}

static int64_t either_way(struct planner *planner, int64_t low, int64_t high)
{
    int64_t size = planner_size(planner, low, high);
    return planner_maybe(planner, 0.5) ? size : -size;
}

static void step_clock(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    set_clock(planner, node, either_way(planner, 100, 25600) * MILLISECOND);
    if (planner_maybe(planner, 0.7)) {
        planner_sleep(planner, 100, 6400);
        set_clock(planner, node, 0);
    }
}

static void drift_clock(struct planner *planner)
{
    struct step step = {.kind = STEP_CLOCK, .node = planner_pick_victim(planner)};
    step.clock.drift_ppm = GIVEN(either_way(planner, 1, 16) * MILLION / 100);
    planner_add(planner, step);
}

/* Files */

static void save(struct planner *planner, size_t node)
{
    static const char *const commands[] = {"BGSAVE", "BGREWRITEAOF", "BGREWRITEAOF", "SAVE"};
    send_one_of(planner, node, commands, COUNT_OF(commands));
}

static void crash_around_a_save(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    save(planner, node);
    planner_sleep(planner, 1, planner_maybe(planner, 0.6) ? 16 : 2048);
    planner_restart(planner, node);
}

/* Between two of its calls to the disk. */
static void crash_inside_a_save(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    planner_send(planner, node, "%s",
                 planner_has_setting(planner, "appendonly") ? "BGREWRITEAOF" : "BGSAVE");
    planner_add(planner,
                (struct step){.kind = planner_maybe(planner, 0.7) ? STEP_POWER_LOSS : STEP_KILL,
                              .node = node,
                              .disk_calls = GIVEN(random_between(&planner->random, 0, 16))});
    planner_bring_back(planner);
}

/* The save sees keys that have expired, and the step back would bring them to life. */
static void save_while_ahead(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    set_clock(planner, node, planner_size(planner, 2, 32) * SECOND);
    save(planner, node);
    set_clock(planner, node, 0);
    planner_sleep(planner, 20, 2560);
    if (planner_maybe(planner, 0.5)) {
        planner_take_down(planner, node);
        planner_revive_nodes(planner);
    } else {
        planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    }
}

static void break_disk(struct planner *planner)
{
    /* When the AOF cannot be written, Redis and Valkey exit on purpose: on a replica, and under
     * `appendfsync always`. They notice a mended disk within a second. */
    bool may_exit = planner_has_real_aof(planner);
    if (may_exit && strcmp(plan_setting(planner->plan, "appendfsync"), "always") == 0) {
        return;
    }
    /* With save points, a replica does the same after a failed save. */
    bool has_real_saves = planner->venue != VENUE_SIMULATOR && planner_has_setting(planner, "save");
    size_t node =
        may_exit || has_real_saves ? planner->situation.primary : planner_pick_victim(planner);
    planner_break_disk(planner, node);
    if (planner_maybe(planner, 0.5)) {
        save(planner, node);
    }
    planner_sleep(planner, 100, 3200);
    if (planner_maybe(planner, 0.25)) {
        planner_take_down(planner, node);
    }
    planner_mend_disks(planner);
    planner_revive_nodes(planner);
    if (may_exit) {
        planner_sleep(planner, 2000, 4000);
    }
    /* After a failed save they refuse even a replica's PING, until a save succeeds. */
    if (has_real_saves) {
        planner_send(planner, node, "BGSAVE SCHEDULE");
    }
}

/* Operators */

static void send_admin_command(struct planner *planner)
{
    static const char *const commands[] = {
        "BGSAVE",
        "BGREWRITEAOF",
        "CLIENT KILL TYPE replica",
        "CLIENT KILL TYPE master",
        "DEBUG SET-ACTIVE-EXPIRE 0",
        "DEBUG SET-ACTIVE-EXPIRE 1",
        "CONFIG SET repl-backlog-size 16kb",
        "CONFIG SET repl-backlog-size 256kb",
        "CONFIG SET aof-use-rdb-preamble no",
        "CONFIG SET aof-use-rdb-preamble yes",
        "FLUSHALL",
    };
    send_one_of(planner, planner_pick_victim(planner), commands, COUNT_OF(commands));
}

/* Then only commands reap, so they meet keys that are due but still stored. */
static void suspend_reaping(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_sleep(planner, 1000, 16000);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
}

static void switch_engine(struct planner *planner)
{
    static const char *const commands[] = {"CONFIG SET expire-engine exact",
                                           "CONFIG SET expire-engine sampling"};
    send_one_of(planner, planner_pick_victim(planner), commands, COUNT_OF(commands));
}

const struct fault faults[] = {
    {6, .add = partition},
    {6, .add = delay_link},
    {2, .add = throttle_link},
    {3, .add = stall_link},
    {5, .add = cut_link},
    {4, .add = reset_link},
    {8, .add = restart},
    {3, .add = freeze},
    {8, .add = fail_over},
    {4, .add = probe_failover},
    {2, .add = probe_abandoned_failover},
    {2, .add = probe_failed_handover, .needs = VENUE_VIRTUAL_TIME},
    {3, .add = reattach},
    {7, .add = step_clock},
    {2, .add = drift_clock},
    {5, .add = crash_around_a_save},
    {3, .add = crash_inside_a_save, .needs = VENUE_VIRTUAL_TIME},
    {4, .add = probe_durability, .needs = VENUE_VIRTUAL_TIME},
    {3, .add = probe_replica_durability, .needs = VENUE_VIRTUAL_TIME},
    {3, .add = probe_failing_disk, .needs = VENUE_SIMULATOR},
    {3, .add = probe_torn_transaction, .needs = VENUE_VIRTUAL_TIME, .only_with = "appendonly"},
    {2, .add = probe_stop_before_base, .needs = VENUE_SIMULATOR, .only_with = "appendonly"},
    {2, .add = probe_power_loss_after_stop, .needs = VENUE_SIMULATOR},
    {3, .add = probe_large_value},
    {3, .add = probe_odd_keys},
    {6, .add = probe_overlapping_snapshots},
    {3, .add = probe_staggered_syncs},
    {2, .add = probe_failed_shutdown, .needs = VENUE_VIRTUAL_TIME},
    {2, .add = probe_crowd},
    {3, .add = probe_reaping},
    {3, .add = save_while_ahead},
    {3, .add = break_disk, .needs = VENUE_VIRTUAL_TIME},
    {4, .add = send_admin_command},
    {3, .add = probe_pause},
    {2, .add = probe_min_replicas},
    {2, .add = probe_shutdown, .only_with = "shutdown-timeout"},
    {1, .add = probe_flood},
    {2, .add = probe_replaced_history},
    {5, .add = probe_slow_sync, .only_with = "repl-backlog-size"},
    {2, .add = probe_reload, .needs = VENUE_SIMULATOR},
    {25, .add = probe_eviction, .only_with = "maxmemory"},
    {3, .add = probe_waking},
    {2, .add = probe_replica_clients},
    {2, .add = probe_waiting_for_disks, .only_with = "appendonly"},
    {2, .add = probe_withheld_writes},
    {4, .add = probe_corner_cases},
    {3, .add = probe_hidden_keys},
    {1, .add = probe_many_due_fields},
    {3, .add = probe_passing_look},
    {3, .add = probe_tracking},
    {2, .add = probe_unread_key},
    {15, .add = probe_unread_key, .only_with = "replica-read-only"},
    {15, .add = probe_local_key, .only_with = "replica-read-only"},
    {10, .add = probe_local_key_in_file, .only_with = "replica-read-only"},
    {4, .add = probe_consumer_group},
    {1, .add = probe_idempotent_add},
    {2, .add = probe_write_at_rewrite, .only_with = "appendonly"},
    {6, .add = suspend_reaping},
    {2, .add = burst_of_writes},
    {1, .add = switch_engine, .needs = VENUE_SIMULATOR},
};

_Static_assert(COUNT_OF(faults) <= 64, "a plan favours faults by the bits of one word");
const size_t fault_count = COUNT_OF(faults);
