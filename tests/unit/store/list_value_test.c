#include <criterion/criterion.h>

#include "store/list_value.h"

/* An element is told by its length. Some take the long form, and some overfill a chunk. */
static const char filler[5000];
static const size_t lengths[] = {0, 1, 2, 3, 40, 254, 255, 256, sizeof filler};

struct model {
    struct value *list;
    ARRAY(size_t) lengths;
    struct encoding_limits limits;
    struct random random;
};

static void insert(struct model *model, struct slice element)
{
    size_t count = model->lengths.count;
    size_t places[] = {0, count, random_below(&model->random, count + 1)};
    size_t index = places[random_below(&model->random, COUNT_OF(places))];
    list_value_insert(model->list, index, element, &model->limits);
    ARRAY_PUSH(&model->lengths, 0);
    size_t *place = &model->lengths.items[index];
    memmove(place + 1, place, (count - index) * sizeof *place);
    *place = element.length;
}

static void remove_range(struct model *model)
{
    size_t first = random_below(&model->random, model->lengths.count);
    size_t count = random_below(&model->random, MIN(model->lengths.count - first, 20) + 1);
    list_value_remove_range(model->list, first, count, &model->limits);
    while (count-- > 0) {
        ARRAY_REMOVE(&model->lengths, first);
    }
}

static void remove_equal(struct model *model, struct slice element)
{
    enum list_end from = random_chance(&model->random, 0.5) ? LIST_HEAD : LIST_TAIL;
    size_t limit = random_below(&model->random, 8);
    size_t removed = 0;
    for (size_t kept = 0; kept < model->lengths.count && removed < limit;) {
        size_t index = from == LIST_HEAD ? kept : model->lengths.count - 1 - kept;
        if (model->lengths.items[index] == element.length) {
            ARRAY_REMOVE(&model->lengths, index);
            removed++;
        } else {
            kept++;
        }
    }
    cr_assert_eq(list_value_remove_equal(model->list, from, element, limit, &model->limits),
                 removed);
}

static void check(struct model *model, size_t index, bool backward)
{
    bool right = list_value_at(model->list, index).length == model->lengths.items[index];
    struct member_walk walk = list_value_walk(model->list, index, backward);
    for (struct member member; member_walk_next(&walk, &member); index += backward ? SIZE_MAX : 1) {
        right &= slice_equal(member.name, (struct slice){filler, model->lengths.items[index]});
    }
    cr_assert(right && index == (backward ? SIZE_MAX : model->lengths.count));
}

static void step(struct model *model)
{
    struct slice element = {filler, lengths[random_below(&model->random, COUNT_OF(lengths))]};
    uint64_t choice = random_below(&model->random, 14);
    if (choice > 1 || model->lengths.count == 0) {
        insert(model, element);
    } else if (choice == 0) {
        remove_range(model);
    } else {
        remove_equal(model, element);
    }
    cr_assert_eq(value_count(model->list), model->lengths.count);
    if (model->lengths.count > 0) {
        check(model, random_below(&model->random, model->lengths.count), choice % 2);
    }
}

Test(list_value, follows_a_model_at_every_chunk_size)
{
    const int64_t sizes[] = {0, 1, 4, 128, -1, -5, -99};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct model model = {
            .list = list_value_new(),
            .limits.list_max_listpack_size = sizes[i],
            .random = random_stream(i, "list"),
        };
        size_t empty = model.list->ops->footprint(model.list);
        for (int steps = 0; steps < 1500; steps++) {
            step(&model);
        }
        struct value *original = model.list;
        model.list = original->ops->copy(original);
        check(&model, 0, false);
        list_value_remove_range(original, 0, model.lengths.count, &model.limits);
        cr_assert_eq(original->ops->footprint(original), empty);
        value_free(original);
        value_free(model.list);
        ARRAY_FREE(&model.lengths);
    }
}

Test(list_value, is_compact_again_once_it_is_half_a_chunk)
{
    struct encoding_limits limits = {.list_max_listpack_size = 4};
    struct value *list = list_value_new();
    for (int i = 0; i < 5; i++) {
        cr_assert_eq(list->encoding, ENCODING_LISTPACK);
        list_value_push(list, LIST_TAIL, SLICE("x"), &limits);
    }
    list_value_remove_range(list, 0, 2, &limits);
    cr_assert_eq(list->encoding, ENCODING_QUICKLIST);
    list_value_remove_range(list, 0, 1, &limits);
    cr_assert_eq(list->encoding, ENCODING_LISTPACK);
    value_free(list);
}
