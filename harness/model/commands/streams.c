/* Commands on the entries of streams. */
#include "harness/model/commands/groups.h"

static const struct model_command rows[] = {
    {"xadd",
     "key [NOMKSTREAM] [MAXLEN [=|~] count|MINID [=|~] id] <*|id> field value [field value ...]",
     MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xtrim", "key <MAXLEN [=|~] count|MINID [=|~] id>", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xdel", "key id [id ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xlen", "key", MODEL_STREAM, 0, NULL, 0},
    {"xrange", "key <-|id> <+|id> [COUNT count]", MODEL_STREAM, 0, NULL, 0},
    {"xrevrange", "key <+|id> <-|id> [COUNT count]", MODEL_STREAM, 0, NULL, 0},
    {"xread", "[COUNT count] [BLOCK milliseconds] STREAMS key <$|id>", MODEL_STREAM, MODEL_BLOCKS,
     NULL, 0},
    {"xsetid", "key id", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xdelex", "key [arg ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xcfgset", "key [arg ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xidmprecord", "key [arg ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xinfo|stream", "key", MODEL_STREAM, 0, NULL, 0},
};

MODEL_GROUP(model_streams, rows);
