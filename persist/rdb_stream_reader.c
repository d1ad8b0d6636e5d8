#include "persist/rdb_stream_reader.h"

#include "base/number.h"
#include "persist/rdb_packed.h"
#include "store/stream_producer.h"

typedef bool stream_step(struct rdb_stream_reader *reader, struct rdb_cursor *cursor);

static stream_step read_header, read_group, read_consumer, read_window, read_producer, read_totals;

static bool go_to(struct rdb_stream_reader *reader, stream_step *step)
{
    reader->step = step;
    return true;
}

static bool take_id(struct rdb_cursor *cursor, struct stream_id *id)
{
    return rdb_take_length(cursor, &id->ms) && rdb_take_length(cursor, &id->sequence);
}

static bool take_raw_id(struct rdb_cursor *cursor, struct stream_id *id)
{
    return rdb_take_big_endian(cursor, 8, &id->ms) && rdb_take_big_endian(cursor, 8, &id->sequence);
}

/* A number that is stored as a length, though it may be -1. */
static bool take_count(struct rdb_cursor *cursor, int64_t *count)
{
    uint64_t bits = 0;
    bool ok = rdb_take_length(cursor, &bits);
    *count = (int64_t)bits;
    return ok;
}

/* The items of one node, which are taken from the front. */
struct node_items {
    const struct pack *pack;
    size_t offset;
    size_t left;
};

static bool take_item(struct node_items *items, struct slice *item)
{
    if (items->left == 0) {
        return false;
    }
    items->left--;
    *item = pack_next(items->pack, &items->offset);
    return true;
}

static bool take_integer(struct node_items *items, uint64_t *number)
{
    struct slice item;
    int64_t value = 0;
    bool ok = take_item(items, &item) && parse_int64(item, &value);
    *number = (uint64_t)value;
    return ok;
}

/* `names` starts at the node's own names, which an entry may share. */
static bool add_entry(struct rdb_stream_reader *reader, struct node_items *items,
                      struct node_items names, struct stream_id base)
{
    uint64_t flags;
    uint64_t count = names.left;
    uint64_t ignored;
    struct stream_id id;
    if (!take_integer(items, &flags) || !take_integer(items, &id.ms) ||
        !take_integer(items, &id.sequence) ||
        !((flags & RDB_ENTRY_SHARES_NAMES) || take_integer(items, &count)) || count == 0 ||
        count > items->left) {
        return false;
    }
    ARRAY_RESERVE(&reader->words, 2 * count);
    struct stream_fields fields = {reader->words.items, count};
    for (size_t i = 0; i < 2 * count; i++) {
        bool is_shared = i % 2 == 0 && (flags & RDB_ENTRY_SHARES_NAMES);
        if (!take_item(is_shared ? &names : items, &reader->words.items[i])) {
            return false;
        }
    }
    id = (struct stream_id){base.ms + id.ms, base.sequence + id.sequence};
    if (!(flags & RDB_ENTRY_IS_DELETED)) {
        if (!stream_id_before(reader->stream->last_id, id) ||
            stream_fields_size(fields) > STREAM_ENTRY_MAX_SIZE) {
            return false;
        }
        stream_value_append(reader->stream, id, fields, reader->limits);
    }
    return take_integer(items, &ignored);
}

/* A node opens with its numbers of live and deleted entries, its names, and a 0. */
static bool add_entries(struct rdb_stream_reader *reader, struct stream_id base)
{
    struct node_items items = {&reader->node, 0, reader->node.count};
    uint64_t live;
    uint64_t deleted;
    uint64_t name_count;
    if (!take_integer(&items, &live) || !take_integer(&items, &deleted) ||
        !take_integer(&items, &name_count)) {
        return false;
    }
    const struct node_items names = {items.pack, items.offset, name_count};
    size_t old_length = reader->stream->length;
    struct slice skipped;
    bool ok = name_count < items.left;
    for (size_t i = 0; ok && i <= name_count; i++) {
        ok = take_item(&items, &skipped);
    }
    while (ok && items.left > 0) {
        ok = add_entry(reader, &items, names, base);
    }
    return ok && reader->stream->length - old_length == live;
}

static bool unpack_node(struct rdb_stream_reader *reader, struct slice listpack,
                        struct error *error)
{
    struct rdb_packed packed;
    pack_free(&reader->node);
    if (!rdb_packed_open(&packed, RDB_LISTPACK, listpack, error)) {
        return false;
    }
    for (struct slice item; rdb_packed_has_more(&packed);) {
        if (!rdb_packed_take(&packed, &reader->scratch[0], &item)) {
            return false;
        }
        pack_insert(&reader->node, reader->node.size, &item, 1);
    }
    return rdb_packed_close(&packed);
}

