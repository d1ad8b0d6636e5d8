#include "persist/builder.h"

#include "base/contract.h"
#include "store/hash.h"
#include "store/list_value.h"
#include "store/set.h"
#include "store/sorted_set.h"
#include "store/stream_value.h"

void builder_begin(struct builder *builder, enum rdb_kind kind)
{
    REQUIRE(builder_supports(kind));
    if (kind == RDB_STREAM) {
        builder->visitor->stream = stream_value_new();
        builder->visitor->limits = builder->limits;
        builder->value = &builder->visitor->stream->value;
        return;
    }
    builder->value = kind == RDB_LIST   ? list_value_new()
                     : kind == RDB_SET  ? set_new(builder->hash_seed)
                     : kind == RDB_ZSET ? sorted_set_new(builder->hash_seed)
                                        : hash_new(builder->hash_seed);
}

static bool add_if_new(struct builder *builder, const struct rdb_element *element)
{
    struct value *value = builder->value;
    switch (value->ops->type) {
    case VALUE_LIST:
        list_value_push(value, LIST_TAIL, element->member, builder->limits);
        return true;
    case VALUE_SET:
        return set_add(value, element->member, builder->limits);
    case VALUE_SORTED_SET:
        return sorted_set_put(value, element->member, element->score, builder->limits);
    default:
        return hash_put(value,
                        &(struct member){.name = element->member,
                                         .value = element->value,
                                         .has_deadline = element->has_deadline,
                                         .deadline = element->deadline},
                        builder->limits);
    }
}

bool builder_add(struct builder *builder, const struct rdb_element *element, struct error *error)
{
    return add_if_new(builder, element) || error_set(error, "an element appears twice");
}

struct entry *builder_finish(struct builder *builder, struct slice key)
{
    struct value *value = builder->value;
    builder->value = NULL;
    builder->visitor->stream = NULL;
    if (value_is_void(value)) {
        value_free(value);
        return NULL;
    }
    return entry_new_collection(key, value);
}
