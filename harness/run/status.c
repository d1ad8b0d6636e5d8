/* The table that `lapse status` prints. */
#include <inttypes.h>

#include "harness/cli/text_table.h"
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

static void add_node(struct text_table *table, const struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct node_info *info = &task->infos[node];
    struct address address = run->stage.cluster->ops->address(run->stage.cluster, node);
    buffer_append_text(text_table_cell(table), task_name_of(task, node));
    buffer_printf(text_table_cell(table), "%s:%u", address.host, address.port);
    add_role(table, task, node);
    add_count(table, info->sample.offset);
    add_count(table, lag_of(task, node));
    struct clock_skew skew = {run_clock_offset(run, node, task_now_us(task)),
                              run->nodes[node].skew.drift_ppm};
    clock_skew_describe(text_table_cell(table), skew);
    add_count(table, info->is_known ? info->sample.keys : -1);
    add_count(table, info->sample.expired_held);
}

static void tabulate(struct task *task)
{
    static const char *const headings[] = {"node", "address", "role", "offset",
                                           "lag",  "clock",   "keys", "expired but held"};
    struct text_table table = {.columns = COUNT_OF(headings)};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        buffer_append_text(text_table_cell(&table), headings[i]);
    }
    for (size_t node = 0; node < task->run->stage.scenario->nodes.count; node++) {
        add_node(&table, task, node);
    }
    text_table_finish(&table, &task->result);
    task_succeed(task);
}

void report_status(struct task *task)
{
    task_survey(task, tabulate);
}
