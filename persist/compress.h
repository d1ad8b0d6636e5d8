/*
 * Compresses in the LZF format. liblzf's own compressor keeps its table on the stack without
 * clearing it, so its output differs from run to run, which a simulated run cannot allow.
 */
#pragma once

#include <stdint.h>

#include "base/slice.h"

enum {
    COMPRESSOR_HASH_BITS = 12
};

/* Start from all zeroes. Entries left by one input are harmless guesses for the next. */
struct compressor {
    uint32_t last_seen[1 << COMPRESSOR_HASH_BITS];
};

/* Returns the size written to `out`, or 0 if that would be more than `room`. */
size_t compress_lzf(struct compressor *compressor, struct slice plain, char *out, size_t room);
