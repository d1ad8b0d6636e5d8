/* The failover step where servers vote: it ends the primary, or asks it to yield, and waits. */
#include "harness/run/steps/client.h"
#include "harness/run/steps/steps.h"

/* Enough for Redis's own defaults, and for Sentinels to leave TILT. */
#define ELECTION_WITHIN_US (120 * SECOND)
/* A Cluster gives a manual failover up after five seconds. */
#define REQUEST_WITHIN_US (15 * SECOND)

/* With fewer, those that are left are no majority. */
enum {
    LEAST_SHARDS_TO_ELECT = 3
};

struct succession_by_vote {
    size_t old;
    size_t heir;
    uint32_t candidates;
};

static void watch(struct task *task);

static void check(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    const struct succession_by_vote *succession = task->state;
    const struct stage_node *old = &stage->nodes[succession->old];
    size_t elected = NODE_NONE;
    bool is_settled = old->state != NODE_RUNNING || old->upstream != NODE_NONE;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        const struct stage_node *state = &stage->nodes[node];
        is_settled &= state->state != NODE_RUNNING || state->upstream != succession->old;
        elected = (succession->candidates & NODE_BIT(node)) && state->upstream == NODE_NONE
                      ? node
                      : elected;
    }
    if (elected != NODE_NONE && (is_settled || task_now_us(task) >= task->deadline_us)) {
        buffer_printf(&task->result, "%s took over from %s", task_name_of(task, elected),
                      task_name_of(task, succession->old));
        task->started_us = task_now_us(task);
        task_succeed(task);
    } else if (!task_retry(task, watch)) {
        task_fail(task,
                  "no replica was elected in place of %s; most of the %s must reach each other and "
                  "the replica",
                  task_name_of(task, succession->old),
                  scenario_is_cluster(stage->scenario) ? "primaries" : "Sentinels");
    }
}

static void watch(struct task *task)
{
    task_survey(task, check);
}

static void on_requested(struct task *task, const struct resp_value *reply)
{
    if (task_accept(task, "CLUSTER FAILOVER", reply)) {
        task_allow(task, REQUEST_WITHIN_US);
        watch(task);
    }
}

/* On a recorded connection, as the checks must know that the primary pauses its writes. */
static void request(struct task *task)
{
    const struct succession_by_vote *succession = task->state;
    bool has_majority = scenario_shard_count(task->run->stage.scenario) >= LEAST_SHARDS_TO_ELECT;
    struct command_line command = COMMAND(SLICE("CLUSTER"), SLICE("FAILOVER"),
                                          has_majority ? SLICE("FORCE") : SLICE("TAKEOVER"));
    command.count -= task->step.is_planned;
    struct step step = {.node = succession->heir, .client = "operator"};
    task_try(task, script_client_of(task->run, &step)->connection, command, on_requested);
}

static void follow_death(struct task *task)
{
    const struct scenario *scenario = task->run->stage.scenario;
    const struct succession_by_vote *succession = task->state;
    bool needs_request =
        task->step.nodes != 0 || scenario_shard_count(scenario) < LEAST_SHARDS_TO_ELECT;
    run_note(task->run, CUE_FAULT, "%s is down", task_name_of(task, succession->old));
    task_allow(task, ELECTION_WITHIN_US);
    (scenario_is_cluster(scenario) && needs_request ? request : watch)(task);
}

void task_hold_election(struct task *task, size_t old, size_t heir)
{
    const struct stage *stage = &task->run->stage;
    struct succession_by_vote *succession = NEW(struct succession_by_vote);
    *succession = (struct succession_by_vote){.old = old, .heir = heir};
    free(task->state);
    task->state = succession;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        if (stage->nodes[node].upstream == old && stage->nodes[node].state == NODE_RUNNING) {
            succession->candidates |= NODE_BIT(node);
        }
    }
    bool is_choosy = task->step.nodes != 0 && (succession->candidates & ~task->step.nodes) != 0;
    if (is_choosy && !scenario_is_cluster(stage->scenario)) {
        task_fail(
            task,
            "the Sentinels choose the replica; name none, and guide them with replica-priority");
    } else if (task->step.is_planned) {
        request(task);
    } else if (stage->nodes[old].state == NODE_DOWN) {
        follow_death(task);
    } else {
        task_take_step(task, &(struct step){.kind = STEP_KILL, .node = old}, follow_death);
    }
}
