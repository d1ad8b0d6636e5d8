#include "harness/model/outcomes.h"

#include "harness/model/contents.h"

enum {
    FEW_OUTCOMES = 4,
    BUCKET_COUNT = 256,
};

static bool is_identical(const struct model_value *a, const struct model_value *b)
{
    return a->bytes.data == b->bytes.data && a->bytes.length == b->bytes.length &&
           a->elements == b->elements && a->type == b->type && a->is_opaque == b->is_opaque &&
           a->may_be_absent == b->may_be_absent && deadline_equal(&a->deadline, &b->deadline);
}

const struct model_value *value_store_keep(struct value_store *store,
                                           const struct model_value *value)
{
    uint64_t hash = hash_mix((uintptr_t)value->bytes.data ^ (uintptr_t)value->elements,
                             (uint64_t)value->deadline.ms.low);
    const struct model_value **recent = &store->recent[hash % RECENT_VALUES];
    if (*recent == NULL || !is_identical(*recent, value)) {
        struct model_value *copy = POOL_TAKE(&store->pool, struct model_value, 1);
        *copy = *value;
        *recent = copy;
    }
    return *recent;
}

static bool can_join(const struct model_value *a, const struct model_value *b)
{
    if (a == b || a == NULL || b == NULL) {
        return a == b;
    }
    struct range x = a->deadline.ms;
    struct range y = b->deadline.ms;
    return a->deadline.origin == b->deadline.origin &&
           a->deadline.is_relative == b->deadline.is_relative && x.low - 1 <= y.high &&
           y.low - 1 <= x.high && contents_cover(a, b) && contents_cover(b, a);
}

static bool is_alike(const struct outcome_entry *entry, const struct attempt *attempt)
{
    if (entry->count != attempt->key_count) {
        return false;
    }
    const struct model_touch *old = entry->touches;
    for (const struct key *key = attempt->first_key; key != NULL; key = key->next, old++) {
        const struct model_touch *touch = &key->touch;
        if (old->is_written != touch->is_written || old->db != touch->db ||
            !slice_equal(old->key, touch->key) || !can_join(old->found, touch->found) ||
            !can_join(old->left, touch->left)) {
            return false;
        }
    }
    return true;
}

static const struct model_value *join(struct value_store *store, const struct model_value *kept,
                                      const struct model_value *other)
{
    if (kept == NULL || other == NULL) {
        return kept;
    }
    struct model_value joined = *kept;
    joined.deadline.ms.low = MIN(kept->deadline.ms.low, other->deadline.ms.low);
    joined.deadline.ms.high = MAX(kept->deadline.ms.high, other->deadline.ms.high);
    return is_identical(&joined, kept) ? kept : value_store_keep(store, &joined);
}

static void widen(struct value_store *store, struct outcome_entry *entry,
                  const struct attempt *attempt)
{
    struct model_touch *old = entry->touches;
    for (const struct key *key = attempt->first_key; key != NULL; key = key->next, old++) {
        old->found = join(store, old->found, key->touch.found);
        old->left = old->is_written ? join(store, old->left, key->touch.left) : old->found;
    }
    entry->is_guess |= attempt->is_guess;
}

static const struct model_value *keep(struct value_store *store, const struct model_value *value,
                                      const struct model_value *stored)
{
    if (value == NULL || value == stored) {
        return value;
    }
    return stored != NULL && is_identical(value, stored) ? stored : value_store_keep(store, value);
}

/* The same for values that can be joined, so the key's deadline is left out. */
static uint64_t hash_of_contents(const struct model_value *value)
{
    if (value == NULL) {
        return 0;
    }
    struct model_value contents = *value;
    contents.deadline = DEADLINE_NONE;
    bool has_fields = value->type == MODEL_HASH && !value->is_opaque;
    return hash_mix(model_value_hash(&contents),
                    has_fields ? rope_hash(value->elements->deadlines) : 0);
}

static uint64_t hash_of(const struct attempt *attempt)
{
    uint64_t hash = 0;
    for (const struct key *key = attempt->first_key; key != NULL; key = key->next) {
        hash = hash_mix(hash, hash_of_contents(key->touch.found));
        hash = hash_mix(hash, hash_of_contents(key->touch.left));
    }
    return hash;
}

static struct outcome_entry **place_in(struct outcome_entry **bucket, const struct attempt *attempt)
{
    while (*bucket != NULL && !is_alike(*bucket, attempt)) {
        bucket = &(*bucket)->next_in_bucket;
    }
    return bucket;
}

/* Of the first outcome that is like the attempt, or else the empty one where it belongs. */
static struct outcome_entry **place_of(struct outcomes *outcomes, const struct attempt *attempt)
{
    struct outcome_entry **place = place_in(&outcomes->few, attempt);
    if (*place != NULL || outcomes->count < FEW_OUTCOMES) {
        return place;
    }
    if (outcomes->buckets == NULL) {
        outcomes->buckets = POOL_TAKE(outcomes->pool, struct outcome_entry *, BUCKET_COUNT);
        memset(outcomes->buckets, 0, BUCKET_COUNT * sizeof(struct outcome_entry *));
    }
    return place_in(&outcomes->buckets[hash_of(attempt) % BUCKET_COUNT], attempt);
}

void outcomes_add(struct outcomes *outcomes, const struct attempt *attempt, struct pool_mark mark)
{
    struct outcome_entry **place = place_of(outcomes, attempt);
    if (*place != NULL) {
        pool_release(&outcomes->store->pool, mark);
        widen(outcomes->store, *place, attempt);
        return;
    }
    struct model_touch *touch = POOL_TAKE(outcomes->pool, struct model_touch, attempt->key_count);
    *place = POOL_TAKE(outcomes->pool, struct outcome_entry, 1);
    **place = (struct outcome_entry){touch, attempt->key_count, .is_guess = attempt->is_guess};
    *(outcomes->last != NULL ? &outcomes->last->next : &outcomes->first) = *place;
    outcomes->last = *place;
    outcomes->count++;
    for (const struct key *key = attempt->first_key; key != NULL; key = key->next, touch++) {
        *touch = key->touch;
        touch->found = keep(outcomes->store, touch->found, touch->stored);
        touch->left =
            touch->is_written ? keep(outcomes->store, touch->left, touch->stored) : touch->found;
    }
}
