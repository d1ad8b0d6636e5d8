/* EVAL and its kin. */
#include "harness/model/commands/groups.h"

static const struct model_command rows[] = {
    {"eval", "script numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT | MODEL_WRITES,
     NULL, 0},
    {"evalsha", "sha1 numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT | MODEL_WRITES,
     NULL, 0},
    {"eval_ro", "script numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT, NULL, 0},
    {"evalsha_ro", "sha1 numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT, NULL, 0},
    {"fcall", "function numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT | MODEL_WRITES,
     NULL, 0},
    {"fcall_ro", "function numkeys [key ...] [arg ...]", MODEL_ANY_TYPE, MODEL_SCRIPT, NULL, 0},
};

MODEL_GROUP(model_scripts, rows);
