/* The clock step. */
#include "harness/history/describe.h"
#include "harness/run/steps/steps.h"
#include "harness/scenario/units.h"
#include "harness/wire/reply.h"

#define CONFIRM_WITHIN_US (5 * SECOND)
#define TOLERANCE_US (2 * MILLISECOND)
#define PROBE_STEP_US (500 * MILLISECOND)
#define PROBE_WITHIN_US (300 * MILLISECOND)

int64_t run_clock_offset(const struct run *run, size_t node, int64_t time_us)
{
    const struct run_node *state = node == PARTY_CLIENTS ? &run->application : &run->nodes[node];
    int64_t elapsed_us = time_us - state->skewed_at_us;
    int64_t drift_ppm = state->skew.drift_ppm;
    /* In two parts, as the plain product overflows within days. */
    return state->skew.offset_us + elapsed_us / MILLION * drift_ppm +
           elapsed_us % MILLION * drift_ppm / MILLION;
}

size_t run_set_clock(struct run *run, size_t node, struct clock_change change)
{
    struct run_node *state = node == PARTY_CLIENTS ? &run->application : &run->nodes[node];
    int64_t now_us = stage_time_us(&run->stage);
    state->skew = (struct clock_skew){
        change.offset_us.given ? change.offset_us.value : run_clock_offset(run, node, now_us),
        change.drift_ppm.given ? change.drift_ppm.value : state->skew.drift_ppm,
    };
    state->skewed_at_us = now_us;
    if (node != PARTY_CLIENTS) {
        run->stage.cluster->ops->set_clock(run->stage.cluster, node, state->skew);
    }
    struct history_event event = {
        .kind = EVENT_CLOCK,
        .node = node == PARTY_CLIENTS ? NODE_CLIENTS : (int)node,
        .start = run->is_ready ? now_us : 0,
        .end = TIME_NEVER,
        .offset_us = state->skew.offset_us,
        .drift_ppm = state->skew.drift_ppm,
    };
    return history_add_event(run->stage.history, &event);
}

void clock_skew_describe(struct buffer *out, struct clock_skew skew)
{
    if (skew.offset_us == 0) {
        buffer_append_text(out, "true");
    } else {
        describe_duration(out, skew.offset_us);
        buffer_append_text(out, skew.offset_us > 0 ? " fast" : " slow");
    }
    if (skew.drift_ppm != 0) {
        buffer_append_text(out, skew.drift_ppm > 0 ? ", gaining " : ", losing ");
        unit_append(&unit_percent, out, llabs(skew.drift_ppm));
    }
}

/* What the node's clock should read now. */
static int64_t expected_time(const struct task *task)
{
    return host_wall_micros(task->run->stage.host) +
           run_clock_offset(task->run, task->step.node, task_now_us(task));
}

struct clock_check {
    int64_t earliest_us;
    task_action *then;
};

static void refuse_fixed_clock(struct task *task)
{
    task_fail(task, "%s's clock did not move; only a dynamically linked server's can be set",
              task_name_of(task, task->step.node));
}

static void ask_time(struct task *task);

static void on_time(struct task *task, const struct resp_value *reply)
{
    const struct clock_check *check = task->state;
    int64_t drift_ppm = task->run->nodes[task->step.node].skew.drift_ppm;
    int64_t tolerance_us = TOLERANCE_US + TOLERANCE_US * MAX(drift_ppm, 0) / MILLION;
    int64_t time_us;
    /* A node that cannot tell the time now, being busy or out of sync, gets the benefit. */
    if (!reply_read_time(reply, &time_us) || (time_us >= check->earliest_us - tolerance_us &&
                                              time_us <= expected_time(task) + tolerance_us)) {
        check->then(task);
    } else if (!task_retry(task, ask_time)) {
        refuse_fixed_clock(task);
    }
}

static void ask_time(struct task *task)
{
    struct clock_check *check = task->state;
    check->earliest_us = expected_time(task);
    task_try(task, task_connection(task, task->step.node), COMMAND(SLICE("TIME")), on_time);
}

void task_confirm_clock(struct task *task, task_action *then)
{
    const struct run_node *node = &task->run->nodes[task->step.node];
    if (node->ignores_clock && node->skew.drift_ppm != 0) {
        refuse_fixed_clock(task);
        return;
    }
    struct clock_check *check = NEW(struct clock_check);
    check->then = then;
    free(task->state);
    task->state = check;
    task_allow(task, CONFIRM_WITHIN_US);
    ask_time(task);
}

