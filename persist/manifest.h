/* The list of the files that make up an AOF, in Redis 7's format. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

#define MANIFEST_SUFFIX ".manifest"
#define MANIFEST_MAX_SIZE MIB

/* Named by their letter in the file. */
enum part_type {
    PART_BASE = 'b',
    PART_INCREMENT = 'i',
    PART_HISTORY = 'h', /* no longer needed, and perhaps not yet removed */
};

struct manifest_part {
    char *name;
    int64_t sequence;
    enum part_type type;
};

/* All zeroes is an empty one. The base, if there is one, comes before the increments. */
struct manifest {
    ARRAY(struct manifest_part) parts;
};

/* Errors name the line. Free the result even on failure. */
bool manifest_parse(struct manifest *manifest, struct slice text, struct error *error);
void manifest_format(const struct manifest *manifest, struct buffer *out);
void manifest_free(struct manifest *manifest);

/* Copies the name. */
void manifest_add(struct manifest *manifest, const char *name, int64_t sequence,
                  enum part_type type);
/* The last part of that type, or NULL. */
const struct manifest_part *manifest_last(const struct manifest *manifest, enum part_type type);
