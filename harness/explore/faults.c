/* The faults that plans draw from. Each adds a few steps, and may leave its damage for later. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/contract.h"
#include "harness/explore/planner.h"

static bool maybe(struct planner *planner, double chance)
{
    return random_chance(&planner->random, chance);
}

static uint32_t running_nodes(const struct planner *planner)
{
    return situation_nodes_in(&planner->situation, CONDITION_RUNNING);
}

static uint32_t followers_of(const struct planner *planner, size_t upstream)
{
    uint32_t nodes = 0;
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        nodes |= planner->situation.upstreams[node] == upstream ? NODE_BIT(node) : 0;
    }
    return nodes;
}

static uint32_t replicas(const struct planner *planner)
{
    return (NODE_BIT(planner->plan->nodes.count) - 1) & ~followers_of(planner, NODE_NONE);
}

/* The primary is one node of several, but the most happens to it. */
static size_t pick_victim(struct planner *planner)
{
    uint32_t primary = running_nodes(planner) & NODE_BIT(planner->situation.primary);
    return planner_pick(planner,
                        primary && maybe(planner, 0.35) ? primary : running_nodes(planner));
}

static void send_command(struct planner *planner, size_t node, const char *command)
{
    struct step step = {.kind = STEP_SEND, .node = node, .may_fail = true};
    bool is_well_formed = scenario_split_command(planner->plan, slice_of(command), &step.command);
    REQUIRE(is_well_formed);
    planner_add(planner, step);
}

PRINTF_LIKE(3, 4)
static void send_formatted(struct planner *planner, size_t node, const char *format, ...)
{
    char command[64];
    va_list values;
    va_start(values, format);
    vsnprintf(command, sizeof command, format, values);
    va_end(values);
    send_command(planner, node, command);
}

static bool has_setting(const struct planner *planner, const char *directive)
{
    return *plan_setting(planner->plan, directive) != '\0';
}

/* To a key that no workload touches. */
static void write_marker(struct planner *planner, size_t node)
{
    send_formatted(planner, node, "SET marker m%zu", planner->plan->steps.count);
}

static void send_one_of(struct planner *planner, size_t node, const char *const *commands,
                        size_t count)
{
    send_command(planner, node, commands[random_below(&planner->random, count)]);
}

/* Undoes it after a while, most of the time. */
static void let_it_last(struct planner *planner, void (*undo)(struct planner *))
{
    if (maybe(planner, 0.8)) {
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
    size_t node = planner_pick(planner, replicas(planner));
    if (node == NODE_NONE) {
        return;
    }
    uint32_t other = maybe(planner, 0.7) ? NODE_BIT(planner->situation.upstreams[node]) : 0;
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node) | other});
    if (maybe(planner, 0.3)) {
        burst_of_writes(planner);
    }
    let_it_last(planner, planner_heal_links);
}

static void change_link(struct planner *planner, struct link_change change)
{
    size_t node = planner_pick(planner, replicas(planner));
    if (node == NODE_NONE) {
        return;
    }
    bool downstream = maybe(planner, 0.85);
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
    if (maybe(planner, 0.4)) {
        burst_of_writes(planner);
    }
}

/* Nodes */

static bool has_real_aof(const struct planner *planner)
{
    return planner->venue != VENUE_SIMULATOR && *plan_setting(planner->plan, "appendonly") != '\0';
}

/* A node that cannot save refuses to, and so do Redis and Valkey while they write their first AOF
 * after a full sync. */
static bool may_refuse_to_stop(const struct planner *planner, size_t node)
{
    return planner->situation.broken_disks != 0 ||
           (has_real_aof(planner) && node != planner->situation.primary);
}

static void take_down(struct planner *planner, size_t node)
{
    static const enum step_kind endings[] = {STEP_KILL, STEP_STOP, STEP_POWER_LOSS};
    enum step_kind ending =
        endings[random_below(&planner->random, planner->venue == VENUE_REAL_TIME ? 2 : 3)];
    bool could_refuse = ending == STEP_STOP && may_refuse_to_stop(planner, node);
    planner_act(planner, could_refuse ? STEP_KILL : ending, node);
}

static void bring_back(struct planner *planner)
{
    planner_sleep(planner, 20, 5120);
    planner_revive_nodes(planner);
}

static void restart(struct planner *planner)
{
    take_down(planner, pick_victim(planner));
    bring_back(planner);
}

static void freeze(struct planner *planner)
{
    planner_act(planner, STEP_PAUSE, pick_victim(planner));
    planner_sleep(planner, 100, 6400);
    planner_revive_nodes(planner);
}

