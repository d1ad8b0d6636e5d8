/*
 * Compares what is stored. Each server's cjson writes the members of an object in an order of its
 * own, so two JSON texts that differ only in that order count as one.
 */
#pragma once

#include <stdint.h>

#include "base/slice.h"

static inline bool text_may_be_json(struct slice text)
{
    return text.length > 0 && (text.data[0] == '{' || text.data[0] == '[');
}

/* Folds the text into a hash. */
uint64_t text_hash(uint64_t hash, struct slice text);

static inline bool text_is_alike(struct slice a, struct slice b)
{
    return slice_equal(a, b) ||
           (a.length == b.length && text_may_be_json(a) && text_hash(0, a) == text_hash(0, b));
}
