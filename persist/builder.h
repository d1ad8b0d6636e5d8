/* Makes a collection out of the elements that an RDB reader shows. */
#pragma once

#include "persist/rdb_visitor.h"
#include "store/view.h"

/* Set the first three and zero the rest. */
struct builder {
    struct rdb_visitor *visitor;
    const struct encoding_limits *limits;
    uint64_t hash_seed;
    struct value *value; /* NULL between collections; value_free it if one is left unfinished */
};

static inline bool builder_supports(enum rdb_kind kind)
{
    return kind >= RDB_LIST && kind <= RDB_STREAM;
}

void builder_begin(struct builder *builder, enum rdb_kind kind);
/* Fails for a duplicate. */
bool builder_add(struct builder *builder, const struct rdb_element *element, struct error *error);
/* NULL when it is void. */
struct entry *builder_finish(struct builder *builder, struct slice key);
