/* What the commands on streams have in common. Functions that return false or NULL have replied. */
#pragma once

#include "server/call.h"
#include "store/stream_group.h"

/* A key that holds a stream, and perhaps one of its groups. All but `key` may be NULL. */
struct stream_place {
    struct slice key;
    struct entry *entry;
    struct stream_value *stream;
    struct stream_group *group;
};

/* True for a missing key too. */
bool streams_find(struct call *call, struct slice key, struct stream_place *place);
bool streams_find_existing(struct call *call, struct slice key, struct stream_place *place);
/* The key at args[1] and the group at args[2]. Only the second insists that they exist. */
bool streams_find_group(struct call *call, struct stream_place *place);
bool streams_find_existing_group(struct call *call, struct stream_place *place);
void streams_reply_no_group(struct call *call, struct slice key, struct slice group);
void streams_create(struct call *call, struct stream_place *place);
/* Call the first after changing its entries, or else the second. `event` may be NULL. */
void streams_changed(struct call *call, const struct stream_place *place, const char *event);
void streams_revised(struct call *call, const struct stream_place *place, const char *event);

/* Finds or creates a consumer, and notes that it was seen. */
struct stream_consumer *streams_meet_consumer(struct call *call, const struct stream_place *place,
                                              struct slice name);
/* The effect that gives a pending entry its owner, time and count on any server. */
void streams_emit_claim(struct call *call, const struct stream_place *place,
                        const struct pending_entry *pending);
/* The effect that gives a group its last ID and its count of entries read. */
void streams_emit_position(struct call *call, const struct stream_place *place);

void reply_invalid_id(struct call *call);
bool argument_id(struct call *call, size_t index, struct stream_id *id);
/* Also takes - and +. */
bool argument_id_or_extreme(struct call *call, size_t index, uint64_t default_sequence,
                            struct stream_id *id);
/* An end of a range, which a leading ( excludes. */
bool argument_first_id(struct call *call, size_t index, struct stream_id *id);
bool argument_last_id(struct call *call, size_t index, struct stream_id *id);
/* Checks a run of IDs, so that a command changes nothing if one is wrong. */
bool arguments_are_ids(struct call *call, size_t first, size_t count);
struct stream_id checked_id(const struct call *call, size_t index);
/* Whether the argument is KEEPREF, DELREF or ACKED. Never replies. */
bool argument_is_references(const struct call *call, size_t index,
                            enum stream_references *references);

void reply_id(struct call *call, struct stream_id id);
void reply_entry(struct call *call, struct stream_entry entry);
/* An array of at most `limit` entries. */
void reply_entries(struct call *call, struct stream_walk walk, uint64_t limit);

/* A clock that has stepped back makes nothing younger than new. */
static inline int64_t streams_age_ms(const struct call *call, struct wall_time then)
{
    return MAX(call->access->now.ms - then.ms, 0);
}
