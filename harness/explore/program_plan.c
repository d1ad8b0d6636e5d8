#include "harness/explore/program_plan.h"

#include <inttypes.h>

#include "harness/explore/planner.h"

/* A program that faults have made this much slower is taken to hang. */
#define LEAST_PATIENCE_US (60 * SECOND)
enum {
    PATIENCE_FACTOR = 10,
    LONGEST_FAULT_MS = 5000,
    LONGEST_GAP_MS = 10000,
};

/* `longest_ms` is how long it may last. */
typedef void program_fault(struct planner *planner, int64_t longest_ms);

static void last(struct planner *planner, int64_t longest_ms)
{
    planner_sleep(planner, MAX(longest_ms / 8, 1), longest_ms);
}

static void change_link(struct planner *planner, struct link_change change)
{
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = change});
}

static void lose_reply(struct planner *planner, int64_t longest_ms)
{
    (void)longest_ms;
    change_link(planner, (struct link_change){planner->situation.primary, PARTY_CLIENTS,
                                              .lose_reply = GIVEN(1)});
}

static void reset_clients(struct planner *planner, int64_t longest_ms)
{
    (void)longest_ms;
    change_link(planner,
                (struct link_change){PARTY_CLIENTS, planner->situation.primary, .reset = true});
}

static void delay_replies(struct planner *planner, int64_t longest_ms)
{
    int64_t delay_us = planner_size(planner, 1, longest_ms) * MILLISECOND;
    change_link(planner, (struct link_change){planner->situation.primary, PARTY_CLIENTS,
                                              .delay_us = GIVEN(delay_us)});
    last(planner, longest_ms);
    planner_heal_links(planner);
}

static void part_clients(struct planner *planner, int64_t longest_ms)
{
    planner_add(planner, (struct step){.kind = STEP_PARTITION,
                                       .nodes = NODE_BIT(planner->situation.primary),
                                       .has_clients = true});
    last(planner, longest_ms);
    planner_heal_links(planner);
}

static void freeze_primary(struct planner *planner, int64_t longest_ms)
{
    planner_act(planner, STEP_PAUSE, planner->situation.primary);
    last(planner, longest_ms);
    planner_revive_nodes(planner);
}

static void step_primary_clock(struct planner *planner, int64_t longest_ms)
{
    struct step step = {.kind = STEP_CLOCK, .node = planner->situation.primary};
    step.clock.offset_us = GIVEN(planner_size(planner, 100, 6400) * MILLISECOND);
    planner_add(planner, step);
    last(planner, longest_ms);
    step.clock.offset_us = GIVEN(0);
    planner_add(planner, step);
}

static void replace_primary(struct planner *planner, bool is_planned)
{
    uint32_t others = situation_nodes_in(&planner->situation, CONDITION_RUNNING) &
                      ~NODE_BIT(planner->situation.primary);
    planner_add(planner, (struct step){.kind = STEP_FAILOVER,
                                       .nodes = NODE_BIT(planner_pick(planner, others)),
                                       .is_planned = is_planned});
    planner_converge(planner);
}

static void hand_over(struct planner *planner, int64_t longest_ms)
{
    (void)longest_ms;
    replace_primary(planner, true);
}

/* The replicas lag first, or they would seldom lack anything. */
static void lose_primary(struct planner *planner, int64_t longest_ms)
{
    planner_add(planner, (struct step){.kind = STEP_PARTITION,
                                       .nodes = NODE_BIT(planner->situation.primary)});
    last(planner, longest_ms);
    replace_primary(planner, false);
}

static void draw_faults(struct planner *planner, int64_t duration_us)
{
    /* The two that do most harm have more places. */
    static program_fault *const kinds[] = {
        lose_reply,   lose_reply,     lose_reply,         lose_primary,
        lose_primary, lose_primary,   reset_clients,      delay_replies,
        part_clients, freeze_primary, step_primary_clock, hand_over,
    };
    int64_t quarter_ms = duration_us / MILLISECOND / 4;
    while (planner->elapsed_us < duration_us * 3 / 4) {
        last(planner, MIN(quarter_ms, LONGEST_GAP_MS));
        kinds[random_below(&planner->random, COUNT_OF(kinds))](planner,
                                                               MIN(quarter_ms, LONGEST_FAULT_MS));
    }
}

struct scenario program_plan_draw(int64_t seed, const struct program *program)
{
    struct scenario plan = {.seed = GIVEN(seed)};
    char *name = text_format("seed-%" PRId64, seed);
    plan.name = scenario_keep(&plan, slice_of(name));
    free(name);
    /* Or each node that returns would wait five seconds for its data. */
    scenario_set(&plan, &plan.config, "repl-diskless-sync-delay", "0");
    ARRAY_PUSH(&plan.nodes, (struct scenario_node){.name = "a"});
    ARRAY_PUSH(&plan.nodes, (struct scenario_node){.name = "b", .replicaof = GIVEN(0)});
    ARRAY_PUSH(&plan.nodes, (struct scenario_node){.name = "c", .replicaof = GIVEN(0)});
    struct planner planner = {.plan = &plan,
                              .situation = situation_at_start(&plan),
                              .random = random_stream((uint64_t)seed, "program plan")};
    struct step run = {.kind = STEP_EXEC, .text = program->command, .is_background = true};
    if (program->duration_us > 0) {
        run.within_us = MAX(PATIENCE_FACTOR * program->duration_us, LEAST_PATIENCE_US);
    }
    planner_add(&planner, run);
    draw_faults(&planner, program->duration_us);
    return plan;
}
