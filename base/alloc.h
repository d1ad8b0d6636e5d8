/*
 * Allocation that never returns NULL; release with free(). Sizes that come from outside are
 * checked against a limit before they get here, so exhaustion is not an error to recover from.
 */
#pragma once

#include <stdlib.h>

#include "base/macros.h"

#define ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

ALLOCATES void *allocate(size_t size);
ALLOCATES void *allocate_zeroed(size_t count, size_t size);
ALLOCATES void *reallocate(void *block, size_t size);
/* Zeroed. `size` must be a multiple of `alignment`. */
ALLOCATES void *allocate_aligned(size_t alignment, size_t size);

ALLOCATES char *text_copy(const char *text);
ALLOCATES PRINTF_LIKE(1, 2) char *text_format(const char *format, ...);

/* One zeroed object. */
#define NEW(type) ((type *)allocate_zeroed(1, sizeof(type)))
