/*
 * A key, its value and its deadline, in one allocation: one cache line for a typical cached
 * string. A collection is held by pointer. The members of large collections are entries too.
 */
#pragma once

#include <stdint.h>

#include "base/clock.h"
#include "base/slice.h"
#include "store/value.h"

#define ENTRY_MAX_LENGTH UINT32_MAX

/* In short_key_length: both lengths are 32-bit words at the start of `bytes`. */
enum {
    ENTRY_LONG_FORM = UINT8_MAX
};

struct entry {
    struct wall_time deadline;
    uint32_t deadline_handle; /* where a deadline_index holds it */
    uint32_t type : 3;
    uint32_t has_deadline : 1;
    uint32_t usage : 24; /* recency or frequency, for eviction */
    uint8_t short_key_length;
    uint8_t short_value_length;
    char bytes[];
};

struct entry *entry_new_string(struct slice key, struct slice string);
/* The caller writes its bytes. */
struct entry *entry_new_unfilled(struct slice key, size_t length);
/* Owns `value`. */
struct entry *entry_new_collection(struct slice key, struct value *value);
/* A deep copy under another key, deadline included. */
struct entry *entry_copy(const struct entry *entry, struct slice key);
/* Accepts NULL. May run off the loop. */
void entry_free(struct entry *entry);

/* These two consume `entry`, which nothing may point to. Added bytes are zero. */
struct entry *entry_rename(struct entry *entry, struct slice key);
struct entry *entry_resize_string(struct entry *entry, size_t length);

/* Includes a collection's billed bytes. */
size_t entry_footprint(const struct entry *entry);

static inline uint32_t entry_long_length(const struct entry *entry, size_t which)
{
    uint32_t length;
    memcpy(&length, entry->bytes + which * sizeof length, sizeof length);
    return length;
}

static inline struct slice entry_key(const struct entry *entry)
{
    if (entry->short_key_length != ENTRY_LONG_FORM) {
        return (struct slice){entry->bytes, entry->short_key_length};
    }
    return (struct slice){entry->bytes + 2 * sizeof(uint32_t), entry_long_length(entry, 0)};
}

static inline struct slice entry_string(const struct entry *entry)
{
    struct slice key = entry_key(entry);
    bool is_long = entry->short_key_length == ENTRY_LONG_FORM;
    return (struct slice){key.data + key.length,
                          is_long ? entry_long_length(entry, 1) : entry->short_value_length};
}

static inline char *entry_writable_string(struct entry *entry)
{
    return entry->bytes + (entry_string(entry).data - entry->bytes);
}

static inline enum value_type entry_type(const struct entry *entry)
{
    return (enum value_type)entry->type;
}

static inline struct value *entry_collection(const struct entry *entry)
{
    struct value *value;
    memcpy(&value, entry_string(entry).data, sizeof value);
    return value;
}

static inline bool entry_has_deadline(const struct entry *entry)
{
    return entry->has_deadline;
}

/* Only for an entry that is in no deadline_index. */
static inline void entry_set_deadline(struct entry *entry, struct wall_time deadline)
{
    entry->deadline = deadline;
    entry->has_deadline = true;
}

/* As in Redis, a key is still alive during the millisecond of its deadline. */
static inline bool entry_is_expired(const struct entry *entry, struct wall_time now)
{
    return entry->has_deadline && entry->deadline.ms < now.ms;
}
