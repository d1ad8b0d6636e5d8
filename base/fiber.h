/* A function that runs on a stack of its own, so that it can be left at any depth and continued. */
#pragma once

#include <stdbool.h>

struct fiber;

struct fiber *fiber_new(void (*run)(void *context), void *context);
/* Accepts NULL. It must not be part-way through a run. */
void fiber_free(struct fiber *fiber);

/* Starts `run`, or continues it after fiber_yield. True once it has returned, and then the next
 * call starts it again. */
bool fiber_resume(struct fiber *fiber);
/* Only from within `run`. */
void fiber_yield(struct fiber *fiber);
