/* Follows one client through the model, and keeps every keyspace that its replies leave possible.
 */
#pragma once

#include "base/array.h"
#include "harness/model/model.h"
#include "harness/model/pool.h"

struct rig_key {
    int db;
    struct slice name;
    const struct model_value *value;
};

struct rig_keyspace {
    ARRAY(struct rig_key) keys;
};

struct model_rig {
    struct model *model;
    struct pool pool;
    ARRAY(struct rig_keyspace) keyspaces;
    int db;
    struct model_request request; /* its clock and flags are the test's to set */
    bool may_evict;
    bool only_asks; /* the keyspaces stay as they are, whatever the verdict */
};

enum rig_verdict {
    RIG_IMPOSSIBLE,     /* which leaves the keyspaces as they were */
    RIG_NOT_UNDERSTOOD, /* as does this */
    RIG_GUESSED,
    RIG_CHECKED,
};

/* It starts empty, with its clock at RIG_START_MS. */
struct model_rig *model_rig_new(void);
void model_rig_free(struct model_rig *rig);
#define RIG_START_MS INT64_C(1000000)

void model_rig_empty(struct model_rig *rig);
/* Of the first keyspace. */
const struct model_value *model_rig_get(const struct model_rig *rig, const char *key);
void model_rig_put(struct model_rig *rig, const char *key, const struct model_value *value);

/* A line as redis-cli splits it. The reply, which may be NULL, is copied. */
struct model_call model_rig_call(struct model_rig *rig, const char *line,
                                 const struct resp_value *reply);
/* Several calls are a transaction. */
enum rig_verdict model_rig_run(struct model_rig *rig, const struct model_call *calls, size_t count);

/* The same for commands with replies as tests write them, all on one line:
 *
 *     SET k v -> OK; LRANGE l 0 -1 -> [ a b ]; GET l -> -WRONGTYPE; GET none -> nil; INCR n
 *
 * They run one by one, and all but the last must be possible. A line that begins with "MULTI; " is
 * one transaction. It returns the last verdict. */
enum rig_verdict model_rig_play(struct model_rig *rig, const char *line);
/* What the model would have replied to the last impossible one. */
const char *model_rig_expected(const struct model_rig *rig);
