/* Probes of replicas that fall behind, or come back. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

static void fill_kilobytes(struct planner *planner, int64_t count)
{
    struct fill_plan fill = {.at = planner->situation.primary,
                             .prefix = "flood:",
                             .keys = count / 4,
                             .size = 4 * KIB,
                             .ttl_us = planner_size(planner, 3200, 12800) * MILLISECOND};
    planner_add(planner, (struct step){.kind = STEP_FILL, .fill = fill, .may_fail = true});
}

/* More than the sockets hold, so that the primary has to keep the rest or drop the link. */
void probe_flood(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_add(planner,
                (struct step){.kind = STEP_LINK, .link = {primary, node, .stall = GIVEN(1)}});
    fill_kilobytes(planner, planner_size(planner, 200, 800));
    planner_sleep(planner, 100, 1600);
    planner_heal_links(planner);
}

/* Its snapshot takes ten seconds to arrive. */
void probe_read_during_sync(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_write_marker(planner, primary);
    planner_send_each(planner, node, "queuer", "MULTI; GET marker");
    planner_detach(planner, node);
    planner_send(planner, primary, "CONFIG SET rdbcompression no");
    fill_kilobytes(planner, 40);
    planner_add(planner,
                (struct step){.kind = STEP_LINK, .link = {primary, node, .rate = GIVEN(4000)}});
    planner_follow(planner, node, primary);
    planner_sleep(planner, 1200, 2400);
    planner_send(planner, node, "GET marker");
    planner_send(planner, node, "EVAL \"return redis.call('get',KEYS[1])\" 1 marker");
    planner_send_as(planner, node, "queuer", "EXEC");
    planner_sleep(planner, 2000, 4000);
}

/* The first fill takes up the proxy's buffer, and the second the socket's and the limit. A sample
 * falls in the sleep. */
void probe_output_limit(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE || !planner_has_setting(planner, "repl-backlog-size")) {
        return;
    }
    planner_add(planner,
                (struct step){.kind = STEP_LINK, .link = {primary, node, .stall = GIVEN(1)}});
    fill_kilobytes(planner, 340);
    planner_write_marker(planner, primary);
    fill_kilobytes(planner, 440);
    planner_sleep(planner, 11000, 12000);
    planner_write_marker(planner, primary);
}

/* The heir knows the old history until it loads a new one, which then grows past the old offset. */
void probe_replaced_history(struct planner *planner)
{
    size_t old = planner->situation.primary;
    uint32_t followers = planner_followers(planner, old);
    size_t heir = planner_pick(planner, followers);
    if (__builtin_popcount(followers) < 2 || planner_has_setting(planner, "appendonly")) {
        return;
    }
    size_t absent = planner_pick(planner, followers & ~NODE_BIT(heir));
    planner_converge(planner);
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(absent)});
    planner_act(planner, STEP_KILL, old);
    planner_act(planner, STEP_PROMOTE, heir);
    planner_act(planner, STEP_START, old);
    planner_act(planner, STEP_PROMOTE, old);
    planner_follow(planner, heir, old);
    planner_sleep(planner, 1200, 2400);
    fill_kilobytes(planner, planner_size(planner, 12, 100));
    planner_follow(planner, absent, heir);
    planner_heal_links(planner);
}

static void interrupt_sync(struct planner *planner, size_t primary, size_t node)
{
    switch (random_below(&planner->random, 5)) {
    case 0:
        planner_add(planner,
                    (struct step){.kind = STEP_LINK, .link = {primary, node, .reset = true}});
        break;
    case 1:
        planner_act(planner, STEP_PROMOTE, node);
        break;
    case 2:
        planner_take_down(planner, planner_maybe(planner, 0.5) ? primary : node);
        break;
    default:
        planner_sleep(planner, 1000, 4000);
    }
}

