/* What the commands on streams share: IDs, and which entries a stream has. */
#pragma once

#include "harness/model/commands/groups.h"
#include "harness/model/stream_state.h"

#define LAST_ID ((struct entry_id){UINT64_MAX, UINT64_MAX})
#define ERROR_BAD_ID "ERR Invalid stream ID specified as stream command argument"

/* `sequence` stands in for one that is left out. */
bool id_parse(struct slice text, uint64_t sequence, struct entry_id *id);
struct entry_id id_of(struct execution *run, struct slice text);
struct entry_id take_id(struct execution *run);
/* The first or the last ID of a range, which may be -, + or follow a bracket. */
struct entry_id take_bound(struct execution *run, bool is_end);
struct answer id_show(struct execution *run, struct entry_id id);
/* An element that is named by the ID. */
struct element id_element(struct execution *run, struct entry_id id);
struct entry_id id_at(const struct rope *items, size_t index);
/* Of a rope in the order of IDs: how many come before this one, or up to it. */
size_t id_rank(const struct rope *items, struct entry_id id, bool includes_it);

/* A copy to edit. An absent key gives an empty stream. */
struct stream_draft {
    const struct rope *entries;
    struct stream_state state;
};

struct stream_draft draft_of(const struct key *key);
void draft_write(struct execution *run, struct key *key, const struct stream_draft *draft);
void draft_drop_oldest(struct execution *run, struct stream_draft *draft, size_t count);

/* These settle whether a loose trim took the entries, and narrow the key. */

/* NULL if it is not there. */
const struct stream_entry *entries_find(struct execution *run, struct key *key, struct entry_id id);
size_t entries_count(struct execution *run, struct key *key, const struct resp_value *shown);

struct entry_range {
    struct entry_id first;
    struct entry_id last;
    bool is_empty;
    bool is_reversed;
    uint64_t limit;
};

/* The range of those after an ID. */
struct entry_range entries_after(struct entry_id id, uint64_t limit);
/* Their places in the key as it is left. `shown` is the recorded list of them, or NULL. */
struct places entries_select(struct execution *run, struct key *key,
                             const struct entry_range *range, const struct resp_value *shown);

struct answer entry_show(struct execution *run, const struct stream_entry *entry);
struct answer entries_show(struct execution *run, const struct key *key, struct places places,
                           bool is_reversed);

/* What XREAD and XREADGROUP share. */
struct stream_read {
    uint64_t limit;
    bool may_wait;
    bool needs_no_ack;
    struct args keys;
    const struct slice *ids;
};

struct stream_read take_stream_read(struct execution *run);
/* The recorded entries of the stream that comes next after the answer so far: NULL if they are not
 * known, and empty if it was left out. */
const struct resp_value *stream_read_shown(const struct execution *run, struct slice key,
                                           const struct answer *so_far);
/* A client that waited is told only of the stream that woke it. */
bool stream_read_skips(struct execution *run, const struct stream_read *read, size_t index);