static bool read_node(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[0] == 0) {
        return go_to(reader, read_header);
    }
    struct rdb_cursor name = {0};
    struct slice listpack;
    struct stream_id base;
    if (!rdb_take_string(cursor, &reader->scratch[0], &name.rest) ||
        !rdb_take_string(cursor, &reader->scratch[1], &listpack)) {
        return false;
    }
    if (!take_raw_id(&name, &base) || name.rest.length > 0) {
        return error_set(cursor->error, "a node of the stream is not named by an ID");
    }
    reader->left[0]--;
    return unpack_node(reader, listpack, cursor->error) &&
           (add_entries(reader, base) ||
            error_set(cursor->error, "the entries of a node of the stream are damaged"));
}

static bool read_node_count(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    return rdb_take_length(cursor, &reader->left[0]) && go_to(reader, read_node);
}

static bool check_counters(const struct stream_value *stream, struct error *error)
{
    return (stream->entries_added >= stream->length && stream->entries_added <= INT64_MAX) ||
           error_set(error, "the stream's count of added entries is out of range");
}

static bool read_header(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    struct stream_value *stream = reader->stream;
    uint64_t length;
    struct stream_id oldest;
    if (!rdb_take_length(cursor, &length) || !take_id(cursor, &stream->last_id) ||
        (reader->layout >= STREAM_LAYOUT_COUNTERS &&
         (!take_id(cursor, &oldest) || !take_id(cursor, &stream->greatest_deleted) ||
          !rdb_take_length(cursor, &stream->entries_added))) ||
        !rdb_take_length(cursor, &reader->left[0])) {
        return false;
    }
    if (length != stream->length ||
        stream_id_before(stream->last_id, stream_value_newest(stream))) {
        return error_set(cursor->error, "the stream's length or last ID contradicts its entries");
    }
    return check_counters(stream, cursor->error) && go_to(reader, read_group);
}

static bool read_consumer_count(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    return rdb_take_length(cursor, &reader->left[1]) && go_to(reader, read_consumer);
}

static bool read_pending(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[1] == 0) {
        return go_to(reader, read_consumer_count);
    }
    struct stream_group *group = reader->group;
    struct pending_entry read;
    if (!take_raw_id(cursor, &read.id) || !rdb_take_signed(cursor, 8, &read.delivered.ms) ||
        !take_count(cursor, &read.deliveries)) {
        return false;
    }
    if (pending_find(group, read.id) != NULL) {
        return error_set(cursor->error, "a pending entry appears twice");
    }
    struct pending_entry *pending = pending_assign(reader->stream, group, &group->nobody, read.id);
    pending->delivered.ms = MAX(read.delivered.ms, 0);
    pending->deliveries = read.deliveries < 0 ? INT64_MAX : read.deliveries;
    reader->left[1]--;
    return true;
}

static bool read_group(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[0] == 0) {
        return go_to(reader, reader->layout >= STREAM_LAYOUT_PRODUCERS ? read_window : NULL);
    }
    struct slice name;
    struct stream_id last;
    if (!rdb_take_string(cursor, &reader->scratch[0], &name) || !take_id(cursor, &last)) {
        return false;
    }
    int64_t entries_read = stream_count_up_to(reader->stream, last);
    if ((reader->layout >= STREAM_LAYOUT_COUNTERS && !take_count(cursor, &entries_read)) ||
        !rdb_take_length(cursor, &reader->left[1])) {
        return false;
    }
    if (name_tree_find(&reader->stream->groups, name) != NULL) {
        return error_set(cursor->error, "a consumer group appears twice");
    }
    reader->group = stream_group_add(reader->stream, name);
    reader->group->last_delivered = last;
    reader->group->entries_read = MAX(entries_read, COUNT_UNKNOWN);
    reader->left[0]--;
    return go_to(reader, read_pending);
}

/* One of the IDs that a consumer owns, or that nobody does. */
static bool read_owned(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    struct stream_group *group = reader->group;
    if (reader->left[2] == 0) {
        return go_to(reader, reader->consumer == &group->nobody ? read_group : read_consumer);
    }
    struct stream_id id;
    if (!take_raw_id(cursor, &id)) {
        return false;
    }
    const struct pending_entry *pending = pending_find(group, id);
    if (pending == NULL || pending->owner != &group->nobody) {
        return error_set(cursor->error, "a consumer has an entry that is not pending for it");
    }
    pending_assign(reader->stream, group, reader->consumer, id);
    reader->left[2]--;
    return true;
}

