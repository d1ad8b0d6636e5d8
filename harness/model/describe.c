/* Puts values into words, for findings. */
#include <inttypes.h>

#include "harness/model/answer.h"
#include "harness/model/stream_state.h"

enum {
    MOST_NAMED = 4
};

static const char *noun_of(enum model_type type)
{
    return type == MODEL_SORTED_SET ? "sorted set" : model_type_name(type);
}

static void describe_name(struct buffer *out, enum model_type type, const struct element *element)
{
    if (type == MODEL_STREAM) {
        struct entry_id id = entry_id_unpack(element->name);
        buffer_printf(out, "%" PRIu64 "-%" PRIu64, id.ms, id.sequence);
    } else {
        answer_describe_bytes(out, element->name);
    }
}

static void describe_collection(struct buffer *out, const struct model_value *value)
{
    enum model_type type = value->type;
    const struct rope *items =
        type == MODEL_SORTED_SET ? value->elements->by_score : value->elements->items;
    bool has_braces = type == MODEL_HASH || type == MODEL_SET;
    buffer_printf(out, "the %s %c", noun_of(type), has_braces ? '{' : '[');
    for (size_t i = 0; i < MIN(rope_size(items), MOST_NAMED); i++) {
        const struct element *element = element_at(items, i);
        buffer_append_text(out, i > 0 ? ", " : "");
        describe_name(out, type, element);
        if (type == MODEL_HASH || type == MODEL_SORTED_SET) {
            struct answer detail =
                type == MODEL_HASH ? answer_bulk(element->value) : answer_score(element->score);
            buffer_append_text(out, ": ");
            answer_describe(out, &detail);
        }
    }
    if (rope_size(items) > MOST_NAMED) {
        buffer_printf(out, ", ... %zu more", rope_size(items) - MOST_NAMED);
    }
    buffer_append_byte(out, has_braces ? '}' : ']');
}

void model_value_describe(struct buffer *out, const struct model_value *value)
{
    if (value == NULL) {
        buffer_append_text(out, "nothing");
    } else if (value->type == MODEL_ANY_TYPE) {
        buffer_append_text(out, "an unknown value");
    } else if (value->is_opaque) {
        buffer_printf(out, "some %s", noun_of(value->type));
    } else if (value->type == MODEL_STRING) {
        answer_describe_bytes(out, value->bytes);
    } else {
        describe_collection(out, value);
    }
}

struct extras {
    const struct element *first[MOST_NAMED];
    size_t count;
};

static void add_extra(struct extras *extras, const struct element *element)
{
    if (extras->count < MOST_NAMED) {
        extras->first[extras->count] = element;
    }
    extras->count++;
}

/* An element of a list can come several times, so each in `others` answers for one. */
static void find_list_extras(struct extras *extras, const struct rope *items,
                             const struct rope *others)
{
    struct pool pool = {0};
    const struct rope *sorted = NULL;
    for (size_t i = 0; i < rope_size(others); i++) {
        const struct element *other = element_at(others, i);
        sorted = rope_insert(&pool, sorted, names_rank(sorted, other->name), other);
    }
    for (size_t i = 0; i < rope_size(items); i++) {
        const struct element *element = element_at(items, i);
        if (names_find(sorted, element->name) == NULL) {
            add_extra(extras, element);
        }
        sorted = names_remove(&pool, sorted, element->name);
    }
    pool_free(&pool);
}

static void find_named_extras(struct extras *extras, const struct rope *items,
                              const struct rope *others)
{
    for (size_t i = 0; i < rope_size(items); i++) {
        const struct element *element = element_at(items, i);
        const struct element *other = names_find(others, element->name);
        if (other == NULL || other->item.hash != element->item.hash) {
            add_extra(extras, element);
        }
    }
}

size_t model_value_describe_extra(struct buffer *out, const struct model_value *value,
                                  const struct model_value *other)
{
    if (value == NULL || value->elements == NULL ||
        (other != NULL && (other->elements == NULL || other->type != value->type))) {
        return 0;
    }
    struct extras extras = {0};
    (value->type == MODEL_LIST ? find_list_extras : find_named_extras)(
        &extras, value->elements->items, other != NULL ? other->elements->items : NULL);
    if (extras.count > 0 && value->type == MODEL_HASH) {
        buffer_append_text(out, extras.count == 1 ? "field " : "fields ");
    } else if (extras.count > 0 && value->type == MODEL_STREAM) {
        buffer_append_text(out, extras.count == 1 ? "entry " : "entries ");
    }
    for (size_t i = 0; i < MIN(extras.count, MOST_NAMED); i++) {
        if (i > 0) {
            buffer_append_text(out, i + 1 == extras.count ? " and " : ", ");
        }
        describe_name(out, value->type, extras.first[i]);
    }
    if (extras.count > MOST_NAMED) {
        buffer_printf(out, " and %zu more", extras.count - MOST_NAMED);
    }
    return extras.count;
}
