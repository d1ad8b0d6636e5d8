#include "harness/run/task.h"

#include "harness/run/steps/steps.h"

#define REPLY_TIMEOUT_US (60 * SECOND)
#define SHORTEST_RETRY_US (2 * MILLISECOND)

enum {
    /* So a wait overshoots by at most this part of its length. */
    RETRY_FRACTION = 16,
    SYNC_RETRY_FRACTION = 6, /* as each of its tries asks every node */
};

static void on_timer(void *context)
{
    struct task *task = context;
    task->next(task);
}

struct task *task_new(struct run *run, const struct step *step, task_action *begin,
                      void (*on_done)(struct task *task))
{
    struct task *task = NEW(struct task);
    task->run = run;
    task->step = *step;
    task->started_us = stage_time_us(&run->stage);
    task->on_done = on_done;
    task->event = NO_EVENT;
    task->timer = timer_new(run->stage.host, on_timer, task);
    list_append(&run->tasks, &task->link);
    task_after(task, 0, begin);
    return task;
}

void task_free(struct task *task)
{
    list_remove(&task->run->tasks, &task->link);
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(task->connections[node]);
    }
    if (task->activity != NULL) {
        task->activity->free(task->activity);
    }
    (task->free_state != NULL ? task->free_state : free)(task->state);
    timer_free(task->timer);
    buffer_free(&task->result);
    buffer_free(&task->details);
    free(task);
}

void task_after(struct task *task, int64_t delay_us, task_action *then)
{
    task->next = then;
    timer_start(task->timer, delay_us);
}

void task_succeed(struct task *task)
{
    task_after(task, 0, task->on_done);
}

void task_give_up(struct task *task)
{
    task->has_failed = true;
    task_after(task, 0, task->on_done);
}

void task_fail(struct task *task, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(&task->result);
    buffer_vprintf(&task->result, format, arguments);
    va_end(arguments);
    task_give_up(task);
}

void task_allow(struct task *task, int64_t duration_us)
{
    task->deadline_us = task_now_us(task) + duration_us;
}

bool task_retry(struct task *task, task_action *then)
{
    int64_t now_us = task_now_us(task);
    if (now_us >= task->deadline_us) {
        return false;
    }
    int64_t fraction = task->step.kind == STEP_SYNC ? SYNC_RETRY_FRACTION : RETRY_FRACTION;
    int64_t delay_us = MAX((now_us - task->started_us) / fraction, SHORTEST_RETRY_US);
    task_after(task, MIN(delay_us, task->deadline_us - now_us), then);
    return true;
}

struct connection *task_connection(struct task *task, size_t node)
{
    if (task->connections[node] == NULL) {
        task->connections[node] =
            connection_new(&task->run->stage, node, UNRECORDED, REPLY_TIMEOUT_US);
    }
    return task->connections[node];
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct task *task = context;
    if (reply == NULL) {
        task->last_error = *error;
    }
    task->on_reply(task, reply);
}

void task_try(struct task *task, struct connection *connection, struct command_line command,
              task_reply_action *then)
{
    task->on_reply = then;
    connection_send(connection, command.args, command.count, on_reply, task);
}

void task_ignore_reply(struct task *task, const struct resp_value *reply)
{
    (void)reply;
    task_succeed(task);
}

bool task_accept(struct task *task, const char *command, const struct resp_value *reply)
{
    if (reply != NULL && reply->type != RESP_ERROR) {
        return true;
    }
    struct slice cause = reply != NULL ? reply->text : slice_of(task->last_error.message);
    task_fail(task, "%s failed: %.*s", command, SLICE_ARGS(cause));
    return false;
}

static void on_part_done(struct task *part)
{
    struct task *task = part->context;
    if (part->has_failed) {
        buffer_append(&task->details, buffer_slice(&part->details));
        task_fail(task, "%s", buffer_text(&part->result));
    } else {
        task_after(task, 0, task->next);
    }
    task_free(part);
}

void task_take_step(struct task *task, const struct step *step, task_action *then)
{
    task->next = then;
    task_new(task->run, step, step_begin, on_part_done)->context = task;
}

struct node_info task_info_asked(const struct task *task, size_t node)
{
    return node_info_asked(stage_server(&task->run->stage, node), node, task_now_us(task));
}

static void survey_next(struct task *task);

static void on_surveyed(struct task *task, const struct resp_value *reply)
{
    struct node_info *info = &task->infos[task->surveyed++];
    node_info_read(info, reply, task_now_us(task));
    if (task->surveys_only_links) {
        run_observe_role(task->run, info);
    } else {
        run_observe(task->run, info);
    }
    survey_next(task);
}

static void survey_next(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    for (; task->surveyed < stage->scenario->nodes.count; task->surveyed++) {
        size_t node = task->surveyed;
        task->infos[node] = task_info_asked(task, node);
        if (stage->nodes[node].state == NODE_RUNNING) {
            struct command_line command = COMMAND(SLICE("INFO"), SLICE("replication"));
            command.count -= !task->surveys_only_links ||
                             server_lacks_command(stage_server(stage, node), command);
            task_try(task, task_connection(task, node), command, on_surveyed);
            return;
        }
    }
    task_after(task, 0, task->next);
}

static void begin_survey(struct task *task, bool only_links, task_action *then)
{
    task->next = then;
    task->surveyed = 0;
    task->surveys_only_links = only_links;
    survey_next(task);
}

void task_survey(struct task *task, task_action *then)
{
    begin_survey(task, false, then);
}

/* Only in a simulation do these take a good part of the time. */
void task_survey_links(struct task *task, task_action *then)
{
    begin_survey(task, task->run->stage.cluster->is_simulated, then);
}
