#include "harness/report/rows.h"

#include "harness/history/describe.h"
#include "harness/model/commands.h"
#include "harness/report/json.h"

enum {
    NUMBER_BYTES = 24,        /* about what a row takes besides its text */
    MOST_DUMP_ENTRIES = 1000, /* of a larger dump, only the keys of findings are listed */
    MOST_KEYS = 100,          /* under which one row can be found */
};

/* Both are as in assets/data.js. */
enum {
    SOURCE_STREAM = -1,
    SOURCE_DUMP = -2,
};

enum row_answer {
    ANSWER_REPLY,
    ANSWER_ERROR,
    ANSWER_MISSING,
};

enum row_kind {
    ROW_OPERATION,
    ROW_MESSAGE,
    ROW_STREAM,
    ROW_ENTRY,
};

struct row {
    int64_t start;
    int64_t end;
    size_t order; /* among those of one time */
    enum row_kind kind;
    int source; /* a client, or one of those above */
    int node;
    int sender; /* of a stream */
    const void *record;
    bool is_kept;
};

static void describe_entry(struct buffer *out, const struct history *history,
                           const struct history_entry *entry)
{
    describe_bytes(out, entry->type);
    buffer_append_text(out, entry->digest.length > 0 ? " " : "");
    describe_bytes(out, entry->digest);
    if (entry->deadline_ms >= 0 && history->epoch_us != 0) {
        buffer_printf(out, ", due at %.3f s by its clock",
                      (double)entry->deadline_ms / 1e3 - (double)history->epoch_us / 1e6);
    }
}

static void describe_row(struct buffer *text, struct buffer *result, const struct history *history,
                         const struct row *row)
{
    const struct history_operation *operation = row->record;
    const struct history_command *command = row->record;
    const struct history_entry *entry = row->record;
    buffer_clear(text);
    buffer_clear(result);
    switch (row->kind) {
    case ROW_OPERATION:
        describe_command(text, operation->args, operation->count);
        describe_outcome(result, operation);
        break;
    case ROW_MESSAGE:
        buffer_append_text(text, "(message)");
        describe_reply(result, ((const struct history_message *)row->record)->value);
        break;
    case ROW_STREAM:
        describe_command(text, command->args, command->count);
        buffer_printf(result, "(from %s%s)", history_party_name(history, row->sender),
                      row->end == TIME_NEVER ? ", never delivered" : "");
        break;
    case ROW_ENTRY:
        buffer_printf(text, "(holds in database %d) ", entry->db);
        describe_bytes(text, entry->key);
        if (entry->field.data != NULL) {
            buffer_append_byte(text, ' ');
            describe_bytes(text, entry->field);
        }
        describe_entry(result, history, entry);
        break;
    }
}

struct row_keys {
    struct slice items[MOST_KEYS];
    size_t count;
};

static void note_key(void *context, int db, struct slice key, bool is_written)
{
    (void)db;
    (void)is_written;
    struct row_keys *keys = context;
    if (keys->count < MOST_KEYS &&
        (keys->count == 0 || !slice_equal(keys->items[keys->count - 1], key))) {
        keys->items[keys->count++] = key;
    }
}

static void note_keys_of_command(struct row_keys *keys, const struct slice *args, size_t count)
{
    const struct model_command *command = model_command_find(args, count);
    if (command != NULL) {
        model_command_keys(command, 0, args, count, note_key, keys);
    } else if (count > 1) {
        note_key(keys, 0, args[1], true);
    }
}

static void find_keys(struct row_keys *keys, const struct row *row)
{
    const struct history_operation *operation = row->record;
    const struct history_command *command = row->record;
    keys->count = 0;
    if (row->kind == ROW_OPERATION) {
        note_keys_of_command(keys, operation->args, operation->count);
    } else if (row->kind == ROW_STREAM) {
        note_keys_of_command(keys, command->args, command->count);
    } else if (row->kind == ROW_ENTRY) {
        note_key(keys, 0, ((const struct history_entry *)row->record)->key, false);
    }
}

ptrdiff_t rows_key_index(const struct rows *rows, struct slice key)
{
    const json_t *index = json_object_getn(rows->key_indexes, key.data, key.length);
    return index != NULL ? json_integer_value(index) : -1;
}

/* Returns the room that it takes. */
static size_t add_key(struct rows *rows, struct slice key)
{
    if (key.data == NULL || rows_key_index(rows, key) >= 0) {
        return 0;
    }
    json_object_setn_new_nocheck(rows->key_indexes, key.data, key.length,
                                 json_integer((json_int_t)rows->keys.count));
    ARRAY_PUSH(&rows->keys, key);
    return key.length;
}

static void add(struct rows *rows, struct row row)
{
    row.order = rows->list.count;
    ARRAY_PUSH(&rows->list, row);
}

static int by_start(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    return first->start != second->start ? COMPARE(first->start, second->start)
                                         : COMPARE(first->order, second->order);
}

