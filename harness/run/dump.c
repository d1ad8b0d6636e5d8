/* Copies a node's keys into the history, so that the checks can compare nodes. */
#include <stdio.h>

#include "base/number.h"
#include "harness/run/dump_rows.h"
#include "harness/run/steps/steps.h"
#include "harness/wire/key_reader.h"

enum {
    /* Past this, they would outweigh the rest of the history. A fill's keys are passed over. */
    DUMP_MAX_KEYS = 250000
};

struct dumping {
    struct task *task;
    struct history_dump dump;
    struct database_list databases;
    size_t next_database;
    int db;
    size_t keys;
    char cursor[NUMBER_TEXT_SIZE]; /* "0" once the database is read */
    struct key_reader reader;
    struct batch batch;
    dump_rows rows;
    struct arena arena;
};

static void free_dumping(void *state)
{
    struct dumping *dumping = state;
    batch_free(&dumping->batch);
    ARRAY_FREE(&dumping->rows);
    arena_free(&dumping->arena);
    ARRAY_FREE(&dumping->databases.numbers);
    free(dumping);
}

static void give_up(struct task *task, const char *reason)
{
    run_note(task->run, CUE_NOTE, "Not compared: the data of %s, as %s",
             task_name_of(task, task->step.node), reason);
    task_succeed(task);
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
        ARRAY_EACH(entry, &dumping->rows) {
            history_add_entry(history, dump, entry);
        }
    }
    task_succeed(task);
}

static void on_keys(struct task *task, const struct resp_value *reply)
{
    struct dumping *dumping = task->state;
    if (reply == NULL || reply->count != 2) {
        give_up(task, "SCAN failed");
        return;
    }
    snprintf(dumping->cursor, sizeof dumping->cursor, "%.*s", SLICE_ARGS(reply->items[0].text));
    ARRAY(struct slice) keys = {0};
    for (size_t i = 0; i < reply->items[1].count; i++) {
        if (!history_is_bulk_key(task->run->stage.history, reply->items[1].items[i].text)) {
            ARRAY_PUSH(&keys, reply->items[1].items[i].text);
        }
    }
    dumping->keys += keys.count;
    if (dumping->keys > DUMP_MAX_KEYS) {
        give_up(task, "it has over 250,000 keys; 'lapse diff' in an 'exec' step has no such limit");
    } else {
        key_reader_read(&dumping->reader, keys.items, keys.count, &dumping->batch);
    }
    ARRAY_FREE(&keys);
}

static void scan(struct task *task)
{
    const struct dumping *dumping = task->state;
    task_try(task, dumping->reader.connection,
             COMMAND(SLICE("SCAN"), slice_of(dumping->cursor), SLICE("COUNT"), SLICE("1000")),
             on_keys);
}

static void on_selected(struct task *task, const struct resp_value *reply)
{
    const struct dumping *dumping = task->state;
    /* A server with one database need not have SELECT. */
    if (reply == NULL || (reply->type == RESP_ERROR && dumping->db != 0)) {
        give_up(task, "SELECT failed");
    } else {
        scan(task);
    }
}

static void on_read(struct key_reader *reader)
{
    struct dumping *dumping = CONTAINER_OF(reader, struct dumping, reader);
    struct task *task = dumping->task;
    for (size_t i = 0; i < dumping->batch.count; i++) {
        dump_rows_add(&dumping->rows, &dumping->arena, dumping->db, &dumping->batch.states[i]);
    }
    batch_free(&dumping->batch);
    if (reader->has_failed) {
        give_up(task, reader->error.message);
    } else if (strcmp(dumping->cursor, "0") != 0) {
        scan(task);
    } else if (dumping->next_database == dumping->databases.numbers.count) {
        task_try(task, reader->connection, COMMAND(SLICE("INFO")), record_dump);
    } else {
        char number[NUMBER_TEXT_SIZE];
        dumping->db = dumping->databases.numbers.items[dumping->next_database++];
        task_try(task, reader->connection,
                 COMMAND(SLICE("SELECT"), format_int64(number, dumping->db)), on_selected);
    }
}

static void begin_dump(struct task *task, const struct resp_value *reply)
{
    struct node_info info = read_info(task, reply);
    if (!info.is_known) {
        give_up(task, "INFO failed");
        return;
    }
    struct dumping *dumping = NEW(struct dumping);
    *dumping = (struct dumping){
        .task = task,
        .dump = {.node = info.sample.node,
                 .start = info.sample.start,
                 .offset = info.sample.offset},
        .cursor = "0",
        .reader = {task_connection(task, task->step.node), on_read, .keeps_texts = true,
                   .reads_details = true},
        .databases = info_list_databases(reply->text),
    };
    memcpy(dumping->dump.id, info.sample.id, sizeof info.sample.id);
    task->state = dumping;
    task->free_state = free_dumping;
    /* Without a keyspace section, INFO does not show that the first database is empty. */
    if (dumping->databases.numbers.count == 0) {
        ARRAY_PUSH(&dumping->databases.numbers, 0);
    }
    if (scenario_is_cluster(task->run->stage.scenario)) {
        CONNECTION_SEND(dumping->reader.connection, NULL, NULL, SLICE("READONLY"));
    }
    key_reader_probe(&dumping->reader);
}

/* It never fails: without a dump, the checks that need one are not exercised. */
void dump_node(struct task *task)
{
    if (task->run->stage.nodes[task->step.node].state == NODE_RUNNING) {
        task_try(task, task_connection(task, task->step.node), COMMAND(SLICE("INFO")), begin_dump);
    } else {
        task_succeed(task);
    }
}
