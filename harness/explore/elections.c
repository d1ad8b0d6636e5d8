/*
 * The members and faults of plans in which Sentinels or a Cluster choose the roles. Such a plan
 * cannot know who is a primary, so it draws its victims blindly.
 */
#include <inttypes.h>

#include "base/contract.h"
#include "harness/explore/planner.h"
#include "harness/scenario/format.h"
#include "harness/workload/activity.h"

static void add_nodes(struct planner *planner, size_t primaries, size_t replicas)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    for (size_t node = 0; node < primaries + replicas; node++) {
        struct scenario_node plan = {.name = names[node],
                                     .replicaof = {node >= primaries, (int64_t)(node % primaries)}};
        if (random_chance(&planner->random, 0.15)) {
            plan.clock.offset_us = GIVEN(random_between(&planner->random, -5, 5) * SECOND);
        }
        ARRAY_PUSH(&planner->plan->nodes, plan);
    }
}

static void set_one_of(struct planner *planner, const char *directive, const char *one,
                       const char *other)
{
    scenario_set(planner->plan, &planner->plan->config, directive,
                 random_chance(&planner->random, 0.5) ? one : other);
}

void draw_electorate(struct planner *planner, enum plan_topology topology)
{
    if (topology == PLAN_CLUSTER) {
        planner->plan->topology = TOPOLOGY_CLUSTER;
        add_nodes(planner, 3, (size_t)random_between(&planner->random, 1, 3));
        set_one_of(planner, "cluster-node-timeout", "500", "2000");
        set_one_of(planner, "cluster-require-full-coverage", "yes", "no");
    } else {
        add_nodes(planner, 1, (size_t)random_between(&planner->random, 1, 2));
        scenario_add_sentinels(planner->plan, 3);
        set_one_of(planner, "sentinel-down-after-milliseconds", "1000", "2000");
        set_one_of(planner, "sentinel-quorum", "1", "2");
    }
    planner->situation = situation_at_start(planner->plan);
}

static bool happens(struct planner *planner, double chance)
{
    return random_chance(&planner->random, chance);
}

static uint32_t running(const struct planner *planner)
{
    return situation_nodes_in(&planner->situation, CONDITION_RUNNING);
}

static size_t pick_node(struct planner *planner)
{
    return planner_pick(planner, running(planner) & (NODE_BIT(planner->plan->nodes.count) - 1));
}

static size_t pick_member(struct planner *planner)
{
    return happens(planner, 0.6) ? pick_node(planner) : planner_pick(planner, running(planner));
}

/* Often long enough for an election, and often not. */
static void let_time_pass(struct planner *planner)
{
    planner_sleep(planner, 400, 6400);
}

static void try_command(struct planner *planner, size_t node, const char *command)
{
    struct step step = {.kind = STEP_SEND, .node = node, .may_fail = true};
    bool is_well_formed = scenario_split_command(planner->plan, slice_of(command), &step.command);
    REQUIRE(is_well_formed);
    planner_add(planner, step);
}

static void split_in_two(struct planner *planner)
{
    uint64_t all = NODE_BIT(scenario_member_count(planner->plan)) - 1;
    uint64_t *groups = scenario_allocate(planner->plan, 2, sizeof *groups);
    groups[0] = 1 + random_below(&planner->random, all - 1);
    groups[1] = all & ~groups[0];
    bool has_clients = happens(planner, 0.25);
    groups[0] |= has_clients ? CLIENTS_BIT : 0;
    planner_add(
        planner,
        (struct step){.kind = STEP_PARTITION, .has_clients = has_clients, .groups = {groups, 2}});
    let_time_pass(planner);
    planner_heal_links(planner);
}

static void isolate(struct planner *planner)
{
    planner_add(planner,
                (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(pick_member(planner))});
    let_time_pass(planner);
    planner_heal_links(planner);
}

