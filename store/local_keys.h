/*
 * The keys whose deadlines a replica's own clients set. Its primary knows nothing of those, so the
 * replica must reap them itself. Set `notes.seed` and zero the rest.
 */
#pragma once

#include "store/deadlines.h"

struct local_keys {
    struct table notes; /* an entry for each key, with the time when something of it falls due */
    struct deadline_index by_time;
    size_t note_bytes;
};

/* When the key or one of its fields may next expire, or NO_NEXT_DEADLINE. */
struct wall_time entry_next_deadline(const struct entry *entry);

/* NULL for a key that is not local. */
static inline const struct entry *local_keys_find(const struct local_keys *local, struct slice key)
{
    return local->notes.count == 0 ? NULL : table_find(&local->notes, key);
}

/* With NO_NEXT_DEADLINE, the key stops being local. */
void local_keys_note(struct local_keys *local, struct slice key, struct wall_time due);
void local_keys_clear(struct local_keys *local);
size_t local_keys_footprint(const struct local_keys *local);
