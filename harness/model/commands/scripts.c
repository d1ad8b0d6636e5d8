/* EVAL and its kin. */
#include "harness/model/script/scripts.h"
#include "harness/model/commands/groups.h"

enum {
    BY_TEXT,
    BY_SHA1,
};

static struct answer run_eval(struct execution *run)
{
    struct slice text = take_arg(run);
    size_t key_count = (size_t)take_at_least(run, 0);
    struct args keys = key_count > 0 ? take_args(run, key_count) : (struct args){0};
    struct args args = args_remain(run) ? take_rest(run, 1) : (struct args){0};
    if (run->variant == BY_SHA1 && !scripts_find(run->attempt->scripts, text, &text)) {
        stop_not_understood(run);
    }
    return scripts_run(run, text, keys, args);
}

#define KEYS_AND_ARGS " numkeys [key ...] [arg ...]"
#define MAY_WRITE (MODEL_SCRIPT | MODEL_WRITES)

static const struct model_command rows[] = {
    {"eval", "script" KEYS_AND_ARGS, MODEL_ANY_TYPE, MAY_WRITE, run_eval, BY_TEXT},
    {"evalsha", "sha1" KEYS_AND_ARGS, MODEL_ANY_TYPE, MAY_WRITE, run_eval, BY_SHA1},
    {"eval_ro", "script" KEYS_AND_ARGS, MODEL_ANY_TYPE, MODEL_SCRIPT, run_eval, BY_TEXT},
    {"evalsha_ro", "sha1" KEYS_AND_ARGS, MODEL_ANY_TYPE, MODEL_SCRIPT, run_eval, BY_SHA1},
    {"fcall", "function" KEYS_AND_ARGS, MODEL_ANY_TYPE, MAY_WRITE, NULL, 0},
    {"fcall_ro", "function" KEYS_AND_ARGS, MODEL_ANY_TYPE, MODEL_SCRIPT, NULL, 0},
};

MODEL_GROUP(model_scripts, rows);