/* It lasts until some later fault is healed. */
static void impair_link(struct planner *planner)
{
    struct link_change change = {.from = pick_member(planner)};
    change.to = planner_pick(planner, running(planner) & ~NODE_BIT(change.from));
    if (happens(planner, 0.5)) {
        change.delay_us = GIVEN(planner_size(planner, 20, 1280) * MILLISECOND);
    } else if (happens(planner, 0.5)) {
        change.stall = GIVEN(1);
    } else {
        change.reset = true;
    }
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = change});
}

static void crash(struct planner *planner)
{
    static const enum step_kind endings[] = {STEP_KILL, STEP_KILL, STEP_STOP, STEP_POWER_LOSS};
    size_t choice =
        random_below(&planner->random, COUNT_OF(endings) - (planner->venue == VENUE_REAL_TIME));
    planner_act(planner, endings[choice], pick_member(planner));
    if (happens(planner, 0.8)) {
        let_time_pass(planner);
    }
    planner_revive_nodes(planner);
}

static void freeze_member(struct planner *planner)
{
    planner_act(planner, STEP_PAUSE, pick_member(planner));
    let_time_pass(planner);
    planner_revive_nodes(planner);
}

static void step_member_clock(struct planner *planner)
{
    struct step step = {.kind = STEP_CLOCK, .node = pick_member(planner)};
    int64_t size_us = planner_size(planner, 100, 12800) * MILLISECOND;
    step.clock.offset_us = GIVEN(happens(planner, 0.5) ? size_us : -size_us);
    planner_add(planner, step);
}

static void ask_for_failover(struct planner *planner)
{
    static const char *const requests[] = {"CLUSTER FAILOVER", "CLUSTER FAILOVER",
                                           "CLUSTER FAILOVER FORCE"};
    const struct scenario *plan = planner->plan;
    if (scenario_is_cluster(plan)) {
        size_t node = pick_node(planner);
        try_command(planner, node, requests[random_below(&planner->random, COUNT_OF(requests))]);
    } else {
        try_command(planner,
                    planner_pick(planner, running(planner) & ~(NODE_BIT(plan->nodes.count) - 1)),
                    "SENTINEL FAILOVER " SENTINEL_SERVICE);
    }
}

/* The first step is a workload. */
static const char *draw_key(struct planner *planner)
{
    const struct workload_plan *load = &planner->plan->steps.items[0].workload;
    const char *name = workload_kind_names[load->kind];
    char *key =
        workload_needs_one_slot(load->kind)
            ? text_format("{%s}", name)
            : text_format("%s:%" PRId64, name, random_between(&planner->random, 0, load->keys - 1));
    return ARRAY_PUSH(&planner->plan->owned, key);
}

static void move_slot(struct planner *planner)
{
    if (!scenario_is_cluster(planner->plan)) {
        return;
    }
    struct step step = {.kind = STEP_MOVE_SLOT, .may_fail = true};
    step.move = (struct slot_move){.key = draw_key(planner)};
    step.move.to = pick_node(planner);
    if (happens(planner, 0.6)) {
        step.move.finishes = GIVEN(0);
        planner_add(planner, step);
        (happens(planner, 0.25) ? crash : let_time_pass)(planner);
        step.move.finishes.given = false;
    }
    planner_add(planner, step);
}

const struct fault election_faults[] = {
    {8, .add = split_in_two},     {6, .add = isolate},
    {5, .add = impair_link},      {8, .add = crash},
    {3, .add = freeze_member},    {4, .add = step_member_clock},
    {3, .add = ask_for_failover}, {8, .add = move_slot},
};

const size_t election_fault_count = COUNT_OF(election_faults);

/* The pause lets the elections that are under way end, or a replica could be counted as in step
 * with a primary that is about to yield. */
void converge_by_election(struct planner *planner)
{
    planner_heal_links(planner);
    planner_revive_nodes(planner);
    planner_add(planner, (struct step){.kind = STEP_SLEEP, .duration_us = 6 * SECOND});
    planner_add(planner, (struct step){.kind = STEP_SYNC, .within_us = 120 * SECOND});
}
