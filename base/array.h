/*
 * Growable arrays. All zeroes is an empty one.
 *
 *     ARRAY(struct step) steps = {0};
 *     ARRAY_PUSH(&steps, step);
 *     ARRAY_EACH(each, &steps) { run(each); }
 *     ARRAY_FREE(&steps);
 *
 * The macros evaluate `array` more than once.
 */
#pragma once

#include <string.h>

#include "base/alloc.h"

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

static inline void *array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (items != NULL && wanted <= *capacity) {
        return items;
    }
    *capacity = MAX(wanted, MAX(*capacity * 2, 4));
    return reallocate(items, *capacity * item_size);
}

#define ARRAY_RESERVE(array, wanted)                                                               \
    ((array)->items =                                                                              \
         array_reserve((array)->items, &(array)->capacity, (wanted), sizeof(*(array)->items)))

/* Variadic so that the item can be a compound literal. The item must not refer to `array`. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1), (array)->items[(array)->count++] = (__VA_ARGS__))

#define ARRAY_LAST(array) (&(array)->items[(array)->count - 1])

/* Keeps the order of the rest. */
#define ARRAY_REMOVE(array, index)                                                                 \
    ((array)->count--, memmove((array)->items + (index), (array)->items + (index) + 1,             \
                               ((array)->count - (index)) * sizeof(*(array)->items)))

/* Declares `item` as a pointer to each element in turn. */
#define ARRAY_EACH(item, array)                                                                    \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */                                 \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         (item) != NULL && (item) < (array)->items + (array)->count; (item)++)

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)
