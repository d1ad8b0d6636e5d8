#include "store/encoding.h"

const struct encoding_limits default_encoding_limits = {
    .hash_max_listpack_entries = 512,
    .hash_max_listpack_value = 64,
    .list_max_listpack_size = -2,
    .set_max_intset_entries = 512,
    .set_max_listpack_entries = 128,
    .set_max_listpack_value = 64,
    .zset_max_listpack_entries = 128,
    .zset_max_listpack_value = 64,
    .stream_node_max_entries = 100,
    .stream_node_max_bytes = 4096,
};

const char *encoding_name(enum encoding encoding)
{
    static const char *const names[] = {
        [ENCODING_LISTPACK] = "listpack", [ENCODING_LISTPACK_WITH_DEADLINES] = "listpackex",
        [ENCODING_INTSET] = "intset",     [ENCODING_HASHTABLE] = "hashtable",
        [ENCODING_SKIPLIST] = "skiplist", [ENCODING_QUICKLIST] = "quicklist",
        [ENCODING_STREAM] = "stream",
    };
    return names[encoding];
}
