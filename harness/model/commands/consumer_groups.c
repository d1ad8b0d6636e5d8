/* Commands on the consumer groups of streams. */
#include "harness/model/commands/groups.h"

static const struct model_command rows[] = {
    {"xgroup|create", "key group <$|id> [MKSTREAM]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xgroup|setid", "key group <$|id>", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xgroup|destroy", "key group", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xgroup|createconsumer", "key group consumer", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xgroup|delconsumer", "key group consumer", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xreadgroup",
     "GROUP group consumer [COUNT count] [BLOCK milliseconds] [NOACK] STREAMS key unread-or-id",
     MODEL_STREAM, MODEL_WRITES | MODEL_BLOCKS, NULL, 0},
    {"xack", "key group id [id ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xpending", "key group [<-|id> <+|id> count [consumer]]", MODEL_STREAM, 0, NULL, 0},
    {"xclaim", "key group consumer idle-ms id [id ...] [FORCE] [JUSTID]", MODEL_STREAM,
     MODEL_WRITES, NULL, 0},
    {"xautoclaim", "key group consumer idle-ms id [COUNT count] [JUSTID]", MODEL_STREAM,
     MODEL_WRITES, NULL, 0},
    {"xackdel", "key [arg ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xnack", "key [arg ...]", MODEL_STREAM, MODEL_WRITES, NULL, 0},
    {"xinfo|groups", "key", MODEL_STREAM, 0, NULL, 0},
    {"xinfo|consumers", "key group", MODEL_STREAM, 0, NULL, 0},
};

MODEL_GROUP(model_consumer_groups, rows);
