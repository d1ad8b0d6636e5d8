/* Commands on the deadlines of keys. */
#include "harness/model/commands/groups.h"

#define CONDITIONS "[NX|XX [GT|LT]|<GT|LT> [XX]]"

static struct answer run_expire(struct execution *run)
{
    struct slice name = take_arg(run);
    struct expiry expiry = take_expiry(run, run->variant, INT64_MIN);
    unsigned conditions = take_expiry_conditions(run);
    take_end(run);
    struct key *key = key_named(run, name);
    if (!key_exists(key)) {
        return answer_integer(0);
    }
    struct model_deadline old = key_deadline(key);
    bool is_allowed = deadline_allows(run, conditions, &old, &expiry);
    key_narrow_deadline(run, key, old);
    if (is_allowed) {
        key_expire(run, key, &expiry);
    }
    return answer_integer(is_allowed);
}

static struct answer run_ttl(struct execution *run)
{
    struct key *key = key_named(run, take_last_arg(run));
    if (!key_exists(key)) {
        return answer_integer(-2);
    }
    struct model_deadline deadline = key_deadline(key);
    unsigned form = run->variant | (run->attempt->request->is_strict ? TO_NEAREST : 0);
    struct answer answer = deadline_show(run, &deadline, form, run->shown);
    key_narrow_deadline(run, key, deadline);
    return answer;
}

static struct answer run_persist(struct execution *run)
{
    struct key *key = key_named(run, take_last_arg(run));
    if (!key_exists(key)) {
        return answer_integer(0);
    }
    struct model_deadline old = key_deadline(key);
    bool had_one = deadline_exists(run, &old);
    key_narrow_deadline(run, key, old);
    if (had_one) {
        key_expire(run, key, &EXPIRY_NOT_STATED);
    }
    return answer_integer(had_one);
}

#define SETS (MODEL_WRITES | MODEL_TIMED)

static const struct model_command rows[] = {
    {"expire", "key seconds " CONDITIONS, MODEL_ANY_TYPE, SETS, run_expire, IN_SECONDS},
    {"pexpire", "key milliseconds " CONDITIONS, MODEL_ANY_TYPE, SETS, run_expire, IN_MS},
    {"expireat", "key unix-seconds " CONDITIONS, MODEL_ANY_TYPE, SETS, run_expire,
     IN_SECONDS | SINCE_EPOCH},
    {"pexpireat", "key unix-ms " CONDITIONS, MODEL_ANY_TYPE, SETS, run_expire, SINCE_EPOCH},
    {"ttl", "key", MODEL_ANY_TYPE, MODEL_TIMED, run_ttl, IN_SECONDS},
    {"pttl", "key", MODEL_ANY_TYPE, MODEL_TIMED, run_ttl, IN_MS},
    {"expiretime", "key", MODEL_ANY_TYPE, MODEL_TIMED, run_ttl, IN_SECONDS | SINCE_EPOCH},
    {"pexpiretime", "key", MODEL_ANY_TYPE, MODEL_TIMED, run_ttl, SINCE_EPOCH},
    {"persist", "key", MODEL_ANY_TYPE, SETS, run_persist, 0},
};

MODEL_GROUP(model_deadlines, rows);
