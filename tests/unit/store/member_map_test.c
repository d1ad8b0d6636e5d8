/* Hashes, sets and sorted sets against an array indexed by member number. */
#include <criterion/criterion.h>

#include "base/number.h"
#include "store/hash.h"
#include "store/set.h"
#include "store/sorted_set.h"

enum {
    NAMES = 200,
    STEPS = 1500,
    SEEDS = 6,
};

struct model {
    char text[NAMES][NUMBER_TEXT_SIZE];
    struct member members[NAMES];
    bool present[NAMES];
    struct random random;
    struct encoding_limits limits;
    struct value *value;
};

static const char filler[300];

/* Some seeds stay compact, some start large, and the rest cross over. */
static struct model *model_new(uint64_t seed, struct value *value)
{
    struct model *model = NEW(struct model);
    int64_t entries = (int64_t[]){0, 40, NAMES}[seed % 3];
    *model = (struct model){
        .random = random_stream(seed, "model"),
        .limits = {entries, 300, 0, entries, entries, 300, entries, 300},
        .value = value,
    };
    for (int i = 0; i < NAMES; i++) {
        model->members[i].name = format_int64(model->text[i], i - NAMES / 2);
    }
    return model;
}

static void model_free(struct model *model)
{
    value_free(model->value);
    free(model);
}

static size_t index_of(struct slice name)
{
    int64_t number;
    cr_assert(parse_int64(name, &number));
    return (size_t)(number + NAMES / 2);
}

static bool same(const struct member *a, const struct member *b)
{
    return slice_equal(a->name, b->name) && slice_equal(a->value, b->value) &&
           a->score == b->score && a->has_deadline == b->has_deadline &&
           (!a->has_deadline || a->deadline.ms == b->deadline.ms);
}

static bool is_visible(const struct model *model, struct view view, size_t index)
{
    return model->present[index] && !view_hides(view, &model->members[index]);
}

/* Consumes `members`. */
static void check_members(const struct model *model, struct view view, member_array *members,
                          size_t count, bool distinct)
{
    bool seen[NAMES] = {0};
    bool right = members->count == count;
    ARRAY_EACH(member, members) {
        size_t index = index_of(member->name);
        right &= is_visible(model, view, index) && same(member, &model->members[index]) &&
                 !(distinct && seen[index]);
        seen[index] = true;
    }
    cr_assert(right);
    ARRAY_FREE(members);
}

static void check_view(struct model *model, struct view view)
{
    size_t count = 0;
    struct member member;
    for (size_t i = 0; i < NAMES; i++) {
        count += is_visible(model, view, i);
        cr_assert_eq(view_find(view, model->members[i].name, &member), is_visible(model, view, i));
    }
    cr_assert_eq(view_count(view), count);

    member_array members = {0};
    for (struct member_walk walk = view_walk(view); member_walk_next(&walk, &member);) {
        ARRAY_PUSH(&members, member);
    }
    check_members(model, view, &members, count, true);
    for (uint32_t cursor = 0; (cursor = view_scan(view, cursor, &members)) != 0;) {
    }
    check_members(model, view, &members, count, true);

    size_t wanted = random_below(&model->random, random_chance(&model->random, 0.5) ? 9 : NAMES);
    view_pick_distinct(view, &model->random, wanted, &members);
    check_members(model, view, &members, MIN(wanted, count), true);
    view_pick_any(view, &model->random, wanted, &members);
    check_members(model, view, &members, count > 0 ? wanted : 0, false);
}

/* Now and then checks everything, and carries on with a copy. */
static bool checkpoint(struct model *model, int step)
{
    if (step % 100 != 0) {
        return false;
    }
    struct value *copy = model->value->ops->copy(model->value);
    value_free(model->value);
    model->value = copy;
    check_view(model, view_of_stored(copy));
    return true;
}

static void change_field(struct model *model, size_t index)
{
    struct member *field = &model->members[index];
    uint64_t choice = random_below(&model->random, 5);
    if (choice == 0) {
        cr_assert_eq(hash_remove(model->value, field->name), model->present[index]);
        model->present[index] = false;
        return;
    }
    field->has_deadline = random_chance(&model->random, 0.5);
    field->deadline.ms = random_between(&model->random, 0, 100);
    if (choice < 3 || !model->present[index]) {
        field->value = (struct slice){filler, random_below(&model->random, sizeof filler)};
        cr_assert_eq(hash_put(model->value, field, &model->limits), !model->present[index]);
        model->present[index] = true;
    } else if (field->has_deadline) {
        hash_set_deadline(model->value, field->name, field->deadline);
    } else {
        hash_clear_deadline(model->value, field->name);
    }
}

static void check_deadlines(struct model *model)
{
    size_t count = 0;
    int64_t earliest = NO_NEXT_DEADLINE.ms;
    for (size_t i = 0; i < NAMES; i++) {
        if (model->present[i] && model->members[i].has_deadline) {
            count++;
            earliest = MIN(earliest, model->members[i].deadline.ms);
        }
    }
    cr_assert_eq(hash_deadline_count(model->value), count);
    cr_assert_leq(model->value->next_deadline.ms, earliest);
    hash_refresh_next_deadline(model->value);
    cr_assert_eq(model->value->next_deadline.ms, earliest);
}

