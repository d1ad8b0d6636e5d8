/* What the commands on hashes, lists, sets and sorted sets have in common. */
#pragma once

#include "server/call.h"

/* A missing key gives an empty view. For another type it replies WRONGTYPE and is false. */
bool collection_view(struct call *call, struct slice key, enum value_type type, struct view *view);
/* Creates a missing key, which the caller must then fill. NULL after WRONGTYPE. */
struct entry *collection_for_adding(struct call *call, struct slice key, enum value_type type);
struct value *collection_new(const struct call *call, enum value_type type);

/* Call after changing one: announces the event, and deletes the key if it is now empty. */
void collection_changed(struct call *call, struct entry *entry, struct slice key,
                        const char *event);
/* Takes ownership, puts it under `key` unless it is empty, and replies with its size. Returns
 * whether anything changed. */
bool collection_store(struct call *call, struct slice key, struct value *value, const char *event);

/* The same for a sorted set under args[1], which is streamed as its members and scores. */
void collection_store_scores(struct call *call, struct value *set);

void collection_reply_set(struct call *call, struct view view);
/* A member's name, and with `is_paired` its value or score too, in the form of a list of them. */
void collection_reply_member(struct call *call, enum value_type type, const struct member *member,
                             bool is_paired);
/* The header for `count` of those. RESP3 nests each pair, and RESP2 does not. */
void collection_reply_header(struct call *call, size_t count, bool is_paired);

/* Whole commands on the key at args[1]: HLEN, HDEL, HSCAN, HRANDFIELD and their kin. */
void collection_count(struct call *call, enum value_type type);
void collection_remove(struct call *call, enum value_type type,
                       bool (*remove)(struct value *value, struct slice name));
void collection_scan(struct call *call, enum value_type type);
/* `pairing_word` asks for values or scores, and is NULL for a set. */
void collection_pick(struct call *call, enum value_type type, const char *pairing_word);
