/* What the fuzzer feeds. A target aborts when a property breaks, and returns whatever the input. */
#pragma once

#include "base/buffer.h"

struct fuzz_target {
    const char *name;
    void (*feed)(struct slice input);
    /* How a command is spelled in its input, so that valid ones can be mixed in; may be NULL. */
    void (*append_command)(struct buffer *input, const char *line);
};

/* NULL if there is none. */
const struct fuzz_target *fuzz_target_named(const char *name);

void fuzz_resp(struct slice input);
void fuzz_upstream(struct slice input);
void fuzz_rdb(struct slice input);
void fuzz_aof(struct slice input);
void fuzz_config(struct slice input);
void fuzz_script(struct slice input);
void fuzz_scenario(struct slice input);
void fuzz_history(struct slice input);
