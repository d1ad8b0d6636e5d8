/* Runs the built programs as a user would: from a shell, in a folder of the test's own. */
#pragma once

#include <criterion/criterion.h>

#include "tests/support/render.h"

struct shell_result {
    int status;
    const char *output; /* standard output and standard error together */
};

/* Enters a new folder, which is also TMPDIR, and puts the programs on the PATH. $PROJECT is the
 * source tree. */
void shell_begin(void);
void shell_end(void);
#define SHELL_SUITE(name) TestSuite(name, .init = shell_begin, .fini = shell_end)

struct shell_result shell(const char *command);
/* Fails the test unless the command ends with that status. Returns its output. */
const char *shell_expecting(int status, const char *command);
/* Repeats it until it succeeds. */
void shell_await(const char *condition);
void write_file(const char *name, const char *contents);

/* A link named redis-server to Debian's redis-check-rdb, which is that program. */
const char *real_redis(void);
/* That one, or else those in $LAPSE_PEERS. NULL after the last. */
const char *real_server(size_t index);
