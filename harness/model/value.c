#include "harness/model/value.h"

#include "harness/model/contents.h"
#include "harness/model/stream_state.h"

enum {
    MOST_COUNTS_COMPARED = 64 /* in a group, so that a long list costs no more */
};

const struct model_value *model_anything(void)
{
    static const struct model_value anything = {
        .is_opaque = true, .may_be_absent = true, .deadline.ms = {-FAR_AWAY, NO_DEADLINE}};
    return &anything;
}

const char *model_type_name(enum model_type type)
{
    static const char *const names[] = {
        [MODEL_ANY_TYPE] = "any",  [MODEL_STRING] = "string",   [MODEL_HASH] = "hash",
        [MODEL_LIST] = "list",     [MODEL_SORTED_SET] = "zset", [MODEL_SET] = "set",
        [MODEL_STREAM] = "stream",
    };
    return names[type];
}

static bool is_same_rope(const struct rope *a, const struct rope *b)
{
    return rope_size(a) == rope_size(b) && rope_hash(a) == rope_hash(b);
}

static bool is_emptied_hash(const struct model_value *value)
{
    return value->type == MODEL_HASH && !value->is_opaque && value->elements->items == NULL;
}

bool model_value_may_be_absent(const struct model_value *value)
{
    return value == NULL || value->may_be_absent || is_emptied_hash(value);
}

bool contents_cover(const struct model_value *wide, const struct model_value *narrow)
{
    if (wide->is_opaque) {
        return (wide->type == MODEL_ANY_TYPE || wide->type == narrow->type) &&
               (wide->may_be_absent || !model_value_may_be_absent(narrow));
    }
    if (narrow->is_opaque || wide->type != narrow->type) {
        return false;
    }
    if (wide->type == MODEL_STRING) {
        return text_is_alike(wide->bytes, narrow->bytes);
    }
    const struct model_elements *a = wide->elements;
    const struct model_elements *b = narrow->elements;
    if (!is_same_rope(a->items, b->items)) {
        return false;
    }
    if (wide->type == MODEL_STREAM) {
        return entry_id_compare(a->stream->last, b->stream->last) == 0 &&
               a->stream->doubtful >= b->stream->doubtful &&
               is_same_rope(a->stream->groups, b->stream->groups);
    }
    return wide->type != MODEL_HASH ||
           (is_same_rope(a->deadlines, b->deadlines) && a->unreaped >= b->unreaped);
}

/* A script can see the sign of a zero, so a set that may have one is not merged into another. */
static bool signs_cover(const struct model_value *wide, const struct model_value *narrow)
{
    return wide->is_opaque || wide->type != MODEL_SORTED_SET ||
           narrow->elements->minus_zeroes == 0 ||
           narrow->elements->minus_zeroes == wide->elements->minus_zeroes;
}

bool model_value_covers(const struct model_value *wide, const struct model_value *narrow)
{
    if (wide == narrow || narrow == NULL) {
        return wide == narrow || model_value_may_be_absent(wide);
    }
    if (wide == NULL) {
        return false;
    }
    const struct model_deadline *a = &wide->deadline;
    const struct model_deadline *b = &narrow->deadline;
    bool is_any_deadline = a->ms.low <= -FAR_AWAY && a->origin == NULL;
    return a->ms.low <= b->ms.low && a->ms.high >= b->ms.high &&
           (a->origin == b->origin || b->ms.low == NO_DEADLINE || is_any_deadline) &&
           contents_cover(wide, narrow) && signs_cover(wide, narrow);
}

/* Origins are left out, so that it does not depend on addresses. */
uint64_t model_value_hash(const struct model_value *value)
{
    if (value == NULL) {
        return 0;
    }
    uint64_t hash =
        hash_mix((uint64_t)value->deadline.ms.low + value->type, (uint64_t)value->deadline.ms.high);
    if (value->is_opaque) {
        return hash_mix(hash, value->may_be_absent);
    }
    if (value->type == MODEL_STRING) {
        return text_hash(hash, value->bytes);
    }
    if (value->type == MODEL_STREAM) {
        hash = hash_mix(hash, rope_hash(value->elements->stream->groups));
    }
    return hash_mix(hash, rope_hash(value->elements->items));
}

static bool ranges_overlap(struct range a, struct range b)
{
    return a.low <= b.high && b.low <= a.high;
}

static bool may_be_gone(const struct model_value *value, int64_t due_by_ms)
{
    if (model_value_may_be_absent(value) || value->deadline.ms.low <= due_by_ms) {
        return true;
    }
    if (value->type != MODEL_HASH || value->is_opaque) {
        return false;
    }
    size_t size = rope_size(value->elements->items);
    if (rope_size(value->elements->by_deadline) < size) {
        return false;
    }
    const struct field_deadline *last = rope_at(value->elements->by_deadline, size - 1);
    return last->deadline.ms.low <= due_by_ms;
}

/* Whether each field of `a` can be gone, or is the same in `b`. */
static bool fields_are_within(const struct model_elements *a, const struct model_elements *b,
                              int64_t due_by_ms)
{
    for (size_t i = 0; i < rope_size(a->items); i++) {
        const struct element *field = element_at(a->items, i);
        const struct element *other = names_find(b->items, field->name);
        struct range ms = fields_deadline(a, field->name).ms;
        if (ms.low > due_by_ms && (other == NULL || !text_is_alike(field->value, other->value) ||
                                   !ranges_overlap(ms, fields_deadline(b, field->name).ms))) {
            return false;
        }
    }
    return true;
}

