#include "harness/model/field.h"

#include "harness/model/deadline.h"

static bool starts_by(const void *item, const void *ms)
{
    return ((const struct field_deadline *)item)->deadline.ms.low <= *(const int64_t *)ms;
}

/* How many fields, from the soonest, are not alive without asking. */
static size_t count_suspects(const struct execution *run, const struct model_elements *hash)
{
    return run->attempt->request->is_replicated
               ? 0
               : rope_rank(hash->by_deadline, starts_by, &run->attempt->world->due_by_ms);
}

static void drop(struct execution *run, struct model_elements *hash, struct slice name)
{
    fields_remove(run->kept, hash, name);
    hash->unreaped += !run->attempt->request->is_strict;
}

void field_drop_due(struct execution *run, struct key *key)
{
    const struct model_elements *old = key_value(key)->elements;
    struct model_elements hash = *old;
    size_t doubtful = 0;
    for (size_t i = 0, count = count_suspects(run, old); i < count; i++) {
        const struct field_deadline *field = rope_at(old->by_deadline, i);
        enum model_fate fate = deadline_fate(run, &field->deadline);
        doubtful += fate == FATE_EITHER;
        if (fate == FATE_DUE) {
            drop(run, &hash, field->element.name);
        }
    }
    if (choose_whether(run, doubtful == rope_size(hash.items), true)) {
        key_narrow(key, NULL);
    } else if (hash.items != old->items) {
        key_narrow_to(run, key, &hash);
    }
}

const struct element *field_find(struct execution *run, struct key *key, struct slice name)
{
    struct model_elements hash = key_elements(key);
    const struct field_deadline *field = names_find(hash.deadlines, name);
    if (field != NULL && deadline_is_due(run, &field->deadline)) {
        drop(run, &hash, name);
        key_narrow_to(run, key, &hash);
    }
    return names_find(hash.items, name);
}

void field_store(struct execution *run, struct key *key, struct slice name, struct slice value,
                 const struct model_deadline *deadline)
{
    struct model_elements hash = key_elements(key);
    fields_put(run->kept, &hash, name, value);
    if (deadline != NULL) {
        fields_set_deadline(run->kept, &hash, name, *deadline);
    }
    key_update(run, key, &hash);
    key->touch.is_written = true;
}

void field_delete(struct execution *run, struct key *key, struct slice name)
{
    struct model_elements hash = key_elements(key);
    fields_remove(run->kept, &hash, name);
    key_update(run, key, &hash);
}

static bool is_listed(const struct resp_value *shown, size_t stride, struct slice name)
{
    for (size_t i = 0; i < shown->count; i += stride) {
        if (slice_equal(shown->items[i].text, name)) {
            return true;
        }
    }
    return false;
}

void field_settle_all(struct execution *run, struct key *key, const struct resp_value *shown,
                      size_t stride)
{
    struct model_elements old = key_elements(key);
    struct model_elements hash = old;
    for (size_t i = 0, count = count_suspects(run, &old); i < count; i++) {
        const struct field_deadline *field = rope_at(old.by_deadline, i);
        bool is_due;
        if (shown_is_list(shown) && deadline_fate(run, &field->deadline) == FATE_EITHER) {
            is_due = !is_listed(shown, stride, field->element.name);
            deadline_settle(run, &field->deadline, is_due);
        } else {
            is_due = deadline_is_due(run, &field->deadline);
        }
        if (is_due) {
            drop(run, &hash, field->element.name);
        }
    }
    if (hash.items != old.items) {
        key_narrow_to(run, key, &hash);
    }
}

struct range field_count(struct execution *run, const struct key *key)
{
    struct model_elements hash = key_elements(key);
    int64_t size = (int64_t)rope_size(hash.items);
    struct range count = {size, size + (int64_t)hash.unreaped};
    for (size_t i = 0, suspects = count_suspects(run, &hash); i < suspects; i++) {
        const struct field_deadline *field = rope_at(hash.by_deadline, i);
        count.low -= deadline_fate(run, &field->deadline) != FATE_ALIVE;
    }
    return count;
}
