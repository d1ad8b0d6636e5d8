/* The page's list of operations, with what streams carried and dumps held, as far as it has room.
 */
#pragma once

#include <jansson.h>

#include "harness/report/report.h"

#define ROWS_MOST_BYTES (24 * MIB)

struct row;

/* Set `most_bytes` and zero the rest. */
struct rows {
    size_t most_bytes;
    const struct history *history;
    ARRAY(struct row) list;   /* by start */
    ARRAY(struct slice) keys; /* those of the findings, then those of the rows */
    size_t found_keys;        /* how many are the findings' */
    json_t *key_indexes;
    size_t left_out;
    int64_t whole_from; /* no row from then on is left out */
};

/* What concerns the key of a finding has the first claim to room, and then what came last. */
void rows_choose(struct rows *rows, const struct report *report);
void rows_free(struct rows *rows);

/* Its place in `keys`, or -1. */
ptrdiff_t rows_key_index(const struct rows *rows, struct slice key);
/* Appends the `Rows` of assets/data.js. */
void rows_write(struct buffer *out, const struct rows *rows);
