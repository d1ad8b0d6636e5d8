/* Shows an inspection to a program. docs/inspect.md describes the fields. */
#include <jansson.h>

#include "base/words.h"
#include "harness/tools/inspect/inspection.h"

static json_t *count_json(uint64_t count)
{
    return json_integer((json_int_t)count);
}

/* Consumes `text`, which must be printable. */
static json_t *buffer_json(struct buffer *text)
{
    json_t *json = json_string(buffer_text(text));
    buffer_free(text);
    return json;
}

static json_t *path_json(const char *path)
{
    struct buffer text = {0};
    append_printable(&text, slice_of(path));
    return buffer_json(&text);
}

static json_t *files_json(const struct playback *playback)
{
    json_t *files = json_array();
    ARRAY_EACH(file, &playback->files) {
        json_array_append_new(files, json_pack("{so so}", "path", path_json(file->path), "bytes",
                                               count_json(file->size)));
    }
    return files;
}

static json_t *aof_json(const struct inspection *inspection)
{
    const struct torn_tail *torn = &inspection->playback.torn;
    json_t *tail = torn->path == NULL
                       ? NULL
                       : json_pack("{so so so}", "path", path_json(torn->path), "offset",
                                   count_json(torn->offset), "bytes", count_json(torn->length));
    return json_pack("{so so so?}", "commands", count_json(inspection->commands),
                     "skipped_commands", count_json(inspection->skipped_commands), "torn_tail",
                     tail);
}

static json_t *position_json(const struct replication_position *position)
{
    return json_pack("{ss so so}", "id", position->id.text, "offset",
                     json_integer(position->offset), "db", count_json(position->db));
}

static json_t *total_json(const struct kind_total *total)
{
    return json_pack("{so so so so}", "keys", count_json(total->keys), "with_ttl",
                     count_json(total->with_ttl), "without_ttl",
                     count_json(total->keys - total->with_ttl), "bytes", count_json(total->bytes));
}

static json_t *kinds_json(const struct census *census)
{
    json_t *kinds = json_object();
    for (enum rdb_kind kind = 0; kind < RDB_KIND_COUNT; kind++) {
        json_object_set_new(kinds, rdb_kind_name(kind), total_json(&census->kinds[kind]));
    }
    return kinds;
}

static json_t *databases_json(const struct census *census)
{
    json_t *databases = json_array();
    ARRAY_EACH(row, &census->databases.rows) {
        json_array_append_new(databases, json_pack("{so so}", "db", json_integer(row->number),
                                                   "keys", count_json(row->count)));
    }
    return databases;
}

static json_t *histogram_json(const struct census *census)
{
    json_t *bands = json_array();
    for (size_t i = 0; i < TTL_BAND_COUNT; i++) {
        json_t *limit = i + 1 < TTL_BAND_COUNT ? json_integer(ttl_bands[i].below_ms) : NULL;
        json_array_append_new(bands, json_pack("{so? so}", "below_ms", limit, "keys",
                                               count_json(census->ttl_histogram[i])));
    }
    return bands;
}

static json_t *bursts_json(const struct census *census)
{
    json_t *bursts = json_array();
    ARRAY_EACH(burst, &census->bursts.list) {
        json_t *prefixes = json_array();
        ARRAY_EACH(share, &burst->prefixes) {
            json_array_append_new(prefixes, json_pack("{ss so}", "prefix", share->text, "count",
                                                      count_json(share->count)));
        }
        json_array_append_new(bursts,
                              json_pack("{so so so so}", "start_ms", json_integer(burst->start.ms),
                                        "keys", count_json(burst->keys), "fields",
                                        count_json(burst->fields), "prefixes", prefixes));
    }
    return bursts;
}

static json_t *ranking_json(const struct ranking *ranking, bool has_ttl)
{
    json_t *keys = json_array();
    for (const struct big_key *key = ranking->keys; key < ranking->keys + ranking->count; key++) {
        struct buffer name = {0};
        big_key_append_name(&name, key);
        json_array_append_new(
            keys, json_pack("{so so ss so so so*}", "key", buffer_json(&name), "db",
                            count_json(key->database), "type", rdb_kind_name(key->kind), "bytes",
                            count_json(key->bytes), "elements", count_json(key->elements),
                            "deadline_ms", has_ttl ? json_integer(key->deadline.ms) : NULL));
    }
    return keys;
}

static json_t *loads_json(const struct census *census)
{
    return json_pack("{s{so so} s{so so}}", "primary", "keys",
                     count_json(census->all.keys - census->expired_keys), "dropped",
                     count_json(census->expired_keys), "replica", "keys",
                     count_json(census->all.keys), "hidden", count_json(census->expired_keys));
}

void inspection_print_json(const struct inspection *inspection)
{
    const struct census *census = &inspection->census;
    const struct buffer *writer = &census->writer;
    bool is_aof = inspection->playback.is_aof;
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"lapse_inspect", json_integer(1)},
        {"format", json_string(is_aof ? "aof" : "rdb")},
        {"rdb_version", inspection->rdb_version > 0 ? count_json(inspection->rdb_version) : NULL},
        {"files", files_json(&inspection->playback)},
        {"aof", is_aof ? aof_json(inspection) : NULL},
        {"written_by", writer->length > 0 ? json_stringn(writer->data, writer->length) : NULL},
        {"created_ms", census->has_creation_time ? json_integer(census->created.ms) : NULL},
        {"replication",
         rdb_position_is_known(&census->position) ? position_json(&census->position.at) : NULL},
        {"at_ms", json_integer(census->at.ms)},
        {"total", total_json(&census->all)},
        {"types", kinds_json(census)},
        {"databases", databases_json(census)},
        {"fields", json_pack("{so so}", "with_ttl", count_json(census->fields_with_ttl), "expired",
                             count_json(census->expired_fields))},
        {"function_libraries", count_json(census->extras[RDB_FUNCTION_LIBRARY])},
        {"module_records", count_json(census->extras[RDB_MODULE_DATA])},
        {"ttl_histogram", histogram_json(census)},
        {"bursts", bursts_json(census)},
        {"biggest_with_ttl", ranking_json(&census->biggest_with_ttl, true)},
        {"biggest_without_ttl", ranking_json(&census->biggest_without_ttl, false)},
        {"loads", loads_json(census)},
    };
    json_t *root = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        json_object_set_new(root, fields[i].name,
                            fields[i].value != NULL ? fields[i].value : json_null());
    }
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
}
