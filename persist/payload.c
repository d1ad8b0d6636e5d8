#include "persist/payload.h"

#include "base/contract.h"
#include "persist/builder.h"
#include "persist/rdb_reader.h"

struct restorer {
    struct rdb_visitor visitor;
    struct slice key;
    struct builder builder;
    struct entry *entry;
};

void payload_write_version(struct buffer *out, struct visible_entry visible, bool compresses,
                           enum rdb_version version)
{
    struct buffer_sink sink = buffer_sink(out);
    struct output output = {.sink = &sink.sink};
    struct rdb_encoder encoder = {.output = &output, .compresses = compresses};
    rdb_put_type(&encoder, visible.entry, version);
    rdb_put_value(&encoder, visible, version);
    rdb_put_fixed(&encoder, version, RDB_PAYLOAD_VERSION_SIZE);
    rdb_put_checksum(&encoder);
    rdb_encoder_free(&encoder);
    struct error error;
    REQUIRE(output_finish(&output, &error));
}

static struct restorer *restorer_of(struct rdb_visitor *visitor)
{
    return CONTAINER_OF(visitor, struct restorer, visitor);
}

static bool on_begin_key(struct rdb_visitor *visitor, const struct rdb_key *key,
                         struct error *error)
{
    if (builder_supports(key->kind)) {
        builder_begin(&restorer_of(visitor)->builder, key->kind);
    } else if (key->kind != RDB_STRING) {
        return error_set(error, "Lapse does not support %s data", rdb_kind_name(key->kind));
    }
    return true;
}

static bool on_element(struct rdb_visitor *visitor, const struct rdb_element *element,
                       struct error *error)
{
    return builder_add(&restorer_of(visitor)->builder, element, error);
}

static bool on_end_key(struct rdb_visitor *visitor, const struct rdb_key *key, uint64_t size,
                       struct error *error)
{
    (void)size;
    struct restorer *restorer = restorer_of(visitor);
    restorer->entry = key->kind == RDB_STRING ? entry_new_string(restorer->key, key->string)
                                              : builder_finish(&restorer->builder, restorer->key);
    return restorer->entry != NULL || error_set(error, "the collection is empty");
}

struct entry *payload_read(struct slice payload, struct slice key,
                           const struct encoding_limits *limits, uint64_t hash_seed,
                           struct error *error)
{
    struct restorer restorer = {
        .visitor = {.begin_key = on_begin_key, .element = on_element, .end_key = on_end_key},
        .key = key,
        .builder = {.visitor = &restorer.visitor, .limits = limits, .hash_seed = hash_seed}};
    bool ok = rdb_read_payload(payload, &restorer.visitor, error);
    value_free(restorer.builder.value);
    return ok ? restorer.entry : NULL;
}
