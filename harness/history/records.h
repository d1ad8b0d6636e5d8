/* Adds the parsed lines of a file to a history. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "harness/history/history.h"
#include "harness/history/json_line.h"

/* Set `history` and zero the rest. */
struct record_reader {
    struct history *history;
    json_t *clients; /* each client's index, by what the file calls it */
    struct arena scratch;
    bool has_header;
    bool awaits_end; /* the header promised a last line, which has not come */
};

bool record_read(struct record_reader *reader, const struct json_item *line, struct error *error);
void record_reader_free(struct record_reader *reader);
