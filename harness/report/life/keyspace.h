/* What one node stores as a history is retold. Each change of a key's state ends a span. */
#pragma once

#include <jansson.h>

#include "harness/model/value.h"
#include "harness/report/life/life.h"

struct stored_key {
    const struct model_value *value;
    struct life_span span; /* the one that is open */
    bool is_listed;
};

/* Set the first three members, and zero the rest. Times must never go back. */
struct retold_keyspace {
    const struct history *history;
    struct lives *lives;
    int node;
    bool is_replica;
    bool holds_unknown_keys;           /* as after a restart */
    const struct history_event *clock; /* its last setting, or NULL */
    json_t *indexes;                   /* into `keys`, by database and name */
    ARRAY(struct stored_key) keys;
    ARRAY(size_t) listed; /* at least those that are not absent */
    struct buffer scratch;
};

/* What its clock reads then, in Unix milliseconds. */
int64_t retold_wall_ms(const struct retold_keyspace *keyspace, int64_t time);

const struct model_value *retold_get(struct retold_keyspace *keyspace, int db, struct slice key);
void retold_set(struct retold_keyspace *keyspace, int db, struct slice key,
                const struct model_value *value, int64_t time);
/* Notes that the key was still stored just before `time`, even if it was due. */
void retold_witness(struct retold_keyspace *keyspace, int db, struct slice key, int64_t time);

/* Leaves in `listed` just the keys that are not absent. */
void retold_prune(struct retold_keyspace *keyspace);
/* Takes another node's keys in place of its own. With NULL, it holds none. */
void retold_replace(struct retold_keyspace *keyspace, struct retold_keyspace *source, int64_t time);
/* Anything may have become of the keys that start with `prefix`. */
void retold_forget(struct retold_keyspace *keyspace, struct slice prefix, int64_t time);
void retold_change_node(struct retold_keyspace *keyspace, const struct history_event *clock,
                        bool is_replica, int64_t time);

/* Ends the open spans, and frees the rest. */
void retold_finish(struct retold_keyspace *keyspace, int64_t time);
