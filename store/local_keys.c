#include "store/local_keys.h"

struct wall_time entry_next_deadline(const struct entry *entry)
{
    struct wall_time key = entry_has_deadline(entry) ? entry->deadline : NO_NEXT_DEADLINE;
    struct wall_time field =
        entry_type(entry) == VALUE_HASH ? entry_collection(entry)->next_deadline : NO_NEXT_DEADLINE;
    return key.ms < field.ms ? key : field;
}

void local_keys_note(struct local_keys *local, struct slice key, struct wall_time due)
{
    uint64_t hash = table_hash(&local->notes, key);
    struct entry *note = table_find(&local->notes, key);
    if (note != NULL) {
        deadline_index_remove(&local->by_time, note);
    } else if (due.ms != NO_NEXT_DEADLINE.ms) {
        note = entry_new_string(key, SLICE(""));
        table_insert(&local->notes, note, hash);
        local->note_bytes += entry_footprint(note);
    } else {
        return;
    }
    if (due.ms != NO_NEXT_DEADLINE.ms) {
        entry_set_deadline(note, due);
        deadline_index_add(&local->by_time, note);
        return;
    }
    local->note_bytes -= entry_footprint(note);
    table_remove(&local->notes, note, hash);
    entry_free(note);
}

void local_keys_clear(struct local_keys *local)
{
    deadline_index_clear(&local->by_time);
    table_clear(&local->notes, entry_free);
    local->note_bytes = 0;
}

size_t local_keys_footprint(const struct local_keys *local)
{
    return local->note_bytes + local->notes.footprint + deadline_index_footprint(&local->by_time);
}
