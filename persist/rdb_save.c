#include "persist/rdb_save.h"

#include "base/version.h"
#include "persist/rdb_stream_writer.h"
#include "persist/snapshot_walk.h"

static enum rdb_version choose_version(const struct dataset *dataset,
                                       const struct rdb_save_options *options)
{
    enum rdb_version version = RDB_VERSION_PORTABLE;
    for (unsigned i = 0; i < dataset->count; i++) {
        const struct database *database = dataset->databases[i];
        struct table_walk walk = {.table = &database->keys};
        for (const struct entry *entry;
             (database->stream_count > 0 ||
              (database->alarms.count > 0 && version < RDB_VERSION_FIELD_TTLS)) &&
             (entry = table_walk_next(&walk)) != NULL;) {
            enum rdb_version needed = rdb_version_for(entry);
            version = MAX(version, needed);
        }
    }
    if (version == RDB_VERSION_STREAM_COUNTERS && !options->shows_stream_counters) {
        return RDB_VERSION_PORTABLE;
    }
    bool is_for_valkey = options->dialect == RDB_DIALECT_VALKEY;
    return version == RDB_VERSION_FIELD_TTLS && is_for_valkey ? RDB_VERSION_VALKEY : version;
}

static void put_preamble(struct rdb_encoder *encoder, enum rdb_version version,
                         const struct rdb_save_options *options)
{
    rdb_put_header(encoder, version);
    rdb_put_property(encoder, "lapse-ver", SLICE(LAPSE_VERSION));
    rdb_put_integer_property(encoder, "ctime", options->now.ms / 1000);
    rdb_put_position(encoder, &options->position);
    rdb_put_integer_property(encoder, "aof-base", options->is_aof_base);
}

static void put_entry(struct rdb_encoder *encoder, struct visible_entry visible,
                      enum rdb_version version)
{
    if (entry_type(visible.entry) == VALUE_STREAM) {
        rdb_put_stream_extras(encoder, stream_value_of(visible.entry), version);
    }
    if (entry_has_deadline(visible.entry)) {
        rdb_put_byte(encoder, RDB_OPCODE_DEADLINE_MS);
        rdb_put_fixed(encoder, rdb_stored_deadline(visible.entry->deadline), 8);
    }
    rdb_put_type(encoder, visible.entry, version);
    rdb_put_string(encoder, entry_key(visible.entry));
    rdb_put_value(encoder, visible, version);
}

static void put_database(struct rdb_encoder *encoder, enum rdb_version version, unsigned index,
                         const struct database *database, const struct rdb_save_options *options)
{
    rdb_put_byte(encoder, RDB_OPCODE_DATABASE);
    rdb_put_length(encoder, index);
    rdb_put_byte(encoder, RDB_OPCODE_DATABASE_SIZE);
    rdb_put_length(encoder, database_count(database));
    rdb_put_length(encoder, database->deadlines.count);

    struct snapshot_walk walk = snapshot_walk(database, options);
    struct visible_entry visible;
    while (!encoder->output->failed && snapshot_walk_next(&walk, &visible)) {
        if (local_keys_find(&database->local, entry_key(visible.entry)) != NULL) {
            rdb_put_property(encoder, RDB_LOCAL_KEY, SLICE(""));
        }
        put_entry(encoder, visible, version);
    }
}

bool rdb_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error)
{
    struct output output = {.sink = sink};
    struct rdb_encoder encoder = {.output = &output,
                                  .compresses = options->compresses,
                                  .is_for_old_redis = options->is_for_old_redis};
    enum rdb_version version = choose_version(dataset, options);
    put_preamble(&encoder, version, options);
    for (unsigned i = 0; i < dataset->count; i++) {
        if (database_count(dataset->databases[i]) > 0) {
            put_database(&encoder, version, i, dataset->databases[i], options);
        }
    }
    rdb_put_byte(&encoder, RDB_OPCODE_END);
    if (options->omits_checksum) {
        rdb_put_fixed(&encoder, 0, RDB_CHECKSUM_SIZE);
    } else {
        rdb_put_checksum(&encoder);
    }
    rdb_encoder_free(&encoder);
    return output_finish(&output, error);
}
