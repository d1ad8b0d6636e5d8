/* Reads the four containers in which Redis packs a small collection into one string. */
#pragma once

#include "persist/rdb_cursor.h"

enum rdb_packing {
    RDB_UNPACKED,
    RDB_ZIPMAP,
    RDB_ZIPLIST,
    RDB_LISTPACK,
    RDB_INTSET,
};

struct rdb_packed {
    enum rdb_packing packing;
    struct rdb_cursor items;
    uint64_t announced; /* items, or UINT64_MAX when the header does not say */
    uint64_t taken;
    uint64_t integer_size; /* of an intset */
};

/* The string is whole, so these fail only for damage, which `error` then describes. */
bool rdb_packed_open(struct rdb_packed *packed, enum rdb_packing packing, struct slice string,
                     struct error *error);
/* An integer is spelled out in `scratch`. */
bool rdb_packed_take(struct rdb_packed *packed, struct buffer *scratch, struct slice *item);
bool rdb_packed_close(struct rdb_packed *packed);

static inline bool rdb_packed_has_more(const struct rdb_packed *packed)
{
    return packed->items.rest.length > 0;
}
