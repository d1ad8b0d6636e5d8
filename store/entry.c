#include "store/entry.h"

#include "base/alloc.h"
#include "base/contract.h"
#include "store/footprint.h"

static bool needs_long_form(size_t key_length, size_t value_length)
{
    return key_length >= ENTRY_LONG_FORM || value_length > UINT8_MAX;
}

static size_t size_for(size_t key_length, size_t value_length)
{
    size_t lengths = needs_long_form(key_length, value_length) ? 2 * sizeof(uint32_t) : 0;
    size_t size = offsetof(struct entry, bytes) + lengths + key_length + value_length;
    return MAX(size, sizeof(struct entry));
}

/* Returns where the key goes. */
static char *store_lengths(struct entry *entry, size_t key_length, size_t value_length)
{
    if (!needs_long_form(key_length, value_length)) {
        entry->short_key_length = (uint8_t)key_length;
        entry->short_value_length = (uint8_t)value_length;
        return entry->bytes;
    }
    REQUIRE(key_length <= ENTRY_MAX_LENGTH && value_length <= ENTRY_MAX_LENGTH);
    uint32_t lengths[] = {(uint32_t)key_length, (uint32_t)value_length};
    entry->short_key_length = ENTRY_LONG_FORM;
    memcpy(entry->bytes, lengths, sizeof lengths);
    return entry->bytes + sizeof lengths;
}

/* The value has `length` bytes, and starts with `prefix`. */
static struct entry *entry_new(struct slice key, struct slice prefix, size_t length)
{
    struct entry *entry = allocate(size_for(key.length, length));
    *entry = (struct entry){.type = VALUE_STRING};
    char *bytes = store_lengths(entry, key.length, length);
    if (key.length > 0) {
        memcpy(bytes, key.data, key.length);
    }
    if (prefix.length > 0) {
        memcpy(bytes + key.length, prefix.data, prefix.length);
    }
    return entry;
}

static struct entry *inherit(struct entry *entry, const struct entry *original)
{
    entry->deadline = original->deadline;
    entry->deadline_handle = original->deadline_handle;
    entry->type = original->type;
    entry->has_deadline = original->has_deadline;
    entry->usage = original->usage;
    return entry;
}

struct entry *entry_new_string(struct slice key, struct slice string)
{
    return entry_new(key, string, string.length);
}

struct entry *entry_new_unfilled(struct slice key, size_t length)
{
    return entry_new(key, SLICE(""), length);
}

struct entry *entry_new_collection(struct slice key, struct value *value)
{
    struct entry *entry = entry_new_string(key, (struct slice){(char *)&value, sizeof value});
    entry->type = value->ops->type & 7;
    value->billed_bytes = value->ops->footprint(value);
    return entry;
}

struct entry *entry_copy(const struct entry *entry, struct slice key)
{
    if (entry_type(entry) == VALUE_STRING) {
        return inherit(entry_new_string(key, entry_string(entry)), entry);
    }
    struct value *value = entry_collection(entry);
    return inherit(entry_new_collection(key, value->ops->copy(value)), entry);
}

void entry_free(struct entry *entry)
{
    if (entry != NULL && entry_type(entry) != VALUE_STRING) {
        struct value *value = entry_collection(entry);
        entry_free(value->alarm);
        value_free(value);
    }
    free(entry);
}

struct entry *entry_rename(struct entry *entry, struct slice key)
{
    struct entry *renamed = inherit(entry_new_string(key, entry_string(entry)), entry);
    free(entry);
    return renamed;
}

struct entry *entry_resize_string(struct entry *entry, size_t length)
{
    struct slice key = entry_key(entry);
    struct slice kept = slice_head(entry_string(entry), length);
    struct entry *resized;
    if (needs_long_form(key.length, length) == (entry->short_key_length == ENTRY_LONG_FORM)) {
        /* Whole size classes make a run of appends linear. */
        resized = reallocate(entry, footprint_of(size_for(key.length, length)));
        store_lengths(resized, key.length, length);
    } else {
        resized = inherit(entry_new(key, kept, length), entry);
        free(entry);
    }
    memset(entry_writable_string(resized) + kept.length, 0, length - kept.length);
    return resized;
}

size_t entry_footprint(const struct entry *entry)
{
    size_t bytes = footprint_of(size_for(entry_key(entry).length, entry_string(entry).length));
    return entry_type(entry) == VALUE_STRING ? bytes
                                             : bytes + entry_collection(entry)->billed_bytes;
}