static void gather(struct rows *rows, const struct history *history)
{
    ARRAY_EACH(operation, &history->operations) {
        add(rows, (struct row){operation->start, operation->end, .kind = ROW_OPERATION,
                               operation->client, operation->node, .record = operation});
    }
    ARRAY_EACH(message, &history->messages) {
        add(rows, (struct row){message->time, message->time, .kind = ROW_MESSAGE, message->client,
                               message->node, .record = message});
    }
    ARRAY_EACH(link, &history->links) {
        ARRAY_EACH(command, &link->commands) {
            if (!slice_is_among(command->args[0], "ping replconf")) {
                add(rows, (struct row){command->seen, command->delivered, .kind = ROW_STREAM,
                                       SOURCE_STREAM, link->replica, link->primary, command});
            }
        }
    }
    ARRAY_EACH(dump, &history->dumps) {
        ARRAY_EACH(entry, &dump->entries) {
            if (dump->entries.count <= MOST_DUMP_ENTRIES || rows_key_index(rows, entry->key) >= 0) {
                add(rows, (struct row){dump->start, dump->end, .kind = ROW_ENTRY, SOURCE_DUMP,
                                       dump->node, .record = entry});
            }
        }
    }
    if (rows->list.count > 0) {
        qsort(rows->list.items, rows->list.count, sizeof(struct row), by_start);
    }
}

static bool has_found_key(const struct rows *rows, const struct row_keys *keys)
{
    for (size_t i = 0; i < keys->count; i++) {
        if ((size_t)rows_key_index(rows, keys->items[i]) < rows->found_keys) {
            return true;
        }
    }
    return false;
}

/* From the last row back. Returns the room that they took. */
static size_t keep(struct rows *rows, size_t room, bool needs_found_key)
{
    struct buffer text = {0};
    struct buffer result = {0};
    struct row_keys keys;
    size_t used = 0;
    for (size_t i = rows->list.count; i-- > 0 && used < room;) {
        struct row *row = &rows->list.items[i];
        find_keys(&keys, row);
        if (row->is_kept || (needs_found_key && !has_found_key(rows, &keys))) {
            continue;
        }
        describe_row(&text, &result, rows->history, row);
        used += NUMBER_BYTES + text.length + result.length;
        for (size_t k = 0; k < keys.count; k++) {
            used += add_key(rows, keys.items[k]);
        }
        row->is_kept = true;
    }
    buffer_free(&text);
    buffer_free(&result);
    return used;
}

void rows_choose(struct rows *rows, const struct report *report)
{
    rows->history = report->history;
    rows->key_indexes = json_object();
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        ARRAY_EACH(finding, &report->judgement->checks[check].findings) {
            add_key(rows, finding->key);
        }
    }
    rows->found_keys = rows->keys.count;
    gather(rows, report->history);
    size_t used = rows->found_keys > 0 ? keep(rows, rows->most_bytes / 2, true) : 0;
    keep(rows, rows->most_bytes - MIN(used, rows->most_bytes), false);
    size_t kept = 0;
    rows->whole_from = INT64_MIN;
    ARRAY_EACH(row, &rows->list) {
        rows->whole_from = row->is_kept ? rows->whole_from : row->start + 1;
        rows->list.items[kept] = *row;
        kept += row->is_kept;
    }
    rows->left_out = rows->list.count - kept;
    rows->list.count = kept;
}

void rows_free(struct rows *rows)
{
    ARRAY_FREE(&rows->list);
    ARRAY_FREE(&rows->keys);
    json_decref(rows->key_indexes);
}

static enum row_answer answer_of(const struct row *row)
{
    const struct history_operation *operation = row->record;
    if (row->end == TIME_NEVER) {
        return ANSWER_MISSING;
    }
    return row->kind == ROW_OPERATION && operation->reply != NULL &&
                   operation->reply->type == RESP_ERROR
               ? ANSWER_ERROR
               : ANSWER_REPLY;
}

void rows_write(struct buffer *out, const struct rows *rows)
{
    struct buffer texts = {0};
    struct buffer text = {0};
    struct buffer result = {0};
    struct row_keys keys;
    int64_t last = 0;
    buffer_append_text(out, "{\"numbers\":[");
    ARRAY_EACH(row, &rows->list) {
        find_keys(&keys, row);
        const int64_t numbers[] = {
            row->start - last, row->end == TIME_NEVER ? 0 : row->end - row->start,
            row->source,       row->node,
            answer_of(row),    (int64_t)keys.count};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            json_append_number(out, numbers[i]);
        }
        for (size_t i = 0; i < keys.count; i++) {
            json_append_number(out, rows_key_index(rows, keys.items[i]));
        }
        last = row->start;
        describe_row(&text, &result, rows->history, row);
        json_append_string(&texts, buffer_slice(&text));
        json_append_string(&texts, buffer_slice(&result));
    }
    json_close(out, ']');
    buffer_append_text(out, "\"texts\":[");
    buffer_append(out, buffer_slice(&texts));
    json_close(out, ']');
    json_close(out, '}');
    buffer_free(&texts);
    buffer_free(&text);
    buffer_free(&result);
}
