#include "harness/explore/situation.h"

#include "harness/explore/planner.h"

struct situation situation_at_start(const struct scenario *plan)
{
    struct situation situation = {.plan = plan};
    for (size_t node = 0; node < scenario_member_count(plan); node++) {
        struct optional upstream = scenario_member(plan, node)->replicaof;
        situation.conditions[node] = CONDITION_RUNNING;
        situation.upstreams[node] = upstream.given ? (size_t)upstream.value : NODE_NONE;
    }
    return situation;
}

uint32_t situation_nodes_in(const struct situation *situation, enum node_condition condition)
{
    uint32_t nodes = 0;
    for (size_t node = 0; node < scenario_member_count(situation->plan); node++) {
        nodes |= situation->conditions[node] == condition ? NODE_BIT(node) : 0;
    }
    return nodes;
}

bool situation_descends(const struct situation *situation, size_t node, size_t ancestor)
{
    while (node != NODE_NONE && node != ancestor) {
        node = situation->upstreams[node];
    }
    return node == ancestor;
}

static bool all_run(const struct situation *situation)
{
    size_t running = (size_t)__builtin_popcount(situation_nodes_in(situation, CONDITION_RUNNING));
    return running == scenario_member_count(situation->plan);
}

static bool is_calm(const struct situation *situation)
{
    return all_run(situation) && situation->broken_disks == 0 && !situation->links_broken;
}

/* In a plan, each failover names one node, so that its effect can be foreseen. */
static size_t heir_of(const struct step *step)
{
    return (size_t)__builtin_ctz(step->nodes);
}

static bool can_hand_over(const struct situation *situation, const struct step *step)
{
    return situation->upstreams[heir_of(step)] == situation->primary && all_run(situation);
}

static void hand_over(struct situation *situation, size_t heir)
{
    size_t old = situation->primary;
    for (size_t node = 0; node < situation->plan->nodes.count; node++) {
        if (node == old || situation->upstreams[node] == old) {
            situation->upstreams[node] = node == heir ? NODE_NONE : heir;
        }
    }
    situation->primary = heir;
}

/* A SHUTDOWN is refused only if its save fails. */
static bool would_exit(const struct situation *situation, const struct step *step)
{
    bool saves = step->command.count > 1 || *plan_setting(situation->plan, "save") != '\0';
    return slice_is(step->command.args[0], "shutdown") && !step_shuts_down(step) &&
           !(saves && (situation->broken_disks & NODE_BIT(step->node)));
}

static bool makes_sense(const struct situation *situation, const struct step *step)
{
    switch (step->kind) {
    case STEP_SEND:
        return !would_exit(situation, step);
    case STEP_SYNC:
        return is_calm(situation);
    case STEP_FOLLOW:
        return !situation_descends(situation, step->upstream, step->node);
    case STEP_FAILOVER:
        return can_hand_over(situation, step);
    case STEP_START:
    case STEP_ALTER_FILES:
        return !(situation->broken_disks & NODE_BIT(step->node));
    default:
        return true;
    }
}

static void note_effect(struct situation *situation, const struct step *step)
{
    switch (step->kind) {
    case STEP_PARTITION:
        situation->links_broken = true;
        break;
    case STEP_LINK:
        situation->links_broken |= step->link.rate.value < AMPLE_RATE;
        break;
    case STEP_HEAL:
        situation->links_broken &= step->nodes != 0;
        break;
    case STEP_DISK:
        situation->broken_disks &= ~NODE_BIT(step->node);
        situation->broken_disks |= disk_is_broken(step->disk) ? NODE_BIT(step->node) : 0;
        break;
    case STEP_PROMOTE:
        situation->upstreams[step->node] = NODE_NONE;
        situation->primary = step->node;
        break;
    case STEP_FAILOVER:
        /* A plan lets one fail only where it must. */
        if (step->may_fail) {
            break;
        }
        situation->conditions[situation->primary] =
            step->is_planned ? CONDITION_RUNNING : CONDITION_DOWN;
        hand_over(situation, heir_of(step));
        break;
    case STEP_FOLLOW:
        situation->upstreams[step->node] = step->upstream;
        break;
    default:
        break;
    }
}

bool situation_apply(struct situation *situation, const struct step *step)
{
    struct error ignored;
    if (!step_check(step, &ignored) || !makes_sense(situation, step) ||
        !step_check_nodes(situation->plan, step, situation->conditions, &ignored)) {
        return false;
    }
    note_effect(situation, step);
    return true;
}
