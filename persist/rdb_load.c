#include "persist/rdb_load.h"

#include <errno.h>
#include <inttypes.h>

#include "base/contract.h"
#include "base/words.h"
#include "persist/builder.h"
#include "persist/deadline_queue.h"
#include "persist/rdb_reader.h"
#include "persist/rdb_stream_reader.h"

enum {
    /* Entries wait in batches, so that the cache misses of their buckets overlap. */
    BATCH_SIZE = 32,
    ITEM_COST_NS = 250,
    TYPICAL_ENTRY_SIZE = 64, /* in a stream */
    MAX_SKIPS_LOGGED = 100,
    MAX_QUOTED_KEY = 64,
};

struct arrival {
    struct database *database;
    struct entry *entry;
    uint64_t hash;
    bool has_deadline;
    struct wall_time deadline;
};

struct rdb_loader {
    struct rdb_visitor visitor;
    struct rdb_load_options options;
    struct rdb_reader *reader;
    struct dataset *dataset;
    struct rdb_load_summary summary;

    struct builder builder;
    struct entry *placed;      /* the last long string, unless it has been admitted */
    const struct rdb_key *key; /* the one being built */
    bool dropped_fields;
    struct buffer stream_extras; /* these two are for the next key */
    bool is_local;
    size_t unbilled_items;
    struct arrival batch[BATCH_SIZE];
    size_t batch_count;
    struct deadline_queue deadlines;
    struct entry *duplicate; /* the first one found */
};

static struct rdb_loader *loader_of(struct rdb_visitor *visitor)
{
    return CONTAINER_OF(visitor, struct rdb_loader, visitor);
}

static void store_batch(struct rdb_loader *loader)
{
    for (size_t i = 0; i < loader->batch_count; i++) {
        const struct arrival *arrival = &loader->batch[i];
        struct entry *entry = arrival->entry;
        if (table_find_slot(&arrival->database->keys, entry_key(entry), arrival->hash) == NULL) {
            database_add(arrival->database, entry, arrival->hash);
            if (arrival->has_deadline) {
                deadline_queue_add(&loader->deadlines, arrival->database, entry, arrival->deadline);
            }
        } else if (loader->duplicate == NULL) {
            loader->duplicate = entry;
        } else {
            entry_free(entry);
        }
    }
    loader->summary.keys_loaded += loader->batch_count;
    loader->batch_count = 0;
}

static void admit(struct rdb_loader *loader, const struct rdb_key *key, struct entry *entry)
{
    struct database *database = loader->dataset->databases[key->database];
    uint64_t hash = table_hash(&database->keys, key->name);
    table_prefetch_bucket(&database->keys, hash);
    if (loader->is_local && loader->options.policy->on_expired == EXPIRED_LIVE) {
        struct wall_time due = entry_next_deadline(entry);
        local_keys_note(&database->local, key->name,
                        key->has_deadline && key->deadline.ms < due.ms ? key->deadline : due);
    }
    loader->batch[loader->batch_count++] =
        (struct arrival){database, entry, hash, key->has_deadline, key->deadline};
    if (loader->batch_count == BATCH_SIZE) {
        store_batch(loader);
    }
}

static bool drops(const struct rdb_loader *loader, bool has_deadline, struct wall_time deadline)
{
    return has_deadline && deadline.ms < loader->options.now.ms &&
           loader->options.policy->on_expired != EXPIRED_LIVE;
}

static void report_drop(const struct rdb_loader *loader, const struct rdb_key *key,
                        const struct slice *field)
{
    if (loader->options.dropped != NULL && loader->options.policy->on_expired == EXPIRED_REAP) {
        loader->options.dropped(loader->options.context, (unsigned)key->database, key->name, field);
    }
}

/* `key` is NULL for data that belongs to none. */
static bool skip_unsupported(struct rdb_loader *loader, const char *what, const struct rdb_key *key,
                             struct error *error)
{
    if (!loader->options.skips_unsupported) {
        error_format(error, 0,
                     "Lapse does not support %s data. To load the rest without it, "
                     "set rdb-skip-unsupported yes",
                     what);
        error->system_code = ENOTSUP;
        return false;
    }
    const struct log *log = loader->options.log;
    if (++loader->summary.skipped > MAX_SKIPS_LOGGED || log == NULL) {
        return true;
    }
    if (key == NULL || loader->visitor.hides_keys) {
        log_warning(log, "Skipping unsupported %s data", what);
    } else {
        log_warning(log, "Skipping unsupported %s data: key \"%.*s\" in database %" PRIu64, what,
                    SLICE_ARGS(slice_head(key->name, MAX_QUOTED_KEY)), key->database);
    }
    return true;
}

static bool check_database(const struct rdb_loader *loader, uint64_t database, struct error *error)
{
    return database < loader->dataset->count ||
           error_set(error, "it uses database %" PRIu64 ", but `databases` is set to %u", database,
                     loader->dataset->count);
}

static bool on_property(struct rdb_visitor *visitor, struct slice name, struct slice value,
                        struct error *error)
{
    struct rdb_loader *loader = loader_of(visitor);
    loader->is_local |= slice_is(name, RDB_LOCAL_KEY);
    if (slice_is(name, RDB_STREAM_EXTRAS)) {
        buffer_append(&loader->stream_extras, value);
    }
    return rdb_position_read(&loader->summary.position, name, value, error) &&
           check_database(loader, loader->summary.position.at.db, error);
}

static bool on_extra(struct rdb_visitor *visitor, enum rdb_extra extra, struct error *error)
{
    const char *what = extra == RDB_FUNCTION_LIBRARY ? "function" : "module";
    return skip_unsupported(loader_of(visitor), what, NULL, error);
}

