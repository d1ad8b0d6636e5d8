/* Runs Lua scripts against the model. */
#pragma once

#include "harness/model/execution.h"

struct scripts *scripts_new(void);
void scripts_free(struct scripts *scripts);

/* The text must outlive `scripts`. */
void scripts_add(struct scripts *scripts, struct slice text);
bool scripts_find(const struct scripts *scripts, struct slice sha1, struct slice *text);

/* If the script cannot be followed, it sets the attempt's status. */
struct answer scripts_run(struct execution *run, struct slice text, struct args keys,
                          struct args args);