static void fail_over(struct planner *planner)
{
    size_t old = planner->situation.primary;
    size_t heir = planner_pick(planner, replicas(planner) & running_nodes(planner));
    if (maybe(planner, 0.4)) {
        take_down(planner, old);
    } else if (maybe(planner, 0.6)) {
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(old)});
        planner_sleep(planner, 10, 2560);
    }
    planner_act(planner, STEP_PROMOTE, heir);
    for (size_t node = 0; heir != NODE_NONE && node < planner->plan->nodes.count; node++) {
        if (planner->situation.upstreams[node] == old && maybe(planner, 0.8)) {
            planner_add(planner,
                        (struct step){.kind = STEP_FOLLOW, .node = node, .upstream = heir});
        }
    }
    planner_sleep(planner, 10, 5120);
    planner_heal_links(planner);
    planner_revive_nodes(planner);
    planner_reunite(planner);
}

/* Leaves a second or two of the stream in the link, which a new connection can overtake. */
static void hold_back(struct planner *planner, size_t primary, size_t replica)
{
    struct link_change slow = {primary, replica, .rate = GIVEN(planner_size(planner, 1600, 3200))};
    struct fill_plan fill = {
        .at = primary, .prefix = "bulk:", .keys = 4, .size = 800, .ttl_us = SECOND};
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
    planner_add(planner, (struct step){.kind = STEP_FILL, .fill = fill, .may_fail = true});
    write_marker(planner, primary);
}

/* From a sound cluster, so that it must succeed. A slow link makes the primary wait. */
static void hand_over(struct planner *planner)
{
    planner_converge(planner);
    size_t old = planner->situation.primary;
    size_t heir = planner_pick(planner, followers_of(planner, old));
    if (maybe(planner, 0.4)) {
        hold_back(planner, old, heir);
    } else if (maybe(planner, 0.6)) {
        struct link_change slow = {old, heir,
                                   .delay_us = GIVEN(planner_size(planner, 20, 640) * MILLISECOND)};
        planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
        planner_sleep(planner, 100, 1600);
    }
    planner_add(planner,
                (struct step){.kind = STEP_FAILOVER, .nodes = NODE_BIT(heir), .is_planned = true});
    planner_heal_links(planner);
}

/* No replica can have the message, so none can take over. The write waits out the pause. */
static void abandon_hand_over(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary)});
    send_command(planner, primary, "PUBLISH lapse behind");
    if (maybe(planner, 0.5)) {
        send_formatted(planner, primary, "FAILOVER TIMEOUT %" PRId64,
                       planner_size(planner, 100, 1600));
    } else {
        send_command(planner, primary, "FAILOVER");
        planner_sleep(planner, 100, 1600);
        send_command(planner, primary, "FAILOVER ABORT");
    }
    write_marker(planner, primary);
    planner_sleep(planner, 100, 800);
    planner_heal_links(planner);
}

static void reattach(struct planner *planner)
{
    size_t node = planner_pick(planner, replicas(planner));
    size_t upstream = planner_pick(planner, running_nodes(planner));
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
    return maybe(planner, 0.5) ? size : -size;
}

static void step_clock(struct planner *planner)
{
    size_t node = pick_victim(planner);
    set_clock(planner, node, either_way(planner, 100, 25600) * MILLISECOND);
    if (maybe(planner, 0.7)) {
        planner_sleep(planner, 100, 6400);
        set_clock(planner, node, 0);
    }
}

static void drift_clock(struct planner *planner)
{
    struct step step = {.kind = STEP_CLOCK, .node = pick_victim(planner)};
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
    size_t node = pick_victim(planner);
    save(planner, node);
    planner_sleep(planner, 1, maybe(planner, 0.6) ? 16 : 2048);
    take_down(planner, node);
    bring_back(planner);
}

/* Between two of its calls to the disk. */
static void crash_inside_a_save(struct planner *planner)
{
    size_t node = pick_victim(planner);
    send_command(planner, node, has_setting(planner, "appendonly") ? "BGREWRITEAOF" : "BGSAVE");
    planner_add(planner,
                (struct step){.kind = maybe(planner, 0.7) ? STEP_POWER_LOSS : STEP_KILL,
                              .node = node,
                              .disk_calls = GIVEN(random_between(&planner->random, 0, 16))});
    bring_back(planner);
}

/* The primary says that a write is on its disk, and is then held to it. */
static void crash_after_a_promise(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool appends = has_setting(planner, "appendonly");
    if (appends && maybe(planner, 0.3)) {
        send_command(planner, node, "CONFIG SET appendonly no");
        planner_sleep(planner, 100, 1600);
        send_command(planner, node, "CONFIG SET appendonly yes");
    }
    write_marker(planner, node);
    if (maybe(planner, 0.5)) {
        send_command(planner, node, appends ? "WAITAOF 1 0 1500" : "SAVE");
    } else {
        if (!appends && maybe(planner, 0.5)) {
            send_command(planner, node, "BGSAVE");
        }
        planner_sleep(planner, 3000, 6000);
    }
    planner_act(planner, maybe(planner, 0.8) ? STEP_POWER_LOSS : STEP_KILL, node);
    bring_back(planner);
    send_command(planner, node, "GET marker");
}

