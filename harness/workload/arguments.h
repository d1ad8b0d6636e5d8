/* What the names in a command's syntax stand for: keys, TTLs, members, ranges and the rest. */
#pragma once

#include "harness/model/commands.h"
#include "harness/workload/syntax.h"
#include "harness/workload/turn.h"

/* Whether arguments_spell can give every argument in the command's syntax a value. */
bool arguments_are_known(const struct model_command *command);

/* Replaces `out` with the command and a value for each term. Its first key is the turn's. It notes
 * in the turn where a key went, and in the pool when that key is due. */
void arguments_spell(struct turn *turn, const struct model_command *command,
                     const struct terms *terms, struct turn_command *out);