static bool streams_match(const struct model_elements *a, const struct model_elements *b)
{
    const struct model_elements *longer = rope_size(a->items) > rope_size(b->items) ? a : b;
    const struct model_elements *shorter = longer == a ? b : a;
    size_t extra = rope_size(longer->items) - rope_size(shorter->items);
    if (extra > longer->stream->doubtful ||
        entry_id_compare(a->stream->last, b->stream->last) != 0 ||
        rope_size(a->stream->groups) != rope_size(b->stream->groups)) {
        return false;
    }
    for (size_t i = 0; i < rope_size(a->stream->groups); i++) {
        const struct consumer_group *x = rope_at(a->stream->groups, i);
        const struct consumer_group *y = rope_at(b->stream->groups, i);
        if (!slice_equal(x->element.name, y->element.name) ||
            entry_id_compare(x->last, y->last) != 0 || x->owners_hash != y->owners_hash) {
            return false;
        }
    }
    return rope_ends_with(longer->items, shorter->items);
}

static bool counts_overlap(const struct rope *a, const struct rope *b)
{
    for (size_t i = 0; i < MIN(MIN(rope_size(a), rope_size(b)), MOST_COUNTS_COMPARED); i++) {
        const struct pending_entry *x = rope_at(a, i);
        const struct pending_entry *y = rope_at(b, i);
        if (x->deliveries.high < y->deliveries.low || y->deliveries.high < x->deliveries.low) {
            return false;
        }
    }
    return true;
}

static const struct rope *groups_of(const struct model_value *value)
{
    bool is_stream = value != NULL && !value->is_opaque && value->type == MODEL_STREAM;
    return is_stream ? value->elements->stream->groups : NULL;
}

bool model_deliveries_match(const struct model_value *original, const struct model_value *copy)
{
    const struct rope *a = groups_of(original);
    const struct rope *b = groups_of(copy);
    for (size_t i = 0; i < MIN(rope_size(a), rope_size(b)); i++) {
        const struct consumer_group *x = rope_at(a, i);
        const struct consumer_group *y = rope_at(b, i);
        if (!counts_overlap(x->pending, y->pending)) {
            return false;
        }
    }
    return true;
}

static bool contents_match(const struct model_value *original, const struct model_value *copy,
                           int64_t due_by_ms)
{
    if (original->is_opaque || copy->is_opaque) {
        return original->type == copy->type || original->type == MODEL_ANY_TYPE ||
               copy->type == MODEL_ANY_TYPE;
    }
    if (original->type == MODEL_STREAM && copy->type == MODEL_STREAM) {
        return streams_match(original->elements, copy->elements);
    }
    if (contents_cover(original, copy)) {
        return true;
    }
    return original->type == MODEL_HASH && copy->type == MODEL_HASH &&
           fields_are_within(original->elements, copy->elements, due_by_ms) &&
           fields_are_within(copy->elements, original->elements, due_by_ms);
}

bool model_value_matches(const struct model_value *original, const struct model_value *copy,
                         int64_t due_by_ms)
{
    if (may_be_gone(original, due_by_ms) && may_be_gone(copy, due_by_ms) &&
        (model_value_may_be_absent(original) || model_value_may_be_absent(copy))) {
        return true;
    }
    return original != NULL && copy != NULL &&
           ranges_overlap(original->deadline.ms, copy->deadline.ms) &&
           contents_match(original, copy, due_by_ms);
}

bool model_value_may_hide_fields(const struct model_value *value)
{
    return value != NULL && value->type == MODEL_HASH && !value->is_opaque &&
           value->elements->unreaped > 0;
}

const struct model_deadline *model_value_first_deadline(const struct model_value *value)
{
    if (value == NULL) {
        return NULL;
    }
    const struct model_deadline *first = &value->deadline;
    if (value->type == MODEL_HASH && !value->is_opaque && value->elements->by_deadline != NULL) {
        const struct field_deadline *field = rope_at(value->elements->by_deadline, 0);
        first = field->deadline.ms.low < first->ms.low ? &field->deadline : first;
    }
    return first->ms.low != NO_DEADLINE ? first : NULL;
}

bool model_value_is_surely_due(const struct model_value *value, int64_t clock_ms)
{
    if (value->deadline.ms.high < clock_ms) {
        return true;
    }
    if (value->type != MODEL_HASH || value->is_opaque || value->elements->by_deadline == NULL) {
        return false;
    }
    size_t count = rope_size(value->elements->by_deadline);
    bool is_due = count == rope_size(value->elements->items);
    for (size_t i = count; is_due && i-- > 0;) {
        const struct field_deadline *field = rope_at(value->elements->by_deadline, i);
        is_due = field->deadline.ms.high < clock_ms;
    }
    return is_due;
}

bool model_value_holds(const struct model_value *value, struct slice bytes)
{
    if (value == NULL || value->is_opaque || value->type == MODEL_STREAM) {
        return false;
    }
    if (value->type == MODEL_STRING) {
        return text_is_alike(value->bytes, bytes);
    }
    const struct rope *items = value->elements->items;
    if (value->type != MODEL_LIST && names_find(items, bytes) != NULL) {
        return true;
    }
    bool is_list = value->type == MODEL_LIST;
    for (size_t i = 0; (is_list || value->type == MODEL_HASH) && i < rope_size(items); i++) {
        const struct element *element = element_at(items, i);
        if (text_is_alike(is_list ? element->name : element->value, bytes)) {
            return true;
        }
    }
    return false;
}
