/* What `lapse status` prints. */
#include <inttypes.h>

#include "harness/cli/text_table.h"
#include "harness/driver/cluster_nodes.h"
#include "harness/report/json.h"
#include "harness/run/steps/steps.h"
static void add_count(struct text_table *table, int64_t count)
{
    buffer_printf(text_table_cell(table), count < 0 ? "-" : "%" PRId64, count);
}

static void add_role(struct text_table *table, const struct task *task, size_t node)
{
    const struct stage_node *state = &task->run->stage.nodes[node];
    const struct node_info *info = &task->infos[node];
    struct buffer *cell = text_table_cell(table);
    if (!info->is_known) {
        buffer_append_text(cell, state->state == NODE_PAUSED ? "paused"
                                 : state->state == NODE_DOWN ? "down"
                                                             : "busy");
    } else if (!info->sample.is_replica) {
        buffer_append_text(cell, "primary");
    } else if (state->upstream == NODE_NONE) {
        buffer_append_text(cell, "replica");
    } else {
        bool is_stalled = links_are_stalled(task->run->links, node, state->upstream);
        buffer_printf(cell, "replica of %s%s", task_name_of(task, state->upstream),
                      is_stalled             ? " (stalled)"
                      : info->sample.link_up ? ""
                                             : " (link down)");
    }
}

/* In bytes, or -1 where the two offsets do not compare. */
static int64_t lag_of(const struct task *task, size_t node)
{
    size_t upstream = task->run->stage.nodes[node].upstream;
    const struct node_info *replica = &task->infos[node];
    if (upstream == NODE_NONE || !replica->is_known ||
        strcmp(task->infos[upstream].sample.id, replica->sample.id) != 0) {
        return -1;
    }
    return MAX(task->infos[upstream].sample.offset - replica->sample.offset, 0);
}

static void add_sentinel_role(struct text_table *table, enum node_state state)
{
    buffer_printf(text_table_cell(table), "Sentinel%s",
                  state == NODE_PAUSED ? " (paused)"
                  : state == NODE_DOWN ? " (down)"
                                       : "");
}

/* In a Cluster, the task's state is the first running node's reply to CLUSTER NODES. */
static void append_slots(struct buffer *out, const struct task *task, size_t node)
{
    struct cluster_node primary;
    if (cluster_nodes_find_primary(buffer_slice(task->state),
                                   slice_of(task->run->nodes[node].cluster_id), &primary)) {
        cluster_node_describe_slots(out, &primary);
    } else {
        buffer_append_text(out, "unknown");
    }
}

static void free_view(void *view)
{
    buffer_free(view);
    free(view);
}

static void on_view(struct task *task, const struct resp_value *reply)
{
    buffer_append(task->state, reply != NULL ? reply->text : SLICE(""));
    task_survey(task, task->next);
}

static void gather(struct task *task, task_action *then)
{
    const struct stage *stage = &task->run->stage;
    task->state = NEW(struct buffer);
    task->free_state = free_view;
    task->next = then;
    for (size_t node = 0;
         scenario_is_cluster(stage->scenario) && node < stage->scenario->nodes.count; node++) {
        if (stage->nodes[node].state == NODE_RUNNING) {
            task_try(task, task_connection(task, node), COMMAND(SLICE("CLUSTER"), SLICE("NODES")),
                     on_view);
            return;
        }
    }
    task_survey(task, then);
}

static void add_node(struct text_table *table, const struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct node_info *info = &task->infos[node];
    struct address address = stage_client_address(&run->stage, node);
    buffer_append_text(text_table_cell(table), task_name_of(task, node));
    buffer_printf(text_table_cell(table), "%s:%u", address.host, address.port);
    if (scenario_is_sentinel(run->stage.scenario, node)) {
        add_sentinel_role(table, run->stage.nodes[node].state);
    } else {
        add_role(table, task, node);
    }
    add_count(table, info->is_known ? info->sample.offset : -1);
    add_count(table, lag_of(task, node));
    struct clock_skew skew = {run_clock_offset(run, node, task_now_us(task)),
                              run->nodes[node].skew.drift_ppm};
    clock_skew_describe(text_table_cell(table), skew);
    add_count(table, info->is_known ? info->sample.keys : -1);
    add_count(table, info->is_known ? info->sample.expired_held : -1);
    if (scenario_is_cluster(run->stage.scenario)) {
        add_count(table, (int64_t)run->stage.nodes[node].shard + 1);
        append_slots(text_table_cell(table), task, node);
    }
}

