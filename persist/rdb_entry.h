/* Writes an entry's value in the plainest RDB encoding that can hold it. */
#pragma once

#include "persist/rdb_encoder.h"
#include "store/view.h"

/* An entry as a writer is to see it. */
struct visible_entry {
    const struct entry *entry;
    struct view members; /* of a collection */
};

/* Hides the fields that have a deadline before `horizon`. */
static inline struct visible_entry visible_entry(const struct entry *entry,
                                                 struct wall_time horizon)
{
    bool is_string = entry_type(entry) == VALUE_STRING;
    return (struct visible_entry){entry, {is_string ? NULL : entry_collection(entry), horizon}};
}

bool entry_has_field_deadlines(const struct entry *entry);

/* The oldest of Redis's versions that can hold it. */
enum rdb_version rdb_version_for(const struct entry *entry);

/* An older version leaves out the deadlines of fields. */
void rdb_put_type(struct rdb_encoder *encoder, const struct entry *entry, enum rdb_version version);
void rdb_put_value(struct rdb_encoder *encoder, struct visible_entry visible,
                   enum rdb_version version);
