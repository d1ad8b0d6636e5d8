#include "tests/support/samples.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/number.h"
#include "base/words.h"
#include "persist/builder.h"
#include "store/digest.h"
#include "store/stream_group.h"

/* Short and long, numbers and not, compressible and not. */
static struct slice random_text(struct random *random, struct buffer *text)
{
    buffer_clear(text);
    if (random_chance(random, 0.3)) {
        buffer_printf(text, "%ld", (int64_t)random_next(random) >> random_below(random, 64));
        return buffer_slice(text);
    }
    size_t length = random_below(random, random_chance(random, 0.002) ? 20000 : 80);
    uint64_t alphabet = random_chance(random, 0.5) ? 2 : 256;
    while (text->length < length) {
        buffer_append_byte(text, (char)random_below(random, alphabet));
    }
    return buffer_slice(text);
}

static struct value *random_stream_value(struct random *random, struct buffer *name,
                                         struct buffer *value)
{
    struct stream_value *stream = stream_value_new();
    struct stream_group *group = stream_group_add(stream, SLICE("group"));
    struct stream_consumer *consumer =
        stream_consumer_add(stream, group, SLICE("consumer"), (struct wall_time){7});
    for (uint64_t left = random_below(random, random_chance(random, 0.1) ? 200 : 4); left > 0;
         left--) {
        struct stream_id id = {stream->last_id.ms + 1 + random_below(random, 70000),
                               random_next(random) >> random_below(random, 64)};
        struct slice words[] = {SLICE("usual"), random_text(random, value)};
        words[0] = random_chance(random, 0.2) ? random_text(random, name) : words[0];
        stream_value_append(stream, id, (struct stream_fields){words, 1}, &default_encoding_limits);
        if (random_chance(random, 0.5)) {
            stream_group_advance(stream, group, id);
            pending_assign(stream, group, consumer, id)->deliveries = (int64_t)left;
        }
        if (random_chance(random, 0.2)) {
            stream_value_delete(stream, id);
        }
    }
    return &stream->value;
}

static struct entry *random_entry(struct random *random, struct slice key, bool field_deadlines)
{
    struct buffer member = {0};
    struct buffer value = {0};
    struct builder builder = {&(struct rdb_visitor){0}, &default_encoding_limits,
                              random_next(random), NULL};
    enum rdb_kind kind = random_below(random, RDB_STREAM + 1);
    struct entry *entry;
    if (kind == RDB_STRING) {
        entry = entry_new_string(key, random_text(random, &value));
    } else if (kind == RDB_STREAM) {
        entry = entry_new_collection(key, random_stream_value(random, &member, &value));
    } else {
        builder_begin(&builder, kind);
        for (int64_t left = random_between(random, 1, random_chance(random, 0.1) ? 200 : 4);
             left > 0; left--) {
            struct rdb_element element = {.member = random_text(random, &member)};
            element.value = random_text(random, &value);
            element.score = (random_fraction(random) - 0.5) * 1e6;
            element.has_deadline = field_deadlines && random_chance(random, 0.5);
            element.deadline.ms = random_between(random, 1000, 2000);
            builder_add(&builder, &element, &(struct error){0});
        }
        entry = builder_finish(&builder, key);
    }
    buffer_free(&member);
    buffer_free(&value);
    return entry;
}

struct dataset *sample_dataset(uint64_t seed, size_t keys, bool with_field_deadlines)
{
    struct random random = random_stream(seed, "sample");
    struct dataset *dataset = dataset_new(16, seed);
    for (size_t i = 0; i < keys; i++) {
        char name[32];
        snprintf(name, sizeof name, i % 2 == 0 ? "%zu" : "key:%zu", i);
        struct entry *entry = random_entry(&random, slice_of(name), with_field_deadlines);
        if (random_chance(&random, 0.5)) {
            entry_set_deadline(entry, (struct wall_time){random_between(&random, 1000, 2000)});
        }
        struct database *database = dataset->databases[random_below(&random, 3) * 7];
        database_add(database, entry, table_hash(&database->keys, entry_key(entry)));
    }
    return dataset;
}

struct buffer sample_file(const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file, "cannot open %s", path);
    struct buffer contents = {0};
    for (size_t count; (count = fread(buffer_reserve(&contents, 4096), 1, 4096, file)) > 0;) {
        buffer_commit(&contents, count);
    }
    fclose(file);
    return contents;
}

struct buffer sample_saved(const struct dataset *dataset, struct rdb_save_options options)
{
    struct buffer bytes = {0};
    struct buffer_sink sink = buffer_sink(&bytes);
    options.policy = options.policy != NULL ? options.policy : &snapshot_policy;
    cr_assert(rdb_save(dataset, &options, &sink.sink, &(struct error){0}));
    return bytes;
}

struct loaded sample_load(struct slice bytes, size_t piece, struct rdb_load_options options)
{
    options.database_count = options.database_count != 0 ? options.database_count : 16;
    options.policy = options.policy != NULL ? options.policy : &replica_load_policy;
    options.size = MAX(bytes.length, 1);
    struct rdb_loader *loader = rdb_loader_new(&options);
    struct loaded loaded = {0};
    struct buffer input = {0};
    enum parse_status status;
    do {
        buffer_append(&input, slice_head(bytes, piece));
        bytes = slice_skip(bytes, MIN(piece, bytes.length));
        status = rdb_loader_feed(loader, &input, &loaded.error);
        cr_assert(status != PARSE_INCOMPLETE || bytes.length > 0, "it waits past the end");
    } while (status == PARSE_INCOMPLETE);
    loaded.summary = *rdb_loader_summary(loader);
    loaded.dataset = status == PARSE_DONE ? rdb_loader_take_dataset(loader) : NULL;
    rdb_loader_free(loader);
    buffer_free(&input);
    return loaded;
}

bool same_data(const struct dataset *a, const struct dataset *b)
{
    return digest_equal(digest_of_dataset(a, DIGEST_DEADLINES),
                        digest_of_dataset(b, DIGEST_DEADLINES));
}

static void describe_members(struct buffer *out, const struct value *value)
{
    struct member_walk walk = view_walk(view_of_stored(value));
    for (struct member member; member_walk_next(&walk, &member);) {
        char text[NUMBER_TEXT_SIZE];
        buffer_append_text(out, out->length > 0 ? " " : "");
        append_printable(out, member.name);
        if (value->ops->type == VALUE_HASH) {
            buffer_printf(out, "=%.*s", SLICE_ARGS(member.value));
        } else if (value->ops->type == VALUE_SORTED_SET) {
            struct slice score = format_double(text, member.score);
            buffer_printf(out, ":%.*s", SLICE_ARGS(score));
        }
        if (member.has_deadline) {
            buffer_printf(out, "@%ld", member.deadline.ms);
        }
    }
}

const char *sample_describe(const struct dataset *dataset, unsigned db, const char *key)
{
    static struct buffer out;
    const struct entry *entry = table_find(&dataset->databases[db]->keys, slice_of(key));
    if (entry == NULL) {
        return "missing";
    }
    buffer_clear(&out);
    if (entry_type(entry) == VALUE_STRING) {
        append_printable(&out, entry_string(entry));
    } else {
        describe_members(&out, entry_collection(entry));
    }
    if (entry_has_deadline(entry)) {
        buffer_printf(&out, " @%ld", entry->deadline.ms);
    }
    return buffer_text(&out);
}