static bool read_unowned_count(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->layout >= STREAM_LAYOUT_UNOWNED && !rdb_take_length(cursor, &reader->left[2])) {
        return false;
    }
    reader->consumer = &reader->group->nobody;
    return reader->left[2] == tree_count(&reader->consumer->pending)
               ? go_to(reader, read_owned)
               : error_set(cursor->error, "a pending entry has no consumer");
}

static bool read_consumer(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[1] == 0) {
        return go_to(reader, read_unowned_count);
    }
    struct slice name;
    int64_t seen_ms;
    if (!rdb_take_string(cursor, &reader->scratch[0], &name) ||
        !rdb_take_signed(cursor, 8, &seen_ms)) {
        return false;
    }
    int64_t active_ms = seen_ms;
    if ((reader->layout >= STREAM_LAYOUT_ACTIVE_TIMES && !rdb_take_signed(cursor, 8, &active_ms)) ||
        !rdb_take_length(cursor, &reader->left[2])) {
        return false;
    }
    if (name_tree_find(&reader->group->consumers, name) != NULL) {
        return error_set(cursor->error, "a consumer appears twice");
    }
    reader->consumer = stream_consumer_add(reader->stream, reader->group, name,
                                           (struct wall_time){MAX(seen_ms, 0)});
    reader->consumer->active.ms = MAX(active_ms, NEVER_ACTIVE.ms);
    reader->left[1]--;
    return go_to(reader, read_owned);
}

static bool read_window(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    struct stream_producers *producers = &reader->stream->producers;
    if (!take_count(cursor, &producers->window_seconds) ||
        !take_count(cursor, &producers->window_size) ||
        !rdb_take_length(cursor, &reader->left[0])) {
        return false;
    }
    if (producers->window_seconds < 1 || producers->window_seconds > LONGEST_WINDOW_SECONDS ||
        producers->window_size < 1 || producers->window_size > LARGEST_WINDOW_SIZE) {
        return error_set(cursor->error, "the stream's IDMP settings are out of range");
    }
    return go_to(reader, read_producer);
}

static bool read_receipt(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[1] == 0) {
        return go_to(reader, read_producer);
    }
    struct slice message;
    struct stream_id id;
    if (!rdb_take_string(cursor, &reader->scratch[0], &message) || !take_id(cursor, &id)) {
        return false;
    }
    receipt_add(reader->stream, buffer_slice(&reader->producer), message, id);
    reader->left[1]--;
    return true;
}

static bool read_producer(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    if (reader->left[0] == 0) {
        return go_to(reader, read_totals);
    }
    struct slice name;
    if (!rdb_take_string(cursor, &reader->scratch[0], &name) ||
        !rdb_take_length(cursor, &reader->left[1])) {
        return false;
    }
    buffer_clear(&reader->producer);
    buffer_append(&reader->producer, name);
    reader->left[0]--;
    return go_to(reader, read_receipt);
}

static bool read_totals(struct rdb_stream_reader *reader, struct rdb_cursor *cursor)
{
    struct stream_producers *producers = &reader->stream->producers;
    return rdb_take_length(cursor, &producers->receipts_added) &&
           rdb_take_length(cursor, &producers->duplicates) && go_to(reader, NULL);
}

void rdb_stream_begin(struct rdb_stream_reader *reader, enum stream_layout layout,
                      struct stream_value *stream, const struct encoding_limits *limits)
{
    reader->layout = layout;
    reader->limits = limits;
    reader->stream = stream;
    reader->step = read_node_count;
}

void rdb_stream_reader_free(struct rdb_stream_reader *reader)
{
    buffer_free(&reader->producer);
    buffer_free(&reader->scratch[0]);
    buffer_free(&reader->scratch[1]);
    pack_free(&reader->node);
    ARRAY_FREE(&reader->words);
}

bool rdb_stream_read_extras(struct stream_value *stream, struct slice extras, struct error *error)
{
    struct rdb_cursor cursor = {.rest = extras, .error = error};
    bool ok = rdb_take_length(&cursor, &stream->entries_added) &&
              take_id(&cursor, &stream->greatest_deleted);
    NAME_TREE_EACH(group, &stream->groups, struct stream_group) {
        ok =
            ok && take_count(&cursor, &group->entries_read) && group->entries_read >= COUNT_UNKNOWN;
        NAME_TREE_EACH(consumer, &group->consumers, struct stream_consumer) {
            ok = ok && take_count(&cursor, &consumer->active.ms) &&
                 consumer->active.ms >= NEVER_ACTIVE.ms;
        }
    }
    return ok && cursor.rest.length == 0
               ? check_counters(stream, error)
               : error_set(error, "the property " RDB_STREAM_EXTRAS " does not fit the stream");
}
