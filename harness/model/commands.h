/* The commands that the model knows. The checks and the generator both read this one table. */
#pragma once

#include "harness/model/value.h"

enum model_flag {
    MODEL_WRITES = 1 << 0,
    MODEL_BLOCKS = 1 << 1,
    MODEL_POPS = 1 << 2,     /* its reply names elements that it has taken out */
    MODEL_SCRIPT = 1 << 3,   /* EVAL and its kin */
    MODEL_DATABASE = 1 << 4, /* it names no key and concerns them all: FLUSHDB, SWAPDB, KEYS */
    MODEL_NO_DATA = 1 << 5,  /* it neither reads nor changes a key: PING, CONFIG, PUBLISH */
    MODEL_TIMED = 1 << 6,    /* it can set or show a deadline */
    MODEL_STORES = 1 << 7,   /* it replaces its target, and so clears the target's deadline */
};

struct execution;
struct answer;

struct model_command {
    const char *name; /* in lower case; a subcommand is "xgroup|create" */
    /* Its arguments, written as in docs/commands.md. The words `key`, `source`, `target` and
     * `new-key` are keys. Beside a `target`, a `key` is only read. */
    const char *syntax;
    enum model_type type; /* of its keys */
    unsigned flags;
    /* NULL if only its keys and flags are known. Then what it writes becomes opaque. */
    struct answer (*run)(struct execution *run);
    unsigned variant; /* tells apart the commands that share one `run` */
};

size_t model_command_count(void);
const struct model_command *model_command_at(size_t index);
/* NULL if it is not in the table. */
const struct model_command *model_command_find(const struct slice *args, size_t count);

/* Visits the keys that the command names, and says which it may write. Each may come twice. */
typedef void model_key_visitor(void *context, int db, struct slice key, bool is_written);
void model_command_keys(const struct model_command *command, int db, const struct slice *args,
                        size_t count, model_key_visitor *visit, void *context);