static void tabulate(struct task *task)
{
    static const char *const headings[] = {"node",  "address", "role", "offset",
                                           "lag",   "clock",   "keys", "expired but held",
                                           "shard", "slots"};
    struct text_table table = {.columns = COUNT_OF(headings) -
                                          (scenario_is_cluster(task->run->stage.scenario) ? 0 : 2)};
    for (size_t i = 0; i < table.columns; i++) {
        buffer_append_text(text_table_cell(&table), headings[i]);
    }
    for (size_t node = 0; node < scenario_member_count(task->run->stage.scenario); node++) {
        add_node(&table, task, node);
    }
    text_table_finish(&table, &task->result);
    task_succeed(task);
}

void report_status(struct task *task)
{
    gather(task, tabulate);
}

static json_t *json_of_count(int64_t count)
{
    return count < 0 ? json_null() : json_integer(count);
}

static json_t *json_of_address(const struct stage *stage, size_t node)
{
    struct address address = stage_client_address(stage, node);
    struct buffer text = {0};
    address_append(&text, &address);
    return json_of_buffer(&text);
}

static const char *const state_names[] = {[NODE_DOWN] = "down",
                                          [NODE_STARTING] = "starting",
                                          [NODE_RUNNING] = "running",
                                          [NODE_PAUSED] = "paused",
                                          [NODE_ENDING] = "stopping"};

static json_t *json_of_node(const struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct node_info *info = &task->infos[node];
    size_t upstream = run->stage.nodes[node].upstream;
    bool is_replica = info->is_known ? info->sample.is_replica : upstream != NODE_NONE;
    json_t *json = json_pack("{ss so ss ss ss?}", "name", task_name_of(task, node), "address",
                             json_of_address(&run->stage, node), "state",
                             state_names[run->stage.nodes[node].state], "role",
                             is_replica ? "replica" : "primary", "follows",
                             upstream != NODE_NONE ? task_name_of(task, upstream) : NULL);
    json_object_set_new(json, "link_up",
                        is_replica && info->is_known ? json_boolean(info->sample.link_up)
                                                     : json_null());
    json_object_set_new(json, "offset", json_of_count(info->sample.offset));
    json_object_set_new(json, "lag", json_of_count(lag_of(task, node)));
    json_object_set_new(json, "clock_offset_us",
                        json_integer(run_clock_offset(run, node, task_now_us(task))));
    json_object_set_new(json, "clock_drift_ppm", json_integer(run->nodes[node].skew.drift_ppm));
    json_object_set_new(json, "keys", json_of_count(info->is_known ? info->sample.keys : -1));
    json_object_set_new(json, "expired_held", json_of_count(info->sample.expired_held));
    if (scenario_is_cluster(run->stage.scenario)) {
        struct buffer slots = {0};
        append_slots(&slots, task, node);
        json_object_set_new(json, "shard",
                            json_of_count((int64_t)run->stage.nodes[node].shard + 1));
        json_object_set_new(json, "slots", json_of_buffer(&slots));
    }
    return json;
}

static json_t *json_of_sentinels(const struct task *task)
{
    const struct run *run = task->run;
    json_t *sentinels = json_array();
    for (size_t member = run->stage.scenario->nodes.count;
         member < scenario_member_count(run->stage.scenario); member++) {
        json_array_append_new(
            sentinels, json_pack("{ss so ss sI sI}", "name", task_name_of(task, member), "address",
                                 json_of_address(&run->stage, member), "state",
                                 state_names[run->stage.nodes[member].state], "clock_offset_us",
                                 (json_int_t)run_clock_offset(run, member, task_now_us(task)),
                                 "clock_drift_ppm", (json_int_t)run->nodes[member].skew.drift_ppm));
    }
    return sentinels;
}

static void write_json(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    json_t *nodes = json_array();
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        json_array_append_new(nodes, json_of_node(task, node));
    }
    json_append_document(&task->result, json_pack("{si ss so so so}", "lapse_status", 1, "primary",
                                                  task_name_of(task, stage->primary), "address",
                                                  json_of_address(stage, NODE_NONE), "nodes", nodes,
                                                  "sentinels", json_of_sentinels(task)));
    task_succeed(task);
}

void report_status_as_json(struct task *task)
{
    gather(task, write_json);
}
