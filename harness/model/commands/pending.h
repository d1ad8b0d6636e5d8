/* A consumer group while a command edits it. */
#pragma once

#include "harness/model/commands/entries.h"

struct group_draft {
    struct key *key;
    struct consumer_group group;
};

/* False if there is no such key or group. */
bool group_find(struct execution *run, struct slice key, struct slice name,
                struct group_draft *draft);
/* The same, but that is an error. */
struct group_draft group_open(struct execution *run, struct slice key, struct slice name);
/* From the next two arguments. */
struct group_draft take_group(struct execution *run);
/* Nothing if it is unchanged. */
void group_write(struct execution *run, const struct group_draft *draft);

/* XNACK leaves an entry pending, with a NULL for its consumer. */
static inline bool pending_belongs_to(const struct element *entry, struct slice consumer)
{
    return entry->value.data != NULL && slice_equal(entry->value, consumer);
}

/* One more, which stops at the largest. */
static inline int64_t pending_count_on(int64_t deliveries)
{
    return deliveries + (deliveries < INT64_MAX);
}

/* NULL if it is not pending. */
const struct pending_entry *group_find_pending(const struct group_draft *draft, struct entry_id id);
void group_put_pending(struct execution *run, struct group_draft *draft, struct entry_id id,
                       struct slice consumer, struct range deliveries, struct range delivered_ms);
bool group_remove_pending(struct execution *run, struct group_draft *draft, struct entry_id id);

/* The node's clock, kept within what can be added to. */
struct range pending_now(const struct execution *run);
struct range pending_idle_ms(const struct execution *run, const struct pending_entry *entry);
/* Whether it has been idle so long. Where that is in doubt, `shown`, which may be NULL, decides: it
 * lists the IDs of those that have, bare or each at the start of a list. */
bool pending_is_idle(struct execution *run, const struct pending_entry *entry, int64_t least_ms,
                     const struct resp_value *shown);