/* The replica falls out of the backlog, and its snapshot then takes seconds to arrive. */
void probe_slow_sync(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    planner_add(planner,
                (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary) | NODE_BIT(node)});
    fill_kilobytes(planner, 96);
    bool is_plain = planner_maybe(planner, 0.3); /* a fill compresses to almost nothing */
    planner_send_each(planner, primary, "operator", is_plain ? "CONFIG SET rdbcompression no" : "");
    planner_heal_links(planner);
    struct link_change slow = {primary, node, .rate = GIVEN(planner_size(planner, 2000, 32000)),
                               .reset = true};
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
    planner_sleep(planner, 200, 1600);
    planner_send(planner, node, "GET marker");
    if (planner_maybe(planner, 0.25)) {
        fill_kilobytes(planner, 24); /* which the primary must keep, whatever its backlog holds */
    } else {
        interrupt_sync(planner, primary, node);
    }
    planner_sleep(planner, 100, 1600);
    planner_heal_links(planner);
    planner_revive_nodes(planner);
    planner_send_each(planner, primary, "operator",
                      is_plain ? "CONFIG SET rdbcompression yes" : "");
    planner_reunite(planner);
}

void probe_brief_absence(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t heir = planner_pick_follower(planner, primary);
    planner_write_marker(planner, primary);
    planner_sleep(planner, 1200, 4800);
    if (heir != NODE_NONE && planner_maybe(planner, 0.4)) {
        planner_act(planner, STEP_PROMOTE, heir);
        for (uint32_t rest = planner_followers(planner, primary); rest != 0; rest &= rest - 1) {
            planner_follow(planner, (size_t)__builtin_ctz(rest), heir);
        }
    } else if (planner_maybe(planner, 0.4)) {
        planner_send(planner, heir, "SAVE");
        planner_restart(planner, heir);
    } else {
        planner_send(planner, primary, "CLIENT KILL TYPE replica");
        planner_sleep(planner, 1, 4);
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary)});
        planner_sleep(planner, 100, 6400);
    }
    planner_write_marker(planner, planner->situation.primary);
}

/* The other is for a moment the only replica, and needs a full sync. */
void probe_absence_during_sync(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary);
    size_t other = planner_pick(planner, followers);
    if (__builtin_popcount(followers) != 2) {
        return;
    }
    size_t absent = planner_pick(planner, followers & ~NODE_BIT(other));
    planner_detach(planner, other);
    planner_send(planner, primary, "CLIENT KILL TYPE replica");
    planner_sleep(planner, 1, 4);
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(absent)});
    planner_write_marker(planner, primary);
    planner_follow(planner, other, primary);
    planner_sleep(planner, 1200, 2400);
}

/* The partition gives the time to ask where the old primary stopped. */
void probe_switchover(struct planner *planner)
{
    size_t old = planner->situation.primary;
    size_t heir = planner_pick_follower(planner, old);
    if (heir == NODE_NONE) {
        return;
    }
    planner_write_marker(planner, old);
    planner_sleep(planner, 1200, 2400);
    planner_add(planner,
                (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(old) | NODE_BIT(heir)});
    planner_act(planner, STEP_PROMOTE, heir);
    planner_follow(planner, old, heir);
    planner_send(planner, old, "INFO replication");
    planner_write_marker(planner, heir);
}

void probe_broken_chain(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t middle = planner_pick_follower(planner, primary);
    size_t last = middle == NODE_NONE
                      ? NODE_NONE
                      : planner_pick(planner, planner_replicas(planner) & ~NODE_BIT(middle));
    if (last == NODE_NONE) {
        return;
    }
    planner_follow(planner, last, middle);
    planner_converge(planner);
    planner_sleep(planner, 4000, 8000);
    planner_write_marker(planner, primary);
    planner_add(planner,
                (struct step){.kind = STEP_LINK, .link = {primary, middle, .reset = true}});
    planner_sleep(planner, 2000, 4000);
}

void probe_long_outage(struct planner *planner)
{
    planner_take_down(planner, planner->situation.primary);
    planner_sleep(planner, 200000, 800000);
}

/* The replicas leave level with the primary, whose offset then stands still through a write. */
void probe_backlog_timeout(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        if (node != primary && planner->situation.upstreams[node] != primary) {
            planner_follow(planner, node, primary);
        }
    }
    planner_send(planner, primary, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_converge(planner);
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary)});
    planner_send(planner, primary, "CLIENT KILL TYPE replica");
    planner_sleep(planner, 9000, 12000);
    bool reloads = planner_maybe(planner, 0.4);
    if (reloads) {
        planner_send(planner, primary, "SAVE");
    }
    planner_write_marker(planner, primary);
    /* Its file then has the offset at which the replicas sync, but not that write. */
    if (reloads) {
        planner_send(planner, primary, "CONFIG SET repl-ping-replica-period 60");
        planner_converge(planner);
        planner_act(planner, STEP_KILL, primary);
    }
}
