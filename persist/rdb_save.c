#include "persist/rdb_save.h"

#include "base/version.h"
#include "store/keyspace.h"

enum {
    KEY_COST_NS = 150
};

struct saver {
    struct output output;
    struct rdb_encoder encoder;
    struct access access;
};

static void put_preamble(struct rdb_encoder *encoder, const struct rdb_save_options *options)
{
    rdb_put_header(encoder, RDB_VERSION_PORTABLE);
    rdb_put_property(encoder, "lapse-ver", SLICE(LAPSE_VERSION));
    rdb_put_integer_property(encoder, "ctime", options->now.ms / 1000);
    rdb_put_position(encoder, &options->position);
    rdb_put_integer_property(encoder, "aof-base", options->is_aof_base);
}

static void put_entry(struct saver *saver, const struct entry *entry)
{
    struct rdb_encoder *encoder = &saver->encoder;
    if (entry_has_deadline(entry)) {
        rdb_put_byte(encoder, RDB_OPCODE_DEADLINE_MS);
        /* The stream can set a deadline before 1970, and -1 would read as none. */
        rdb_put_fixed(encoder, (uint64_t)MAX(entry->deadline.ms, 0), 8);
    }
    rdb_put_byte(encoder, RDB_TYPE_STRING);
    rdb_put_string(encoder, entry_key(entry));
    rdb_put_string(encoder, entry_string(entry));
}

static void put_database(struct saver *saver, unsigned index, const struct database *database)
{
    struct rdb_encoder *encoder = &saver->encoder;
    rdb_put_byte(encoder, RDB_OPCODE_DATABASE);
    rdb_put_length(encoder, index);
    rdb_put_byte(encoder, RDB_OPCODE_DATABASE_SIZE);
    rdb_put_length(encoder, database_count(database));
    rdb_put_length(encoder, database->deadlines.count);

    struct table_walk walk = {.table = &database->keys};
    for (struct entry *entry; !saver->output.failed && (entry = table_walk_next(&walk)) != NULL;) {
        if (!access_sees_expired(&saver->access, entry)) {
            put_entry(saver, entry);
        }
    }
}

bool rdb_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error)
{
    struct saver saver = {.output = {.sink = sink},
                          .encoder = {&saver.output, .compresses = options->compresses},
                          .access = {.policy = options->policy, .now = options->now}};
    put_preamble(&saver.encoder, options);
    for (unsigned i = 0; i < dataset->count; i++) {
        if (database_count(dataset->databases[i]) > 0) {
            put_database(&saver, i, dataset->databases[i]);
        }
    }
    rdb_put_byte(&saver.encoder, RDB_OPCODE_END);
    if (options->omits_checksum) {
        rdb_put_fixed(&saver.encoder, 0, RDB_CHECKSUM_SIZE);
    } else {
        rdb_put_checksum(&saver.encoder);
    }
    if (options->host != NULL) {
        host_bill(options->host, (int64_t)dataset_key_count(dataset) * KEY_COST_NS);
    }
    rdb_encoder_free(&saver.encoder);
    return output_finish(&saver.output, error);
}