/* The save sees keys that have expired, and the step back would bring them to life. */
static void save_while_ahead(struct planner *planner)
{
    size_t node = pick_victim(planner);
    send_command(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    set_clock(planner, node, planner_size(planner, 2, 32) * SECOND);
    save(planner, node);
    set_clock(planner, node, 0);
    planner_sleep(planner, 20, 2560);
    if (maybe(planner, 0.5)) {
        take_down(planner, node);
        planner_revive_nodes(planner);
    } else {
        send_command(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    }
}

static void break_disk(struct planner *planner)
{
    static const enum disk_fault kinds[] = {DISK_FULL, DISK_SYNC_FAILS, DISK_SHORT_WRITES};
    /* When the AOF cannot be written, Redis and Valkey exit on purpose: on a replica, and under
     * `appendfsync always`. They notice a mended disk within a second. */
    bool may_exit = has_real_aof(planner);
    if (may_exit && strcmp(plan_setting(planner->plan, "appendfsync"), "always") == 0) {
        return;
    }
    size_t node = may_exit ? planner->situation.primary : pick_victim(planner);
    enum disk_fault kind = kinds[random_below(&planner->random, COUNT_OF(kinds))];
    planner_add(planner, (struct step){.kind = STEP_DISK, .node = node, .disk = kind});
    if (maybe(planner, 0.5)) {
        save(planner, node);
    }
    planner_sleep(planner, 100, 3200);
    if (maybe(planner, 0.25)) {
        take_down(planner, node);
    }
    planner_mend_disks(planner);
    planner_revive_nodes(planner);
    if (may_exit) {
        planner_sleep(planner, 2000, 4000);
    }
}

/* Operators */

static void send_admin_command(struct planner *planner)
{
    static const char *const commands[] = {
        "BGSAVE",
        "BGREWRITEAOF",
        "CLIENT KILL TYPE replica",
        "DEBUG SET-ACTIVE-EXPIRE 0",
        "DEBUG SET-ACTIVE-EXPIRE 1",
        "CONFIG SET repl-backlog-size 16kb",
        "FLUSHALL",
    };
    send_one_of(planner, pick_victim(planner), commands, COUNT_OF(commands));
}

static void pause_clients(struct planner *planner)
{
    size_t node = pick_victim(planner);
    bool holds_reads = maybe(planner, 0.25);
    send_formatted(planner, node, "CLIENT PAUSE %" PRId64 " %s", planner_size(planner, 100, 3200),
                   holds_reads ? "ALL" : "WRITE");
    if (!holds_reads && maybe(planner, 0.3)) {
        planner_sleep(planner, 50, 1600);
        send_command(planner, node, "CLIENT UNPAUSE");
    }
    if (node == planner->situation.primary && maybe(planner, 0.5)) {
        write_marker(planner, node);
    }
}

/* The primary must refuse writes once its replicas are silent, and take them when they are back. */
static void require_replicas(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool is_required = has_setting(planner, "min-replicas-to-write");
    if (!is_required) {
        send_command(planner, node, "CONFIG SET min-replicas-max-lag 2");
        send_command(planner, node, "CONFIG SET min-replicas-to-write 1");
    }
    if (maybe(planner, 0.7)) {
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    }
    planner_sleep(planner, 5000, 10000);
    planner_heal_links(planner);
    if (!is_required) {
        send_command(planner, node, "CONFIG SET min-replicas-to-write 0");
    }
}

/* Then only commands reap, so they meet keys that are due but still stored. */
static void suspend_reaping(struct planner *planner)
{
    size_t node = planner->situation.primary;
    send_command(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_sleep(planner, 1000, 16000);
    send_command(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
}

static void switch_engine(struct planner *planner)
{
    static const char *const commands[] = {"CONFIG SET expire-engine exact",
                                           "CONFIG SET expire-engine sampling"};
    send_one_of(planner, pick_victim(planner), commands, COUNT_OF(commands));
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
    {4, .add = hand_over},
    {2, .add = abandon_hand_over},
    {3, .add = reattach},
    {7, .add = step_clock},
    {2, .add = drift_clock},
    {5, .add = crash_around_a_save},
    {3, .add = crash_inside_a_save, .needs = VENUE_VIRTUAL_TIME},
    {4, .add = crash_after_a_promise, .needs = VENUE_VIRTUAL_TIME},
    {3, .add = save_while_ahead},
    {3, .add = break_disk, .needs = VENUE_VIRTUAL_TIME},
    {4, .add = send_admin_command},
    {3, .add = pause_clients},
    {2, .add = require_replicas},
    {3, .add = suspend_reaping},
    {2, .add = burst_of_writes},
    {1, .add = switch_engine, .needs = VENUE_SIMULATOR},
};

const size_t fault_count = COUNT_OF(faults);
