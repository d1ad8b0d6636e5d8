/* What the commands that change a string in place have in common. */
#pragma once

#include "server/call.h"

/* Makes the string at args[1] `length` bytes long, and returns them for writing. It keeps its
 * deadline, and added bytes are zero. With a NULL `entry` the key is created. */
static inline char *string_edit(struct call *call, struct entry *entry, size_t length)
{
    if (entry == NULL) {
        entry = entry_resize_string(entry_new_string(call->args[1], SLICE("")), length);
        keyspace_put(call->access, entry);
        return entry_writable_string(entry);
    }
    return keyspace_edit_string(call->access, entry, length);
}

static inline struct slice string_or_empty(const struct entry *entry)
{
    return entry == NULL ? SLICE("") : entry_string(entry);
}

/* What the primary accepted, a replica with a smaller limit must still apply. */
static inline uint64_t string_max_length(const struct call *call)
{
    return call_is_replayed(call) ? ENTRY_MAX_LENGTH : (uint64_t)call->node->config->max_bulk_bytes;
}