Test(hash, follows_a_model_with_any_fields_hidden)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct model *model = model_new(seed, hash_new(seed));
        for (int step = 0; step < STEPS; step++) {
            change_field(model, random_below(&model->random, NAMES));
            if (checkpoint(model, step)) {
                check_deadlines(model);
                check_view(model,
                           (struct view){model->value, {random_between(&model->random, 0, 101)}});
            }
        }
        model_free(model);
    }
}

Test(hash, changes_encoding_at_its_limits)
{
    struct encoding_limits limits = {.hash_max_listpack_entries = 1, .hash_max_listpack_value = 3};
    struct member field = {.name = SLICE("f"), .value = SLICE("abc")};
    struct value *hash = hash_new(1);
    hash_put(hash, &field, &limits);
    hash_put(hash, &field, &limits);
    cr_assert_str_eq(encoding_name(hash->encoding), "listpack");
    hash_set_deadline(hash, field.name, (struct wall_time){5});
    cr_assert_str_eq(encoding_name(hash->encoding), "listpackex");
    field.value = SLICE("abcd");
    hash_put(hash, &field, &limits);
    cr_assert_str_eq(encoding_name(hash->encoding), "hashtable");
    cr_assert_eq(hash->next_deadline.ms, NO_NEXT_DEADLINE.ms);
    value_free(hash);
}

static void check_order(struct model *model, bool backward)
{
    size_t count = value_count(model->value);
    bool has_ranks = model->value->ops->type == VALUE_SORTED_SET;
    size_t rank = has_ranks ? random_below(&model->random, count) : 0;
    struct member_walk walk = has_ranks ? sorted_set_walk(model->value, rank, backward)
                                        : view_walk(view_of_stored(model->value));
    for (struct member member; member_walk_next(&walk, &member); rank += backward ? SIZE_MAX : 1) {
        size_t before = 0;
        for (size_t i = 0; i < NAMES; i++) {
            const struct member *other = &model->members[i];
            bool ties_before =
                has_ranks ? slice_compare(other->name, member.name) < 0 : i < index_of(member.name);
            before += model->present[i] &&
                      (other->score != member.score ? other->score < member.score : ties_before);
        }
        cr_assert_eq(before, rank);
        cr_assert(!has_ranks || sorted_set_rank(model->value, &member) == rank);
    }
    cr_assert_eq(rank, backward ? SIZE_MAX : count);
}

Test(set, follows_a_model_and_keeps_integers_in_order)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct model *model = model_new(seed, set_new(seed));
        for (int step = 0; step < STEPS; step++) {
            size_t index = random_below(&model->random, NAMES);
            struct slice name = model->members[index].name;
            bool adds = random_chance(&model->random, 0.6);
            bool changed =
                adds ? set_add(model->value, name, &model->limits) : set_remove(model->value, name);
            cr_assert_eq(changed, model->present[index] != adds);
            model->present[index] = adds;
            if (checkpoint(model, step) && model->value->encoding == ENCODING_INTSET) {
                check_order(model, false);
            }
        }
        model_free(model);
    }
}

Test(set, changes_encoding_at_its_limits)
{
    struct encoding_limits limits = default_encoding_limits;
    limits.set_max_listpack_entries = 2;
    const char *const steps[][2] = {{"1", "intset"}, {"01", "listpack"}, {"2", "hashtable"}};
    struct value *set = set_new(1);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        set_add(set, slice_of(steps[i][0]), &limits);
        cr_assert_str_eq(encoding_name(set->encoding), steps[i][1]);
    }
    value_free(set);
}

static void remove_some_ranks(struct model *model)
{
    size_t first = random_below(&model->random, value_count(model->value));
    size_t count = MIN(value_count(model->value) - first, 10);
    struct member_walk walk = sorted_set_walk(model->value, first, false);
    struct member member;
    for (size_t i = 0; i < count && member_walk_next(&walk, &member); i++) {
        model->present[index_of(member.name)] = false;
    }
    sorted_set_remove_range(model->value, first, count);
}

Test(sorted_set, follows_a_model_in_order_and_rank)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct model *model = model_new(seed, sorted_set_new(seed));
        for (int step = 0; step < STEPS; step++) {
            size_t index = random_below(&model->random, NAMES);
            struct member *member = &model->members[index];
            bool adds = random_chance(&model->random, 0.7);
            member->score = (double)random_between(&model->random, -10, 10) / 2;
            bool changed =
                adds ? sorted_set_put(model->value, member->name, member->score, &model->limits)
                     : sorted_set_remove(model->value, member->name);
            cr_assert_eq(changed, model->present[index] != adds);
            model->present[index] = adds;
            if (checkpoint(model, step) && value_count(model->value) > 0) {
                check_order(model, random_chance(&model->random, 0.5));
                remove_some_ranks(model);
            }
        }
        model_free(model);
    }
}

Test(sorted_set, gives_back_its_footprint_when_emptied)
{
    struct model *model = model_new(0, sorted_set_new(0));
    sorted_set_put(model->value, SLICE("first"), 0, &model->limits);
    sorted_set_remove(model->value, SLICE("first"));
    size_t empty = model->value->ops->footprint(model->value);
    for (size_t i = 0; i < NAMES; i++) {
        sorted_set_put(model->value, model->members[i].name, 1, &model->limits);
    }
    cr_assert_gt(model->value->ops->footprint(model->value), empty + NAMES * 64);
    sorted_set_remove_range(model->value, 0, NAMES);
    cr_assert_eq(model->value->ops->footprint(model->value), empty);
    model_free(model);
}
