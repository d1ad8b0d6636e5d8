/* Probes of changes of role, and of what holds writes back. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* What forbids a write must still do so if it comes between the queueing and the EXEC. */
static void queue_write(struct planner *planner, size_t node)
{
    planner_send_as(planner, node, "queuer", "MULTI");
    planner_write_as(planner, node, "queuer");
    if (planner_maybe(planner, 0.5)) {
        planner_send_as(planner, node, "queuer", "GET queuer");
    }
}

static void run_queue(struct planner *planner, size_t node)
{
    planner_send_ahead(planner, node, "queuer", "EXEC");
}

/* Leaves a second or two of the stream in the link, which a new connection can overtake. */
static void hold_back(struct planner *planner, size_t primary, size_t replica)
{
    struct link_change slow = {primary, replica, .rate = GIVEN(planner_size(planner, 1600, 3200))};
    struct fill_plan fill = {
        .at = primary, .prefix = "bulk:", .keys = 4, .size = 800, .ttl_us = SECOND};
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
    planner_add(planner, (struct step){.kind = STEP_FILL, .fill = fill, .may_fail = true});
    planner_write_marker(planner, primary);
}

/* After a power loss, Valkey may still list a replica's old link, and would wait for that one. */
static void await_end_of_dead_links(struct planner *planner, size_t primary)
{
    double count = __builtin_popcount(planner_followers(planner, primary));
    planner_add(planner, (struct step){.kind = STEP_INFO,
                                       .node = primary,
                                       .text = "connected_slaves",
                                       .expect = {.kind = EXPECT_RANGE, .min = count, .max = count},
                                       .within_us = 70 * SECOND,
                                       .may_fail = true});
}

/* From a sound cluster, so that it must succeed. A slow link makes the primary wait. */
void probe_failover(struct planner *planner)
{
    /* A writable replica may drop its link at any time, over a key of its own. */
    if (planner_has_setting(planner, "replica-read-only")) {
        return;
    }
    planner_converge(planner);
    size_t old = planner->situation.primary;
    size_t heir = planner_pick_follower(planner, old);
    if (planner->venue == VENUE_VIRTUAL_TIME) {
        await_end_of_dead_links(planner, old);
    }
    if (planner_maybe(planner, 0.3)) {
        planner_send_ahead(planner, old, "waiter", "BLPOP nothing 4");
    }
    queue_write(planner, old);
    bool is_forced = false;
    if (planner_maybe(planner, 0.4)) {
        hold_back(planner, old, heir);
        is_forced = planner_maybe(planner, 0.4);
    } else if (planner_maybe(planner, 0.6)) {
        struct link_change slow = {old, heir,
                                   .delay_us = GIVEN(planner_size(planner, 20, 640) * MILLISECOND)};
        planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
        planner_sleep(planner, 100, 1600);
    }
    planner_add(planner, (struct step){.kind = STEP_FAILOVER,
                                       .nodes = NODE_BIT(heir),
                                       .is_planned = true,
                                       .is_forced = is_forced});
    run_queue(planner, old);
    planner_heal_links(planner);
}

/* No replica can have the first message, so none can take over. The second waits out the pause,
 * where a write may be refused at once. */
void probe_abandoned_failover(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary)});
    planner_send(planner, primary, "PUBLISH lapse behind");
    planner_send_in(planner, primary, 6, "SET unread own PX 200");
    planner_send(planner, primary, "INFO replication");
    size_t heir = planner_pick_follower(planner, primary);
    if (heir != NODE_NONE && planner_maybe(planner, 0.2)) {
        planner_add(planner, (struct step){.kind = STEP_FAILOVER,
                                           .nodes = NODE_BIT(heir),
                                           .is_planned = true,
                                           .may_fail = true});
    } else if (planner_maybe(planner, 0.5)) {
        planner_send(planner, primary, "FAILOVER TIMEOUT %" PRId64,
                     planner_size(planner, 100, 1600));
    } else {
        planner_send(planner, primary, "FAILOVER");
        if (planner_maybe(planner, 0.5)) {
            planner_send(planner, primary, "CLIENT UNPAUSE");
        }
        planner_send_in(planner, primary, 6, "DBSIZE");
        planner_sleep(planner, 100, 1600);
        planner_send_in(planner, primary, 6, "DBSIZE");
        planner_send(planner, primary, "FAILOVER ABORT");
    }
    planner_write_marker(planner, primary);
    planner_send(planner, primary, "PUBLISH lapse resumed");
    planner_sleep(planner, 100, 800);
    planner_heal_links(planner);
}

