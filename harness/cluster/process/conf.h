/* Writes the config file that a node is started with. */
#pragma once

#include "harness/scenario/scenario.h"

/* Whatever the value holds, it stays the value of this one directive. */
void conf_append(struct buffer *out, const char *name, const char *value);
