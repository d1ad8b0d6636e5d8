/* DUMP and RESTORE. */
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"
#include "harness/model/payload.h"

static struct answer run_dump(struct execution *run)
{
    struct key *key = key_named(run, take_last_arg(run));
    struct slice bytes;
    if (!key_exists(key)) {
        return answer_nil();
    }
    if (!shown_text(run->shown, &bytes)) {
        return answer_of_kind(run->shown != NULL ? ANSWER_OTHER : ANSWER_UNKNOWN);
    }
    const struct model_value *value = key_value(key);
    struct payload payload = payload_decode(run, bytes, value->deadline);
    const struct model_value *dumped = payload.value;
    if (payload.is_cut_short) {
        return answer_if(false);
    }
    /* A payload may hold due fields, or leave them out. */
    if (value->type == MODEL_HASH && !value->is_opaque &&
        field_count(run, key).low != field_count(run, key).high) {
        return answer_if(dumped->type == MODEL_HASH || dumped->type == MODEL_ANY_TYPE);
    }
    return answer_if(model_value_matches(value, dumped, -FAR_AWAY - 1));
}

enum {
    REPLACES = 1 << 0,
    IS_ABSOLUTE = 1 << 1,
};

static struct answer run_restore(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t ms = take_at_least(run, 0);
    struct slice payload = take_arg(run);
    unsigned options = 0;
    while (args_remain(run)) {
        options |= take_flags(run, "replace absttl");
        if (take_flag(run, "idletime freq") == 0) {
            break;
        }
        take_at_least(run, 0);
    }
    take_end(run);
    struct expiry expiry = ms == 0
                               ? EXPIRY_NOT_STATED
                               : expiry_at(run, ms, options & IS_ABSOLUTE ? SINCE_EPOCH : IN_MS);
    struct key *key = key_named(run, name);
    if (key_exists(key) && !(options & REPLACES)) {
        stop_with_error(run, "BUSYKEY Target key name already exists.");
    }
    if (choose_whether(run, run->shown == NULL && !run->attempt->request->is_replicated, true)) {
        stop_rejected(run, "ERR DUMP payload version or checksum are wrong");
    }
    key_write(key, payload_decode(run, payload, DEADLINE_NONE).value);
    key_expire(run, key, &expiry);
    return answer_ok();
}

#define RESTORE_SYNTAX "key milliseconds payload [REPLACE] [ABSTTL] [IDLETIME seconds|FREQ count]"

static const struct model_command rows[] = {
    {"dump", "key", MODEL_ANY_TYPE, 0, run_dump, 0},
    {"restore", RESTORE_SYNTAX, MODEL_ANY_TYPE, MODEL_WRITES | MODEL_TIMED, run_restore, 0},
    {"restore-asking", RESTORE_SYNTAX, MODEL_ANY_TYPE, MODEL_WRITES | MODEL_TIMED, run_restore, 0},
};

MODEL_GROUP(model_dumps, rows);
