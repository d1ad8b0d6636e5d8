/* The steps that change roles, and roles that change without a step. */
#include "base/number.h"
#include "harness/run/steps/steps.h"

/* A node that is busy takes no new role, and should not hold a fault up. */
#define BUSY_AFTER_US (500 * MILLISECOND)

void run_describe_role(struct buffer *out, const struct run *run, size_t node)
{
    size_t upstream = run->stage.nodes[node].upstream;
    buffer_append_text(out, stage_node_name(&run->stage, node));
    if (scenario_is_sentinel(run->stage.scenario, node)) {
        buffer_append_text(out, " is a Sentinel");
    } else if (run->nodes[node].played_primary != NULL) {
        buffer_append_text(out, " follows the scenario");
    } else if (upstream == NODE_NONE) {
        buffer_append_text(out, " is a primary");
    } else {
        buffer_printf(out, " follows %s", stage_node_name(&run->stage, upstream));
    }
}

/* The change took place between `since_us` and now. */
static void set_role(struct run *run, size_t node, size_t upstream, int64_t since_us)
{
    struct stage *stage = &run->stage;
    run_record(run, upstream == NODE_NONE ? EVENT_PROMOTE : EVENT_FOLLOW, node, upstream, since_us);
    stage->nodes[node].upstream = upstream;
    run->nodes[node].role_known_at_us = stage_time_us(stage);
    /* An election that is undone leaves the old primary in its place, with no promotion. */
    bool is_undone = node == stage->primary && scenario_has_elections(stage->scenario);
    size_t root = stage_root_of(stage, node);
    stage->nodes[node].shard = stage->nodes[upstream != NODE_NONE ? upstream : node].shard;
    bool is_in_other_shard = stage->nodes[node].shard != stage->nodes[stage->primary].shard;
    if ((root == node && !is_in_other_shard) || (is_undone && root != NODE_NONE)) {
        stage->primary = root;
        gateway_follow_primary(run->gateway);
    }
}

/* Appends "s1, s2 and s3". */
static void append_members(struct buffer *out, const struct stage *stage, uint32_t members)
{
    for (; members != 0; members &= members - 1) {
        bool is_last = (members & (members - 1)) == 0;
        buffer_printf(out, "%s%s",
                      out->length == 0 ? ""
                      : is_last        ? " and "
                                       : ", ",
                      stage_node_name(stage, (size_t)__builtin_ctz(members)));
    }
}

/* Follows set_role, for a change that no step made. */
static void announce_role(struct run *run, size_t node)
{
    struct history *history = run->stage.history;
    struct buffer text = {0};
    if (run->stage.nodes[node].upstream == NODE_NONE) {
        append_members(&text, &run->stage, proxy_take_promoters(run->proxy, node));
    }
    if (text.length > 0) {
        ARRAY_LAST(&history->events)->by = arena_copy(&history->arena, buffer_slice(&text));
        run_note(run, CUE_FAULT, "%s promoted %s", buffer_text(&text),
                 stage_node_name(&run->stage, node));
    } else {
        run_describe_role(&text, run, node);
        run_note(run, CUE_FAULT, "%s now", buffer_text(&text));
    }
    buffer_free(&text);
}

static void hear_alarm(struct run *run, const struct node_info *info)
{
    size_t node = (size_t)info->sample.node;
    struct run_node *state = &run->nodes[node];
    /* A primary counts the errors that it sends to a replica there too. */
    if (info->stream_errors > state->stream_errors && info->sample.is_replica) {
        size_t event = run_begin_event(run, EVENT_DIVERGED, node, NODE_NONE,
                                       SLICE("a command from its primary failed there"));
        run->stage.history->events.items[event].start = state->errors_read_us;
        run_end_event(run, event);
    }
    state->stream_errors = info->stream_errors;
    state->errors_read_us = MAX(state->errors_read_us, info->sample.start);
}

static bool is_current(const struct run *run, const struct node_info *info)
{
    size_t node = (size_t)info->sample.node;
    return info->is_known && info->sample.start >= run->nodes[node].role_known_at_us &&
           !scenario_is_sentinel(run->stage.scenario, node);
}

bool run_observe_role(struct run *run, const struct node_info *info)
{
    size_t node = (size_t)info->sample.node;
    struct run_node *state = &run->nodes[node];
    if (!is_current(run, info)) {
        return false;
    }
    state->has_offsets = info->sample.offset >= 0;
    state->seen_alive_us = MAX(state->seen_alive_us, info->sample.start);
    memcpy(state->replication_id, info->sample.id, sizeof state->replication_id);
    size_t upstream =
        info->sample.is_replica ? proxy_destination(run->proxy, &info->upstream) : NODE_NONE;
    bool follows_a_stranger = info->sample.is_replica && upstream == NODE_NONE;
    if (upstream == run->stage.nodes[node].upstream || follows_a_stranger) {
        state->role_known_at_us = info->sample.start;
        return false;
    }
    set_role(run, node, upstream, state->role_known_at_us);
    /* The node may have changed again while its reply was on the way. */
    state->role_known_at_us = info->sample.start;
    announce_role(run, node);
    return true;
}

void run_observe(struct run *run, const struct node_info *info)
{
    if (is_current(run, info)) {
        hear_alarm(run, info);
        run_observe_role(run, info);
    }
}

static void on_role(struct task *task, const struct resp_value *reply)
{
    struct node_info *info = &task->infos[task->step.node];
    node_info_read(info, reply, task_now_us(task));
    run_observe(task->run, info);
    /* Another step may have ended the node meanwhile. */
    if (task->run->stage.nodes[task->step.node].state == NODE_RUNNING) {
        task->next(task);
    } else {
        step_begin(task);
    }
}

void task_observe_role(struct task *task, task_action *then)
{
    const struct stage *stage = &task->run->stage;
    size_t node = task->step.node;
    if (!scenario_has_elections(stage->scenario) || scenario_is_sentinel(stage->scenario, node) ||
        stage->nodes[node].state != NODE_RUNNING) {
        then(task);
        return;
    }
    task->next = then;
    task->infos[node] = task_info_asked(task, node);
    connection_set_timeout(task_connection(task, node), BUSY_AFTER_US);
    task_try(task, task_connection(task, node), COMMAND(SLICE("INFO")), on_role);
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
    run_drop_played_primary(run, node);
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
