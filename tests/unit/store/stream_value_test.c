/* A stream against a plain array, through random additions, deletions and trims. */
#include <criterion/criterion.h>

#include "base/array.h"
#include "base/random.h"
#include "store/stream_value.h"

struct model_entry {
    struct stream_id id;
    struct slice words[4];
    size_t count;
};

struct model {
    struct stream_value *stream;
    ARRAY(struct model_entry) entries;
    struct random random;
};

static const char letters[600] = "abcdefgh";

static void add(struct model *model)
{
    static const struct encoding_limits limits = {.stream_node_max_entries = 5};
    struct random *random = &model->random;
    struct model_entry entry = {model->stream->last_id, .count = 1 + random_chance(random, 0.2)};
    if (random_chance(random, 0.5)) {
        entry.id.ms += 1 + random_below(random, UINT64_C(1) << random_below(random, 50));
        entry.id.sequence = random_chance(random, 0.1) ? UINT64_MAX - 1 : 0;
    }
    cr_assert(stream_id_increment(&entry.id));
    for (size_t i = 0; i < COUNT_OF(entry.words); i++) {
        size_t longest = i % 2 == 0 ? 2 : sizeof letters - 8;
        entry.words[i] = (struct slice){letters + i, random_below(random, longest)};
    }
    stream_value_append(model->stream, entry.id, (struct stream_fields){entry.words, entry.count},
                        &limits);
    ARRAY_PUSH(&model->entries, entry);
}

static void assert_same(struct stream_entry entry, const struct model_entry *expected)
{
    cr_assert(stream_id_equal(entry.id, expected->id) && entry.field_count == expected->count);
    for (size_t i = 0; i < expected->count; i++) {
        struct slice name;
        struct slice value;
        stream_entry_take_field(&entry, &name, &value);
        cr_assert(slice_equal(name, expected->words[2 * i]) &&
                  slice_equal(value, expected->words[2 * i + 1]));
    }
}

static void assert_range(const struct model *model, size_t first, size_t last, bool backward)
{
    const struct model_entry *entries = model->entries.items;
    struct stream_walk walk =
        stream_value_walk(model->stream, entries[first].id, entries[last].id, backward);
    struct stream_entry entry;
    for (size_t i = first; i <= last; i++) {
        cr_assert(stream_walk_next(&walk, &entry));
        assert_same(entry, &entries[backward ? last - (i - first) : i]);
    }
    cr_assert_not(stream_walk_next(&walk, &entry));
}

static void trim_before(struct model *model, size_t index)
{
    struct stream_trim trim = {.max_length = UINT64_MAX,
                               .is_rough = random_chance(&model->random, 0.5)};
    if (random_chance(&model->random, 0.5)) {
        trim.max_length = model->entries.count - index;
    } else {
        trim.min_id = model->entries.items[index].id;
    }
    size_t removed = stream_value_trim(model->stream, &trim);
    cr_assert(trim.is_rough ? removed <= index && removed + 5 > index : removed == index);
    while (removed-- > 0) {
        ARRAY_REMOVE(&model->entries, 0);
    }
}

Test(stream_value, holds_what_an_array_would_and_accounts_for_every_byte)
{
    struct model model = {stream_value_new(), .random = random_stream(1, "stream")};
    size_t empty_footprint = model.stream->footprint;
    for (int step = 0; step < 3000; step++) {
        add(&model);
        size_t index = random_below(&model.random, model.entries.count);
        assert_range(&model, index, MIN(index + 12, model.entries.count - 1), step % 2 == 0);
        if (random_chance(&model.random, 0.3)) {
            cr_assert(stream_value_delete(model.stream, model.entries.items[index].id));
            cr_assert_not(stream_value_delete(model.stream, model.entries.items[index].id));
            ARRAY_REMOVE(&model.entries, index);
        } else if (random_chance(&model.random, 0.05)) {
            trim_before(&model, index);
        }
        cr_assert_eq(model.stream->length, model.entries.count);
    }
    stream_value_trim(model.stream, &(struct stream_trim){0});
    cr_assert_eq(model.stream->footprint, empty_footprint);
    value_free(&model.stream->value);
    ARRAY_FREE(&model.entries);
}
