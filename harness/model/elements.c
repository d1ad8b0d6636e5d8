#include "harness/model/elements.h"

#include <math.h>

const struct element *element_new(struct pool *pool, struct slice name, struct slice value,
                                  double score)
{
    uint64_t bits;
    double hashed = score + 0.0; /* which turns -0 into 0, as servers differ on keeping the sign */
    memcpy(&bits, &hashed, sizeof bits);
    struct element *element = POOL_TAKE(pool, struct element, 1);
    *element = (struct element){
        {text_hash(text_hash(bits, name), value)},
        name,
        value,
        score,
    };
    return element;
}

static bool has_earlier_name(const void *item, const void *name)
{
    return slice_compare(((const struct element *)item)->name, *(const struct slice *)name) < 0;
}

size_t names_rank(const struct rope *names, struct slice name)
{
    return rope_rank(names, has_earlier_name, &name);
}

const void *names_find(const struct rope *names, struct slice name)
{
    while (names != NULL) {
        int order = slice_compare(name, ((const struct element *)names->item)->name);
        if (order == 0) {
            return names->item;
        }
        names = order < 0 ? names->left : names->right;
    }
    return NULL;
}

static bool is_at(const struct rope *names, size_t rank, struct slice name)
{
    return rank < rope_size(names) && slice_equal(element_at(names, rank)->name, name);
}

const struct rope *names_put(struct pool *pool, const struct rope *names, const void *element)
{
    struct slice name = ((const struct element *)element)->name;
    size_t rank = names_rank(names, name);
    return is_at(names, rank, name) ? rope_replace(pool, names, rank, element)
                                    : rope_insert(pool, names, rank, element);
}

const struct rope *names_remove(struct pool *pool, const struct rope *names, struct slice name)
{
    size_t rank = names_rank(names, name);
    return is_at(names, rank, name) ? rope_remove(pool, names, rank) : names;
}

bool members_add(struct pool *pool, struct model_elements *set, struct slice member)
{
    bool was_there = names_find(set->items, member) != NULL;
    if (!was_there) {
        set->items = names_put(pool, set->items, element_new(pool, member, SLICE(""), 0));
    }
    return was_there;
}

bool members_remove(struct pool *pool, struct model_elements *set, struct slice member)
{
    size_t before = rope_size(set->items);
    set->items = names_remove(pool, set->items, member);
    return rope_size(set->items) < before;
}

static bool has_lower_score(const void *item, const void *probe)
{
    const struct element *a = item;
    const struct element *b = probe;
    return a->score != b->score ? a->score < b->score : slice_compare(a->name, b->name) < 0;
}

size_t scores_rank(const struct model_elements *set, const struct element *member)
{
    return rope_rank(set->by_score, has_lower_score, member);
}

static uint64_t minus_zero_hash(const struct element *member)
{
    return member->score == 0 && signbit(member->score) ? text_hash(0, member->name) : 0;
}

static void unrank(struct pool *pool, struct model_elements *set, const struct element *member)
{
    if (member != NULL) {
        set->by_score = rope_remove(pool, set->by_score, scores_rank(set, member));
        set->minus_zeroes -= minus_zero_hash(member);
    }
}

bool scores_put(struct pool *pool, struct model_elements *set, struct slice member, double score)
{
    const struct element *old = names_find(set->items, member);
    unrank(pool, set, old);
    const struct element *element = element_new(pool, member, SLICE(""), score);
    set->items = names_put(pool, set->items, element);
    set->by_score = rope_insert(pool, set->by_score, scores_rank(set, element), element);
    set->minus_zeroes += minus_zero_hash(element);
    return old != NULL;
}

bool scores_remove(struct pool *pool, struct model_elements *set, struct slice member)
{
    unrank(pool, set, names_find(set->items, member));
    return members_remove(pool, set, member);
}

bool fields_put(struct pool *pool, struct model_elements *hash, struct slice name,
                struct slice value)
{
    const struct element *old = names_find(hash->items, name);
    if (old == NULL || !slice_equal(old->value, value)) {
        hash->items = names_put(pool, hash->items, element_new(pool, name, value, 0));
    }
    return old != NULL;
}

bool fields_remove(struct pool *pool, struct model_elements *hash, struct slice name)
{
    fields_set_deadline(pool, hash, name, DEADLINE_NONE);
    return members_remove(pool, hash, name);
}

struct model_deadline fields_deadline(const struct model_elements *hash, struct slice name)
{
    const struct field_deadline *field = names_find(hash->deadlines, name);
    return field != NULL ? field->deadline : DEADLINE_NONE;
}

static bool is_due_sooner(const void *item, const void *probe)
{
    const struct field_deadline *a = item;
    const struct field_deadline *b = probe;
    return a->deadline.ms.low != b->deadline.ms.low
               ? a->deadline.ms.low < b->deadline.ms.low
               : slice_compare(a->element.name, b->element.name) < 0;
}

void fields_set_deadline(struct pool *pool, struct model_elements *hash, struct slice name,
                         struct model_deadline deadline)
{
    const struct field_deadline *old = names_find(hash->deadlines, name);
    if (old != NULL) {
        size_t rank = rope_rank(hash->by_deadline, is_due_sooner, old);
        hash->by_deadline = rope_remove(pool, hash->by_deadline, rank);
    }
    if (deadline.ms.low == NO_DEADLINE) {
        hash->deadlines = names_remove(pool, hash->deadlines, name);
        return;
    }
    uint64_t sum = hash_mix((uint64_t)deadline.ms.low, (uint64_t)deadline.ms.high);
    sum = hash_mix(hash_mix(sum, (uintptr_t)deadline.origin), deadline.is_relative);
    struct field_deadline *field = POOL_TAKE(pool, struct field_deadline, 1);
    *field = (struct field_deadline){{.item = {text_hash(sum, name)}, .name = name}, deadline};
    hash->deadlines = names_put(pool, hash->deadlines, field);
    hash->by_deadline = rope_insert(pool, hash->by_deadline,
                                    rope_rank(hash->by_deadline, is_due_sooner, field), field);
}
