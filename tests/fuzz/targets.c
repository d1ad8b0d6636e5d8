#include "tests/fuzz/targets.h"

#include "tests/support/render.h"

static void append_inline(struct buffer *input, const char *line)
{
    buffer_printf(input, "%s\n", line);
}

static const struct fuzz_target targets[] = {
    {"resp", fuzz_resp, append_inline},
    {"upstream", fuzz_upstream, render_command},
    {"rdb", fuzz_rdb, NULL},
    {"aof", fuzz_aof, render_command},
    {"config", fuzz_config, NULL},
    {"script", fuzz_script, NULL},
    {"scenario", fuzz_scenario, NULL},
    {"history", fuzz_history, NULL},
};

const struct fuzz_target *fuzz_target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i].name, name) == 0) {
            return &targets[i];
        }
    }
    return NULL;
}
