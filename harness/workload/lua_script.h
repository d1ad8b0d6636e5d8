/* Writes commands as a Lua script that calls them in turn and returns all their replies. */
#pragma once

#include "harness/workload/turn.h"

/* All zeroes is one without calls. */
struct lua_script {
    struct buffer calls;
    ARRAY(char *) keys;
};

/* The error of a protected call is one of the replies. Any other ends the script. */
void lua_script_add_call(struct lua_script *script, const struct turn_command *call,
                         bool is_protected);
/* Replaces `out` with `verb`, the script and its keys, and frees the script. */
void lua_script_finish(struct lua_script *script, struct slice verb, struct turn_command *out);
