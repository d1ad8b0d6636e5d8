/* Copies a node's keys into the history, so that the checks can compare nodes. */
#include <stdio.h>

#include "base/number.h"
#include "harness/run/steps/steps.h"
#include "harness/wire/listing.h"

enum {
    /* Past this, reading them would take longer than most runs. */
    DUMP_MAX_KEYS = 250000
};

struct dumping {
    struct task *task;
    struct history_dump dump;
    struct listing listing;
    struct database_list databases;
    size_t next_database;
};

static void free_dumping(void *state)
{
    struct dumping *dumping = state;
    listing_free(&dumping->listing);
    ARRAY_FREE(&dumping->databases.numbers);
    free(dumping);
}

/* Where a server has no replication IDs, a primary's name stands for one, and is shared by the
 * replicas that have just caught up with it. */
static struct node_info read_info(struct task *task, const struct resp_value *reply)
{
    const struct stage *stage = &task->run->stage;
    size_t node = task->step.node;
    struct node_info info = node_info_asked(stage_server(stage, node), node, task->started_us);
    node_info_read(&info, reply, task_now_us(task));
    size_t root = stage_root_of(stage, node);
    if (info.sample.id[0] == '\0' && root != NODE_NONE &&
        (root == node || task->run->nodes[node].is_in_step)) {
        snprintf(info.sample.id, sizeof info.sample.id, "%s", stage_node_name(stage, root));
    }
    return info;
}

static void record_dump(struct task *task, const struct resp_value *reply)
{
    struct dumping *dumping = task->state;
    struct history *history = task->run->stage.history;
    struct node_info info = read_info(task, reply);
    if (info.is_known && strcmp(info.sample.id, dumping->dump.id) == 0) {
        dumping->dump.end = info.sample.end;
        dumping->dump.offset_after = info.sample.offset;
        size_t dump = history_add_dump(history, &dumping->dump);
        ARRAY_EACH(entry, &dumping->listing.entries) {
            history_add_entry(history, dump, entry);
        }
    }
    task_succeed(task);
}

static void on_selected(struct task *task, const struct resp_value *reply)
{
    struct dumping *dumping = task->state;
    if (reply == NULL || reply->type == RESP_ERROR) {
        task_succeed(task);
    } else {
        listing_scan(&dumping->listing);
    }
}

static void list_next_database(struct listing *listing)
{
    struct dumping *dumping = CONTAINER_OF(listing, struct dumping, listing);
    struct task *task = dumping->task;
    if (listing->is_broken) {
        task_succeed(task);
    } else if (dumping->next_database == dumping->databases.numbers.count) {
        task_try(task, listing->connection, COMMAND(SLICE("INFO")), record_dump);
    } else {
        char number[NUMBER_TEXT_SIZE];
        listing->db = dumping->databases.numbers.items[dumping->next_database++];
        task_try(task, listing->connection,
                 COMMAND(SLICE("SELECT"), format_int64(number, listing->db)), on_selected);
    }
}

static void begin_dump(struct task *task, const struct resp_value *reply)
{
    struct node_info info = read_info(task, reply);
    if (!info.is_known || info.sample.keys > DUMP_MAX_KEYS) {
        task_succeed(task);
        return;
    }
    struct dumping *dumping = NEW(struct dumping);
    *dumping = (struct dumping){
        .task = task,
        .dump = {.node = info.sample.node,
                 .start = info.sample.start,
                 .offset = info.sample.offset},
        .listing = {.connection = task_connection(task, task->step.node),
                    .history = task->run->stage.history,
                    .on_done = list_next_database},
        .databases = info_list_databases(reply->text),
    };
    memcpy(dumping->dump.id, info.sample.id, sizeof info.sample.id);
    task->state = dumping;
    task->free_state = free_dumping;
    list_next_database(&dumping->listing);
}

/* It never fails: without a dump, the checks that need one are not exercised, and say so. */
void dump_node(struct task *task)
{
    if (task->run->stage.nodes[task->step.node].state == NODE_RUNNING) {
        task_try(task, task_connection(task, task->step.node), COMMAND(SLICE("INFO")), begin_dump);
    } else {
        task_succeed(task);
    }
}