static char *place_string(struct rdb_visitor *visitor, const struct rdb_key *key, size_t length)
{
    struct rdb_loader *loader = loader_of(visitor);
    entry_free(loader->placed);
    loader->placed = entry_new_unfilled(key->name, length);
    return entry_writable_string(loader->placed);
}

static struct entry *take_string(struct rdb_loader *loader, const struct rdb_key *key)
{
    struct entry *entry = loader->placed;
    if (entry == NULL || entry_string(entry).data != key->string.data) {
        return entry_new_string(key->name, key->string);
    }
    loader->placed = NULL;
    return entry;
}

static bool on_begin_key(struct rdb_visitor *visitor, const struct rdb_key *key,
                         struct error *error)
{
    struct rdb_loader *loader = loader_of(visitor);
    if (!check_database(loader, key->database, error)) {
        return false;
    }
    loader->unbilled_items++;
    if (drops(loader, key->has_deadline, key->deadline)) {
        loader->summary.keys_expired++;
        report_drop(loader, key, NULL);
    } else if (key->kind == RDB_STRING) {
        admit(loader, key, take_string(loader, key));
    } else if (builder_supports(key->kind)) {
        builder_begin(&loader->builder, key->kind);
        loader->key = key;
    } else {
        return skip_unsupported(loader, rdb_kind_name(key->kind), key, error);
    }
    return true;
}

static bool on_element(struct rdb_visitor *visitor, const struct rdb_element *element,
                       struct error *error)
{
    struct rdb_loader *loader = loader_of(visitor);
    loader->unbilled_items++;
    if (loader->builder.value == NULL) {
        return true;
    }
    if (drops(loader, element->has_deadline, element->deadline)) {
        loader->dropped_fields = true;
        report_drop(loader, loader->key, &element->member);
        return true;
    }
    return builder_add(&loader->builder, element, error);
}

static bool on_end_key(struct rdb_visitor *visitor, const struct rdb_key *key, uint64_t size,
                       struct error *error)
{
    struct rdb_loader *loader = loader_of(visitor);
    struct slice extras = buffer_slice(&loader->stream_extras);
    if (visitor->stream != NULL) {
        loader->unbilled_items += size / TYPICAL_ENTRY_SIZE;
        if (extras.length > 0 && !rdb_stream_read_extras(visitor->stream, extras, error)) {
            return false;
        }
    }
    buffer_clear(&loader->stream_extras);
    struct entry *entry =
        loader->builder.value == NULL ? NULL : builder_finish(&loader->builder, key->name);
    if (entry != NULL) {
        admit(loader, key, entry);
    } else {
        loader->summary.keys_expired += loader->dropped_fields;
    }
    loader->dropped_fields = loader->is_local = false;
    return true;
}

struct rdb_loader *rdb_loader_new(const struct rdb_load_options *options)
{
    struct rdb_loader *loader = NEW(struct rdb_loader);
    loader->visitor = (struct rdb_visitor){.property = on_property,
                                           .extra = on_extra,
                                           .place_string = place_string,
                                           .begin_key = on_begin_key,
                                           .element = on_element,
                                           .end_key = on_end_key};
    loader->visitor.hides_keys = options->log != NULL && options->log->hides_user_data;
    loader->builder = (struct builder){.visitor = &loader->visitor,
                                       .limits = options->limits != NULL ? options->limits
                                                                         : &default_encoding_limits,
                                       .hash_seed = options->hash_seed};
    loader->options = *options;
    loader->reader = rdb_reader_new(&loader->visitor, options->size);
    loader->dataset = dataset_new(options->database_count, options->hash_seed);
    return loader;
}

void rdb_loader_free(struct rdb_loader *loader)
{
    if (loader != NULL) {
        value_free(loader->builder.value);
        buffer_free(&loader->stream_extras);
        deadline_queue_free(&loader->deadlines);
        entry_free(loader->duplicate);
        dataset_free(loader->dataset);
        rdb_reader_free(loader->reader);
        entry_free(loader->placed);
        free(loader);
    }
}

static enum parse_status refuse_duplicate(const struct rdb_loader *loader, struct error *error)
{
    struct buffer name = {0};
    if (loader->visitor.hides_keys) {
        buffer_append_text(&name, "(hidden)");
    } else {
        append_quoted(&name, slice_head(entry_key(loader->duplicate), MAX_QUOTED_KEY));
    }
    error_format(error, 0, "before offset %" PRIu64 ": the key %s appears twice",
                 rdb_reader_offset(loader->reader), buffer_text(&name));
    buffer_free(&name);
    return PARSE_INVALID;
}

enum parse_status rdb_loader_feed(struct rdb_loader *loader, struct buffer *input,
                                  struct error *error)
{
    enum parse_status status = rdb_reader_feed(loader->reader, input, error);
    store_batch(loader);
    if (loader->options.host != NULL) {
        host_bill(loader->options.host, (int64_t)loader->unbilled_items * ITEM_COST_NS);
        loader->unbilled_items = 0;
    }
    if (status != PARSE_INVALID && loader->duplicate != NULL) {
        return refuse_duplicate(loader, error);
    }
    if (status == PARSE_DONE && loader->summary.skipped > 0 && loader->options.log != NULL) {
        log_warning(loader->options.log, "Unsupported items skipped in all: %" PRIu64,
                    loader->summary.skipped);
    }
    return status;
}

const struct rdb_load_summary *rdb_loader_summary(const struct rdb_loader *loader)
{
    return &loader->summary;
}

struct dataset *rdb_loader_take_dataset(struct rdb_loader *loader)
{
    struct dataset *dataset = loader->dataset;
    REQUIRE(dataset != NULL);
    deadline_queue_flush(&loader->deadlines);
    loader->dataset = NULL;
    return dataset;
}
