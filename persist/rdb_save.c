#include "persist/rdb_save.h"

#include "base/version.h"
#include "persist/snapshot_walk.h"

static bool has_field_deadlines(const struct dataset *dataset)
{
    for (unsigned i = 0; i < dataset->count; i++) {
        struct table_walk walk = {.table = &dataset->databases[i]->keys};
        bool may_have = dataset->databases[i]->alarms.count > 0;
        for (const struct entry *entry; may_have && (entry = table_walk_next(&walk)) != NULL;) {
            if (entry_has_field_deadlines(entry)) {
                return true;
            }
        }
    }
    return false;
}

static void put_preamble(struct rdb_encoder *encoder, const struct dataset *dataset,
                         const struct rdb_save_options *options)
{
    rdb_put_header(encoder, rdb_version_for(has_field_deadlines(dataset), options->dialect));
    rdb_put_property(encoder, "lapse-ver", SLICE(LAPSE_VERSION));
    rdb_put_integer_property(encoder, "ctime", options->now.ms / 1000);
    rdb_put_position(encoder, &options->position);
    rdb_put_integer_property(encoder, "aof-base", options->is_aof_base);
}

static void put_entry(struct rdb_encoder *encoder, struct visible_entry visible,
                      enum rdb_dialect dialect)
{
    if (entry_has_deadline(visible.entry)) {
        rdb_put_byte(encoder, RDB_OPCODE_DEADLINE_MS);
        rdb_put_fixed(encoder, rdb_stored_deadline(visible.entry->deadline), 8);
    }
    rdb_put_type(encoder, visible.entry, dialect);
    rdb_put_string(encoder, entry_key(visible.entry));
    rdb_put_value(encoder, visible, dialect);
}

static void put_database(struct rdb_encoder *encoder, unsigned index,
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
        put_entry(encoder, visible, options->dialect);
    }
}

bool rdb_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error)
{
    struct output output = {.sink = sink};
    struct rdb_encoder encoder = {.output = &output, .compresses = options->compresses};
    put_preamble(&encoder, dataset, options);
    for (unsigned i = 0; i < dataset->count; i++) {
        if (database_count(dataset->databases[i]) > 0) {
            put_database(&encoder, i, dataset->databases[i], options);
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