/* The heir freezes or dies once its last acknowledgement is on its way. */
void probe_failed_handover(struct planner *planner)
{
    planner_converge(planner);
    size_t old = planner->situation.primary;
    uint32_t followers = planner_followers(planner, old);
    size_t heir = planner_pick(planner, followers);
    if (__builtin_popcount(followers) != 1) {
        return;
    }
    planner_add(planner, (struct step){.kind = STEP_LINK,
                                       .link = {heir, old, .delay_us = GIVEN(600 * MILLISECOND)}});
    planner_send(planner, old, "PUBLISH lapse behind");
    planner_send(planner, old, "FAILOVER TIMEOUT 2000");
    planner_sleep(planner, 100, 400);
    planner_act(planner, STEP_PAUSE, heir);
    planner_sleep(planner, 800, 1600);
    if (planner->venue == VENUE_SIMULATOR && planner_maybe(planner, 0.5)) {
        planner_act(planner, STEP_KILL, heir);
        planner_sleep(planner, 2000, 4000);
    } else {
        planner_send(planner, old, "FAILOVER ABORT");
    }
    planner_write_marker(planner, old);
    planner_converge(planner);
}

void probe_pause(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    bool holds_reads = planner_maybe(planner, 0.25);
    queue_write(planner, node);
    planner_send(planner, node, "CLIENT PAUSE %" PRId64 " %s", planner_size(planner, 100, 3200),
                 holds_reads ? "ALL" : "WRITE");
    run_queue(planner, node);
    if (!holds_reads && planner_maybe(planner, 0.3)) {
        planner_sleep(planner, 50, 1600);
        planner_send(planner, node, "CLIENT UNPAUSE");
    } else if (!holds_reads && planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "CLIENT PAUSE 10 WRITE");
    }
    if (node == planner->situation.primary && planner_maybe(planner, 0.5)) {
        planner_write_marker(planner, node);
    }
}

void probe_min_replicas(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool is_required = planner_has_setting(planner, "min-replicas-to-write");
    if (!is_required) {
        planner_send(planner, node, "CONFIG SET min-replicas-max-lag 2");
        planner_send(planner, node, "CONFIG SET min-replicas-to-write 1");
    }
    queue_write(planner, node);
    if (planner_maybe(planner, 0.7)) {
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    }
    planner_sleep(planner, 5000, 8000);
    run_queue(planner, node);
    planner_send(planner, node, "%s", PUBLISH_AND_WRITE);
    planner_send(planner, node, "PUBLISH lapse alone");
    planner_sleep(planner, 1200, 2400);
    planner_heal_links(planner);
    if (!is_required) {
        planner_send(planner, node, "CONFIG SET min-replicas-to-write 0");
    }
}

/* The primary must wait for the replica before it exits. */
void probe_shutdown(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    hold_back(planner, primary, planner_pick_follower(planner, primary));
    planner_act(planner, STEP_STOP, primary);
    planner_heal_links(planner);
    planner_bring_back(planner);
}

void probe_role_setting(struct planner *planner)
{
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        planner_send_each(planner, node, "operator", "ROLE; CONFIG GET replicaof; ROLE");
    }
}

void probe_paused_replica(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary);
    if (planner_has_setting(planner, "min-replicas-to-write")) {
        return;
    }
    planner_send(planner, primary, "CONFIG SET min-replicas-max-lag 2");
    planner_send(planner, primary, "CONFIG SET min-replicas-to-write %d",
                 __builtin_popcount(followers));
    planner_send(planner, planner_pick(planner, followers), "CLIENT PAUSE 6000 WRITE");
    planner_sleep(planner, 4000, 5000);
    planner_write_marker(planner, primary);
    planner_sleep(planner, 600, 1200);
    planner_send(planner, primary, "CONFIG SET min-replicas-to-write 0");
}
