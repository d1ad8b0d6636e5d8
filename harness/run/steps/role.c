/* The steps that change roles, and roles that change without a step. */
#include "base/number.h"
#include "harness/run/steps/steps.h"

void run_describe_role(struct buffer *out, const struct run *run, size_t node)
{
    size_t upstream = run->stage.nodes[node].upstream;
    buffer_append_text(out, stage_node_name(&run->stage, node));
    if (upstream == NODE_NONE) {
        buffer_append_text(out, " is a primary");
    } else {
        buffer_printf(out, " follows %s", stage_node_name(&run->stage, upstream));
    }
}

/* The change took place between `since_us` and now. */
static void set_role(struct run *run, size_t node, size_t upstream, int64_t since_us)
{
    run_record(run, upstream == NODE_NONE ? EVENT_PROMOTE : EVENT_FOLLOW, node, upstream, since_us);
    run->stage.nodes[node].upstream = upstream;
    run->nodes[node].role_known_at_us = stage_time_us(&run->stage);
    if (upstream == NODE_NONE) {
        run->stage.primary = node;
        gateway_follow_primary(run->gateway);
    }
}

static void hear_alarm(struct run *run, const struct node_info *info)
{
    size_t node = (size_t)info->sample.node;
    struct run_node *state = &run->nodes[node];
    /* A primary counts the errors that it sends to a replica there too. */
    if (info->stream_errors > state->stream_errors && info->sample.is_replica) {
        size_t event = run_begin_event(run, EVENT_DIVERGED, node, NODE_NONE,
                                       SLICE("a command from its primary failed there"));
        run->stage.history->events.items[event].start = state->seen_alive_us;
        run_end_event(run, event);
    }
    state->stream_errors = info->stream_errors;
}

void run_observe(struct run *run, const struct node_info *info)
{
    size_t node = (size_t)info->sample.node;
    struct run_node *state = &run->nodes[node];
    if (!info->is_known || info->sample.start < state->role_known_at_us) {
        return;
    }
    hear_alarm(run, info);
    state->has_offsets = info->sample.offset >= 0;
    state->seen_alive_us = MAX(state->seen_alive_us, info->sample.start);
    memcpy(state->replication_id, info->sample.id, sizeof state->replication_id);
    size_t upstream =
        info->sample.is_replica ? proxy_destination(run->proxy, &info->upstream) : NODE_NONE;
    bool follows_a_stranger = info->sample.is_replica && upstream == NODE_NONE;
    if (upstream == run->stage.nodes[node].upstream || follows_a_stranger) {
        state->role_known_at_us = info->sample.start;
        return;
    }
    set_role(run, node, upstream, state->role_known_at_us);

    struct buffer text = {0};
    run_describe_role(&text, run, node);
    run_note(run, CUE_FAULT, "%s now", buffer_text(&text));
    buffer_free(&text);
}

static void on_role_changed(struct task *task, const struct resp_value *reply)
{
    struct run *run = task->run;
    size_t node = task->step.node;
    if (!task_accept(task, "REPLICAOF", reply)) {
        run->nodes[node].role_known_at_us = task->started_us;
        return;
    }
    size_t upstream = task->step.kind == STEP_FOLLOW ? task->step.upstream : NODE_NONE;
    set_role(run, node, upstream, task->started_us);
    run_describe_role(&task->result, run, node);
    task_succeed(task);
}

static void send_replicaof(struct task *task, struct slice host, struct slice port)
{
    size_t node = task->step.node;
    task->run->nodes[node].role_known_at_us = TIME_NEVER;
    task_try(task, task_connection(task, node), COMMAND(SLICE("REPLICAOF"), host, port),
             on_role_changed);
}

void step_promote(struct task *task)
{
    send_replicaof(task, SLICE("NO"), SLICE("ONE"));
}

void step_follow(struct task *task)
{
    struct address address;
    struct error error;
    if (!proxy_address(task->run->proxy, task->step.node, task->step.upstream, &address, &error)) {
        task_fail(task, "%s", error.message);
        return;
    }
    char port[NUMBER_TEXT_SIZE];
    send_replicaof(task, slice_of(address.host), format_int64(port, address.port));
}
