/*
 * The failover step: replaces a primary with one of its replicas, and points the other nodes at
 * that one. It is made of the steps that an operator would take.
 */
#include "base/number.h"
#include "harness/run/steps/client.h"
#include "harness/run/steps/steps.h"

/* The primary gives up by itself if its replica has not caught up after the first. */
#define CATCH_UP_WITHIN_MS "10000"
#define FORCE_AFTER_MS "100"
#define HAND_OVER_WITHIN_US (20 * SECOND)

struct succession {
    size_t old;
    size_t heir;
    size_t next; /* the node to repoint */
};

static bool is_candidate(const struct task *task, size_t node)
{
    const struct stage *stage = &task->run->stage;
    const struct succession *succession = task->state;
    size_t upstream = stage->nodes[node].upstream;
    return (task->step.nodes == 0 || (task->step.nodes & NODE_BIT(node))) &&
           stage->nodes[node].state == NODE_RUNNING && upstream != NODE_NONE &&
           (task->step.is_planned ? upstream : stage_root_of(stage, node)) == succession->old;
}

/* An offset in another history says nothing of how much of this one a replica has. */
static int64_t progress_of(const struct task *task, size_t node)
{
    const struct succession *succession = task->state;
    const struct history_sample *sample = &task->infos[node].sample;
    const char *id = task->run->nodes[succession->old].replication_id;
    return strcmp(sample->id, id) == 0 ? sample->offset : -1;
}

/* Fails the task if there is none. */
static bool choose_heir(struct task *task)
{
    struct succession *succession = task->state;
    succession->heir = NODE_NONE;
    for (size_t node = 0; node < task->run->stage.scenario->nodes.count; node++) {
        if (is_candidate(task, node) &&
            (succession->heir == NODE_NONE ||
             progress_of(task, node) > progress_of(task, succession->heir))) {
            succession->heir = node;
        }
    }
    if (succession->heir == NODE_NONE) {
        task_fail(task, "no node can take over: it must be a running replica%s",
                  task->step.is_planned ? " that follows the primary directly" : "");
    }
    return succession->heir != NODE_NONE;
}

/* A node that is down starts as the heir's replica. One that is frozen cannot be told, and goes on
 * following the old primary. */
static void repoint_next(struct task *task)
{
    struct stage *stage = &task->run->stage;
    struct succession *succession = task->state;
    while (succession->next < stage->scenario->nodes.count) {
        size_t node = succession->next++;
        struct stage_node *state = &stage->nodes[node];
        bool is_orphan = state->upstream == succession->old;
        if (state->state == NODE_DOWN && (is_orphan || node == succession->old)) {
            state->upstream = succession->heir;
        } else if (state->state == NODE_RUNNING && is_orphan) {
            struct step follow = {.kind = STEP_FOLLOW, .node = node, .upstream = succession->heir};
            task_take_step(task, &follow, repoint_next);
            return;
        }
    }
    buffer_printf(&task->result, "%s took over from %s", task_name_of(task, succession->heir),
                  task_name_of(task, succession->old));
    task_succeed(task);
}

static void promote_heir(struct task *task)
{
    const struct succession *succession = task->state;
    if (choose_heir(task)) {
        task_take_step(task, &(struct step){.kind = STEP_PROMOTE, .node = succession->heir},
                       repoint_next);
    }
}

static void compare_survivors(struct task *task)
{
    task_survey(task, promote_heir);
}

static void on_aborted(struct task *task, const struct resp_value *reply)
{
    (void)reply;
    const struct succession *succession = task->state;
    task_fail(task, "%s did not answer the handover, so it was called off",
              task_name_of(task, succession->heir));
}

static struct connection *operator_connection(struct task *task)
{
    const struct succession *succession = task->state;
    struct step step = {.node = succession->old, .client = "operator"};
    return script_client_of(task->run, &step)->connection;
}

static void watch_handover(struct task *task);

/* The survey has recorded any change of roles. */
static void check_handover(struct task *task)
{
    const struct succession *succession = task->state;
    const struct node_info *old = &task->infos[succession->old];
    bool has_taken_over = task->run->stage.nodes[succession->heir].upstream == NODE_NONE;
    if (old->is_known && !old->is_failing_over && !old->sample.is_replica) {
        task_fail(task, "%s did not catch up, so %s is still the primary",
                  task_name_of(task, succession->heir), task_name_of(task, succession->old));
    } else if (old->is_known && !old->is_failing_over && has_taken_over) {
        repoint_next(task);
    } else if (!task_retry(task, watch_handover)) {
        task_try(task, operator_connection(task), COMMAND(SLICE("FAILOVER"), SLICE("ABORT")),
                 on_aborted);
    }
}

static void watch_handover(struct task *task)
{
    task_survey(task, check_handover);
}

static void on_handover_begun(struct task *task, const struct resp_value *reply)
{
    if (task_accept(task, "FAILOVER", reply)) {
        task_allow(task, HAND_OVER_WITHIN_US);
        watch_handover(task);
    }
}

/* On a recorded connection, so that the checks can hold the server to what FAILOVER promises. */
static void hand_over(struct task *task)
{
    const struct succession *succession = task->state;
    struct address heir;
    struct error error;
    char port[NUMBER_TEXT_SIZE];
    if (task->run->stage.nodes[succession->old].state != NODE_RUNNING) {
        task_fail(task, "%s cannot hand over, as it is not running",
                  task_name_of(task, succession->old));
    } else if (!proxy_address(task->run->proxy, NODE_NONE, succession->heir, &heir, &error)) {
        task_fail(task, "%s", error.message);
    } else {
        bool is_forced = task->step.is_forced;
        struct command_line command =
            COMMAND(SLICE("FAILOVER"), SLICE("TO"), slice_of(heir.host),
                    format_int64(port, heir.port), SLICE("TIMEOUT"),
                    slice_of(is_forced ? FORCE_AFTER_MS : CATCH_UP_WITHIN_MS), SLICE("FORCE"));
        command.count -= !is_forced;
        task_try(task, operator_connection(task), command, on_handover_begun);
    }
}

static void begin(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    struct succession *succession = task->state = NEW(struct succession);
    uint32_t named = task->step.nodes;
    succession->old =
        stage_root_of(stage, named != 0 ? (size_t)__builtin_ctz(named) : stage->primary);
    if (succession->old == NODE_NONE) {
        task_fail(task, "there is no primary to replace: the nodes follow each other in a circle");
    } else if (!choose_heir(task)) {
        return;
    } else if (scenario_has_elections(stage->scenario)) {
        task_hold_election(task, succession->old, succession->heir);
    } else if (task->step.is_planned) {
        hand_over(task);
    } else if (stage->nodes[succession->old].state == NODE_DOWN) {
        promote_heir(task);
    } else {
        task_take_step(task, &(struct step){.kind = STEP_KILL, .node = succession->old},
                       compare_survivors);
    }
}

void step_failover(struct task *task)
{
    task_survey(task, begin);
}