bool run_may_drift(const struct run *run, size_t node)
{
    ARRAY_EACH(step, &run->stage.scenario->steps) {
        if (step->kind == STEP_EXEC || (step->kind == STEP_CLOCK && step->clock.drift_ppm.given)) {
            return true;
        }
    }
    return run->request.stays_up || run->nodes[node].skew.drift_ppm != 0;
}

static void shift_unrecorded(struct task *task, int64_t shift_us)
{
    struct run *run = task->run;
    size_t node = task->step.node;
    struct clock_skew skew = {run_clock_offset(run, node, task_now_us(task)) + shift_us,
                              run->nodes[node].skew.drift_ppm};
    run->stage.cluster->ops->set_clock(run->stage.cluster, node, skew);
}

static void on_probed(struct task *task, const struct resp_value *reply);

static void ask_probe(struct task *task)
{
    task_try(task, task_connection(task, task->step.node), COMMAND(SLICE("TIME")), on_probed);
}

static void on_probed(struct task *task, const struct resp_value *reply)
{
    int64_t time_us;
    bool is_unmoved =
        reply_read_time(reply, &time_us) && time_us > expected_time(task) - PROBE_STEP_US / 2;
    if (!is_unmoved || !task_retry(task, ask_probe)) {
        task->run->nodes[task->step.node].ignores_clock = is_unmoved;
        shift_unrecorded(task, 0);
        task_confirm_clock(task, task_succeed);
    }
}

/* A drift takes too long to show. So the clock is set back for a moment, before any client comes,
 * to see whether the server follows. */
void probe_clock(struct task *task)
{
    shift_unrecorded(task, -PROBE_STEP_US);
    task_allow(task, PROBE_WITHIN_US);
    ask_probe(task);
}

static void finish(struct task *task)
{
    run_end_event(task->run, task->event);
    buffer_printf(&task->result, "%s's clock is ", task_name_of(task, task->step.node));
    clock_skew_describe(&task->result, task->run->nodes[task->step.node].skew);
    task_succeed(task);
}

static void set_one_clock(struct task *task)
{
    size_t node = task->step.node;
    task->event = run_set_clock(task->run, node, task->step.clock);
    if (task->run->stage.nodes[node].state == NODE_RUNNING) {
        task_confirm_clock(task, finish);
    } else {
        finish(task);
    }
}

/* Appends its new setting to the task's result, and any programs that do not follow it. */
static void set_application_clock(struct task *task)
{
    struct run *run = task->run;
    struct application *application = run->request.application;
    struct buffer unmoved = {0};
    size_t event = run_set_clock(run, PARTY_CLIENTS, task->step.clock);
    if (application != NULL) {
        application->set_clock(application, run->application.skew, &unmoved);
    }
    run_end_event(run, event);
    clock_skew_describe(&task->result, run->application.skew);
    if (unmoved.length > 0) {
        buffer_printf(&task->result, ", but cannot be moved for %s", buffer_text(&unmoved));
    }
    buffer_free(&unmoved);
}

/* Each node has its turn as the step's own, as that is the one whose clock is confirmed. */
static void confirm_next(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    size_t count = stage->scenario->nodes.count;
    size_t *node = &task->step.node;
    *node = *node == PARTY_ALL ? 0 : *node + 1;
    while (*node < count && stage->nodes[*node].state != NODE_RUNNING) {
        ++*node;
    }
    if (*node < count) {
        task_confirm_clock(task, confirm_next);
        return;
    }
    *node = PARTY_ALL;
    for (size_t i = 0; i < count; i++) {
        run_end_event(task->run, task->event + i);
    }
    task_succeed(task);
}

static void set_every_clock(struct task *task)
{
    struct run *run = task->run;
    task->event = run->stage.history->events.count;
    for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
        run_set_clock(run, node, task->step.clock);
    }
    buffer_append_text(&task->result, "every clock is ");
    set_application_clock(task);
    if (run->request.application != NULL && !run->request.application->has_programs) {
        buffer_append_text(&task->result, "; a program has its own moved only if lapse runs it");
    }
    confirm_next(task);
}

void step_clock(struct task *task)
{
    struct application *application = task->run->request.application;
    if (task->step.node == PARTY_ALL) {
        set_every_clock(task);
    } else if (task->step.node != PARTY_CLIENTS) {
        set_one_clock(task);
    } else if (application == NULL || !application->has_programs) {
        task_fail(task, "lapse runs no program here: it can move the clock only of one that 'exec' "
                        "or 'lapse up -- COMMAND' starts");
    } else {
        buffer_append_text(&task->result, "the application's clock is ");
        set_application_clock(task);
        task_succeed(task);
    }
}
