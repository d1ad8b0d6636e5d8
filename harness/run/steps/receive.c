/* The steps of a client that does not wait: a send with `wait: false`, and receive. */
#include "harness/run/steps/client.h"
#include "harness/run/steps/steps.h"

#define DEFAULT_WITHIN_US (10 * SECOND)
/* The command may well keep the server from answering, as a long script does. */
#define ROUND_TRIP_US (100 * MILLISECOND)

static void on_round_trip(struct task *task, const struct resp_value *reply)
{
    (void)reply;
    buffer_append_text(&task->result, "sent");
    task_succeed(task);
}

/* A server serves its connections in any order, and the next step must not overtake the command.
 * Once it has answered a new connection, it has read what was waiting on the older one. */
static void await_departure(struct task *task)
{
    if (connection_is_flushed(script_client_of(task->run, &task->step)->connection)) {
        struct connection *connection = task_connection(task, task->step.node);
        connection_set_timeout(connection, ROUND_TRIP_US);
        task_try(task, connection, COMMAND(SLICE("PING")), on_round_trip);
    } else if (!task_retry(task, await_departure)) {
        task_fail(task, "%s does not read the command", task_name_of(task, task->step.node));
    }
}

void send_ahead(struct task *task)
{
    script_client_send_ahead(script_client_of(task->run, &task->step), task->step.command);
    task_allow(task, DEFAULT_WITHIN_US);
    await_departure(task);
}

static void look(struct task *task)
{
    struct inbox *inbox = &script_client_of(task->run, &task->step)->inbox;
    if (!inbox_is_empty(inbox)) {
        task_conclude(task, inbox_take(inbox, &task->last_error), NULL);
    } else if (!task_retry(task, look)) {
        error_format(&task->last_error, 0, "nothing came");
        task_conclude(task, NULL, NULL);
    }
}

void step_receive(struct task *task)
{
    task_allow(task, task->step.within_us > 0 ? task->step.within_us : DEFAULT_WITHIN_US);
    look(task);
}
