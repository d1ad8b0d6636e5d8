#include "harness/explore/planner.h"

void planner_add(struct planner *planner, struct step step)
{
    if (step.node != NODE_NONE && situation_apply(&planner->situation, &step)) {
        ARRAY_PUSH(&planner->plan->steps, step);
    }
}

void planner_act(struct planner *planner, enum step_kind kind, size_t node)
{
    planner_add(planner, (struct step){.kind = kind, .node = node});
}

/* In whole numbers, because pow and log may round differently on another machine. */
int64_t planner_size(struct planner *planner, int64_t low, int64_t high)
{
    int doublings = 63 - __builtin_clzll((uint64_t)(high / low));
    int64_t floor = low << random_below(&planner->random, (uint64_t)MAX(doublings, 1));
    int64_t size = random_between(&planner->random, floor, 4 * floor > high ? high : 2 * floor);
    int64_t unit = 1;
    while (size / unit >= 100) {
        unit *= 10;
    }
    return size / unit * unit;
}

void planner_sleep(struct planner *planner, int64_t shortest_ms, int64_t longest_ms)
{
    int64_t duration_us = planner_size(planner, shortest_ms, longest_ms) * MILLISECOND;
    planner->elapsed_us += duration_us;
    struct step *last = ARRAY_LAST(&planner->plan->steps);
    if (last->kind == STEP_SLEEP) {
        last->duration_us += duration_us;
    } else {
        planner_add(planner, (struct step){.kind = STEP_SLEEP, .duration_us = duration_us});
    }
}

size_t planner_pick(struct planner *planner, uint32_t nodes)
{
    if (nodes == 0) {
        return NODE_NONE;
    }
    uint64_t skipped = random_below(&planner->random, (uint64_t)__builtin_popcount(nodes));
    for (; skipped > 0; skipped--) {
        nodes &= nodes - 1;
    }
    return (size_t)__builtin_ctz(nodes);
}

void planner_heal_links(struct planner *planner)
{
    if (planner->situation.links_broken) {
        planner_add(planner, (struct step){.kind = STEP_HEAL});
    }
}

void planner_mend_disks(struct planner *planner)
{
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        if (planner->situation.broken_disks & NODE_BIT(node)) {
            planner_add(planner, (struct step){
                                     .kind = STEP_DISK, .node = node, .disk = planner->sound_disk});
        }
    }
}

void planner_revive_nodes(struct planner *planner)
{
    for (size_t node = 0; node < scenario_member_count(planner->plan); node++) {
        planner_act(planner, STEP_RESUME, node);
        planner_act(planner, STEP_START, node);
    }
}

void planner_reunite(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        if (node != primary && planner->situation.upstreams[node] == NODE_NONE) {
            planner_add(planner,
                        (struct step){.kind = STEP_FOLLOW, .node = node, .upstream = primary});
        }
    }
}

void planner_converge(struct planner *planner)
{
    planner_heal_links(planner);
    planner_mend_disks(planner);
    planner_revive_nodes(planner);
    planner_reunite(planner);
    if (ARRAY_LAST(&planner->plan->steps)->kind != STEP_SYNC) {
        planner_add(planner, (struct step){.kind = STEP_SYNC, .within_us = 120 * SECOND});
    }
}
