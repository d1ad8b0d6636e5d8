/* The steps that play a node's replica or primary: tell, hear and hang_up. */
#include "harness/history/describe.h"
#include "harness/run/steps/client.h"
#include "harness/run/steps/expect.h"
#include "harness/run/steps/steps.h"

#define DEFAULT_WITHIN_US (10 * SECOND)

enum {
    MOST_SKIPPED_AT_ONCE = 1000 /* so that a busy stream does not hold up the run */
};

static struct stand_in **stand_in_of(struct task *task)
{
    return task->step.side == SIDE_PRIMARY ? &task->run->nodes[task->step.node].played_primary
                                           : &script_client_named(task->run, &task->step)->replica;
}

static void on_following(struct task *task, const struct resp_value *reply)
{
    if (task_accept(task, "REPLICAOF", reply)) {
        task->run->stage.nodes[task->step.node].upstream = NODE_NONE;
        task->launched(task);
    }
}

static void await_sign_in(struct task *task)
{
    if (stand_in_is_ready(*stand_in_of(task))) {
        task->launched(task);
    } else if (!task_retry(task, await_sign_in)) {
        task_fail(task, "%s does not answer AUTH", task_name_of(task, task->step.node));
    }
}

static void begin_playing(struct task *task)
{
    struct run *run = task->run;
    size_t node = task->step.node;
    struct error error;
    struct stand_in *made = task->step.side == SIDE_PRIMARY
                                ? stand_in_primary(&run->stage, &error)
                                : stand_in_replica(&run->stage, node, &error);
    if (made == NULL) {
        task_fail(task, "%s", error.message);
        return;
    }
    *stand_in_of(task) = made;
    run_record(run, EVENT_STAND_IN, node, NODE_NONE, task->started_us);
    if (task->step.side == SIDE_REPLICA) {
        await_sign_in(task);
        return;
    }
    struct address address = stand_in_address(made);
    char port[NUMBER_TEXT_SIZE];
    task_try(task, task_connection(task, node),
             COMMAND(SLICE("REPLICAOF"), slice_of(address.host), format_int64(port, address.port)),
             on_following);
}

static void with_stand_in(struct task *task, task_action *then)
{
    task_allow(task, task->step.within_us > 0 ? task->step.within_us : DEFAULT_WITHIN_US);
    task->launched = then;
    (*stand_in_of(task) != NULL ? then : begin_playing)(task);
}

static void flush(struct task *task)
{
    struct error error;
    enum io_status status = stand_in_flush(*stand_in_of(task), &error);
    if (status == IO_DONE) {
        task_succeed(task);
    } else if (status == IO_FAILED) {
        task_fail(task, "%s", error.message);
    } else if (!task_retry(task, flush)) {
        task_fail(task, "%s does not read it", task_name_of(task, task->step.node));
    }
}

static void tell(struct task *task)
{
    struct buffer bytes = {0};
    pieces_encode(&bytes, task->step.pieces, true);
    stand_in_queue(*stand_in_of(task), buffer_slice(&bytes));
    buffer_free(&bytes);
    flush(task);
}

void step_tell(struct task *task)
{
    with_stand_in(task, tell);
}

static void note_skipped(struct task *task, const struct resp_value *heard)
{
    struct buffer text = {0};
    describe_reply(&text, heard);
    error_format(&task->last_error, 0, "nothing came after %s", buffer_text(&text));
    buffer_free(&text);
}

static void listen(struct task *task)
{
    const struct step *step = &task->step;
    for (int skipped = 0; skipped < MOST_SKIPPED_AT_ONCE; skipped++) {
        const struct resp_value *heard = stand_in_hear(*stand_in_of(task));
        if (heard == NULL) {
            break;
        }
        if (!step->skips || expectation_holds(&step->expect, heard)) {
            task_conclude(task, heard, NULL);
            return;
        }
        note_skipped(task, heard);
    }
    if (!task_retry(task, listen)) {
        bool wants_silence = step->expect.kind == EXPECT_NULL;
        task_conclude(task, wants_silence ? &(struct resp_value){.type = RESP_NULL} : NULL, NULL);
    }
}

void step_hear(struct task *task)
{
    error_format(&task->last_error, 0, "nothing came");
    with_stand_in(task, listen);
}

static void hang_up(struct task *task)
{
    stand_in_hang_up(*stand_in_of(task));
    task_succeed(task);
}

void step_hang_up(struct task *task)
{
    with_stand_in(task, hang_up);
}

void run_drop_played_primary(struct run *run, size_t node)
{
    stand_in_free(run->nodes[node].played_primary);
    run->nodes[node].played_primary = NULL;
}
