/* The steps that ask a node something: send and info. */
#include <math.h>

#include "base/number.h"
#include "harness/history/describe.h"
#include "harness/run/steps/client.h"
#include "harness/run/steps/expect.h"
#include "harness/run/steps/steps.h"

/* A whole number becomes a range of one, so that no text has to be kept. */
static struct expectation scaled(const struct run *run, struct expectation expectation)
{
    int64_t count;
    if (expectation.kind == EXPECT_TEXT && parse_int64(expectation.text, &count)) {
        double exact = (double)run_scale(run, count);
        return (struct expectation){.kind = EXPECT_RANGE, .min = exact, .max = exact};
    }
    double factor = (double)run->request.scale_ppm / (double)MILLION;
    expectation.min = floor(expectation.min * factor);
    expectation.max = ceil(expectation.max * factor);
    return expectation;
}

static void append_expected(struct buffer *out, const struct expectation *expectation)
{
    if (expectation->kind == EXPECT_NOTHING) {
        buffer_append_text(out, "no error (to allow one, add expect: {error: ...})");
    } else {
        expectation_append(out, expectation);
    }
}

static void fail_expectation(struct task *task, const struct expectation *expectation,
                             const struct resp_value *reply)
{
    buffer_append_text(&task->details, "\n  expected: ");
    append_expected(&task->details, expectation);
    if (task->step.within_us > 0 && task->step.kind != STEP_EXEC) {
        buffer_append_text(&task->details, " within ");
        describe_duration(&task->details, task->step.within_us);
    }
    buffer_printf(&task->details, "\n  got:      %s", buffer_text(&task->result));
    if (reply != NULL && !slice_is(buffer_slice(&task->result), SECRET_MASK)) {
        expectation_describe_difference(&task->details, expectation, reply);
    }
    task->missed_expectation = true;
    task_give_up(task);
}

static void conclude(struct task *task, const struct resp_value *reply, task_action *again)
{
    const struct step *step = &task->step;
    struct expectation expectation =
        step->is_scaled ? scaled(task->run, step->expect) : step->expect;
    if (reply != NULL && expectation_holds(&expectation, reply)) {
        task_succeed(task);
    } else if (again == NULL || !task_retry(task, again)) {
        fail_expectation(task, &expectation, reply);
    }
}

void task_conclude(struct task *task, const struct resp_value *reply, task_action *again)
{
    buffer_clear(&task->result);
    if (reply != NULL) {
        describe_reply(&task->result, reply);
    } else {
        buffer_printf(&task->result, "no reply: %s", task->last_error.message);
    }
    conclude(task, reply, again);
}

static void send_command(struct task *task);

static void on_reply(struct task *task, const struct resp_value *reply)
{
    const struct command_line *command = &task->step.command;
    if (reply != NULL && reply->type == RESP_STATUS) {
        run_follow_password(task->run, task->step.node, *command);
    }
    if (reply != NULL && reply->type != RESP_ERROR &&
        secret_is_reply(command->args, command->count)) {
        buffer_clear(&task->result);
        buffer_append_text(&task->result, SECRET_MASK);
        conclude(task, reply, send_command);
        return;
    }
    task_conclude(task, reply, send_command);
}

static void send_command(struct task *task)
{
    task_try(task, script_client_of(task->run, &task->step)->connection, task->step.command,
             on_reply);
}

/* A node that shuts down says nothing, so any reply is a refusal. */
static void on_shutdown_reply(struct task *task, const struct resp_value *reply)
{
    if (reply == NULL) {
        await_exit(task);
        return;
    }
    run_cancel_exit(task->run, task->step.node);
    task_conclude(task, reply, NULL);
}

void step_send(struct task *task)
{
    struct step *step = &task->step;
    task_allow(task, step->within_us);
    if (step->waits.given && step->waits.value == 0) {
        send_ahead(task);
    } else if (step_shuts_down(step)) {
        run_expect_exit(task->run, step->node, EVENT_STOP);
        task_try(task, script_client_of(task->run, step)->connection, step->command,
                 on_shutdown_reply);
    } else {
        send_command(task);
    }
}

static void ask_info(struct task *task);

static void on_info(struct task *task, const struct resp_value *reply)
{
    if (reply == NULL || reply->type == RESP_ERROR) {
        task_conclude(task, reply, ask_info);
        return;
    }
    struct node_info *info = &task->infos[task->step.node];
    node_info_read(info, reply, task_now_us(task));
    run_observe(task->run, info);

    struct resp_value field = {.type = RESP_STATUS};
    struct error error;
    if (info_find(info->server, reply->text, task->step.text, &field.text, &error)) {
        task_conclude(task, &field, ask_info);
        return;
    }
    /* Only an expectation of null accepts a missing field, lest a typo pass. */
    bool may_be_missing = task->step.expect.kind == EXPECT_NULL;
    buffer_clear(&task->result);
    buffer_append_text(&task->result, may_be_missing ? "nil" : error.message);
    conclude(task, may_be_missing ? &(struct resp_value){.type = RESP_NULL} : NULL, ask_info);
}

static void ask_info(struct task *task)
{
    size_t node = task->step.node;
    task->infos[node] = task_info_asked(task, node);
    struct command_line command = COMMAND(SLICE("INFO"), SLICE("everything"));
    command.count -= server_lacks_command(task->infos[node].server, command);
    task_try(task, task_connection(task, node), command, on_info);
}

void step_info(struct task *task)
{
    task_allow(task, task->step.within_us);
    ask_info(task);
}
