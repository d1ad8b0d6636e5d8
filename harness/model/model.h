/*
 * What commands do to keys, and what they reply. It shares no code with lapse-server, and real
 * servers are its oracle.
 *
 * Times and deadlines are ranges, some values are opaque, and some commands answer by chance, so a
 * request can have several outcomes. The model yields every one that agrees with the recorded
 * replies. If it yields none, the request cannot have happened.
 */
#pragma once

#include "harness/model/commands.h"
#include "proto/value.h"

/* Values borrow the bytes of the arguments and the reply, which must outlive the model. */
struct model_call {
    const struct model_command *command; /* never NULL */
    int db;
    const struct slice *args;
    size_t count;
    const struct resp_value *reply; /* in RESP2 or RESP3; NULL if it is not known */
    /* A command with MODEL_DATABASE is applied to the keys of this name alone. FLUSHALL asks for
     * it in `db` and in the first 16 databases, and passes over those that `get` refuses. */
    struct slice only_key;
};

enum model_fate {
    FATE_ALIVE = 1,
    FATE_DUE = 2,
    FATE_EITHER = FATE_ALIVE | FATE_DUE,
};

/* The node, as a request finds it. A question must get the same answer throughout a run. */
struct model_world {
    /* False if the caller cannot say, which ends the run with MODEL_NEEDS_KEY. */
    bool (*get)(void *context, int db, struct slice key, const struct model_value **value);
    /* Asked of each key and field that the request meets and that may have a deadline. Deadlines
     * that are equal in every member share one fate within an outcome. Those that start after
     * `due_by_ms` are alive without asking. */
    enum model_fate (*fate)(void *context, const struct model_deadline *deadline);
    int64_t due_by_ms;
    /* Whether the key may have been evicted by now. May be NULL. */
    bool (*may_be_evicted)(void *context, int db, struct slice key,
                           const struct model_value *value);
    void *context;
};

/* One command, or those of a transaction, which take effect at one moment. */
struct model_request {
    const struct model_call *calls;
    size_t count;
    struct range wall;  /* the node's clock at that moment, in Unix milliseconds */
    const void *origin; /* goes into the deadlines that it sets */
    bool is_transaction;
    /* It came from a primary: nothing is due, and a deadline in the past is stored as it is. */
    bool is_replicated;
    bool ignores_ttl_replies; /* any time left, or deadline, that a reply shows is accepted */
    bool has_no_epoch;        /* Unix times in arguments and replies cannot be placed on `wall` */
    /* Rules out what only some servers do. They may count a due field in HLEN, and keep a hash of
     * due fields, which then has none and also stands for no key. They may take an equal deadline
     * for a later or a sooner one, round a TTL either way, need not count a second delivery, and
     * may let a time overflow. */
    bool is_strict;
    bool is_clock_behind; /* it has stepped back, and is below an earlier reading */
    /* The node may turn writes away, which a script can catch and keep to itself. */
    bool may_refuse_writes;
};

/* One key that a request looked at. */
struct model_touch {
    int db;
    struct slice key;
    const struct model_value *stored; /* as `get` gave it */
    /* Without what was due or evicted, and narrowed to what the replies showed. */
    const struct model_value *found;
    const struct model_value *left;
    bool is_written; /* by the request itself; if not, `left` is `found` */
};

struct model_outcome {
    const struct model_touch *touches;
    size_t count;
    bool is_guess; /* some reply was accepted unchecked, as it depended on an opaque value */
};

enum model_status {
    MODEL_DONE,
    /* A script or SORT reached a key that `get` refused. Outcomes already yielded are void. */
    MODEL_NEEDS_KEY,
    /* Bad or unknown arguments, a script that cannot be followed, or too many outcomes. Those
     * already yielded are void, and anything may have happened to the keys that it may write. */
    MODEL_NOT_UNDERSTOOD,
};

/* Owns every value that it makes, until it is freed. */
struct model;
struct model *model_new(void);
void model_free(struct model *model);

/* Lets EVALSHA find a script. The text must outlive the model. */
void model_add_script(struct model *model, struct slice text);

/* Returns false to stop the run. The outcome lasts for the call; its values, for good. It may
 * start other runs. */
typedef bool model_outcome_visitor(void *context, const struct model_outcome *outcome);
enum model_status model_run(struct model *model, const struct model_request *request,
                            const struct model_world *world, model_outcome_visitor *visit,
                            void *context);

/* After a run without outcomes: which call's reply fitted nothing, in the attempt that got
 * furthest. If `expected` is not NULL, appends what that attempt would have replied. */
size_t model_last_mismatch(const struct model *model, struct buffer *expected);

/* A string with no deadline. The bytes must outlive the model. */
const struct model_value *model_string(struct model *model, struct slice bytes);

/*
 * Whether an error says that the node turned the command away before it met any key, as READONLY,
 * LOADING, OOM, MOVED or an unknown command do. Such a call did nothing and tells nothing.
 */
bool model_is_refusal(const struct resp_value *reply);
/* False for an error that it accepts whatever the keys hold. */
bool model_judges_error(const struct model_command *command, const struct resp_value *error,
                        bool is_strict);
