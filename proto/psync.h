/* The lines that a primary sends between PSYNC and the stream. */
#pragma once

#include "base/buffer.h"
#include "proto/parse.h"
#include "proto/position.h"

enum {
    PSYNC_MARKER_LENGTH = 40
};

/* Offsets stay far enough below INT64_MAX that no stream can overflow one. */
#define PSYNC_MAX_OFFSET (INT64_MAX / 2)

struct psync_answer {
    bool is_full;
    struct replication_id id; /* none when a partial resync names no ID */
    int64_t offset;           /* of a full sync's snapshot */
};

/* A snapshot is either preceded by its length or followed by a random marker. */
struct psync_framing {
    bool has_marker;
    char marker[PSYNC_MARKER_LENGTH];
    uint64_t length;
};

/* Consumes one line and returns it without its ending, skipping the bare line feeds that keep a
 * waiting link alive. The line is valid until `input` grows. */
enum parse_status psync_take_line(struct buffer *input, struct slice *line, struct error *error);

void psync_append_answer(struct buffer *out, const struct psync_answer *answer);
bool psync_parse_answer(struct slice line, struct psync_answer *answer);

void psync_append_framing(struct buffer *out, const struct psync_framing *framing);
bool psync_parse_framing(struct slice line, struct psync_framing *framing);
