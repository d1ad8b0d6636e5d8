/* Lines of words, quoted as in redis-cli and redis.conf, and bytes made safe to print. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

struct words {
    ARRAY(struct slice) list; /* each is followed by a NUL, so `data` is also a C string */
    struct buffer storage;
};

/* Replaces the contents of `words`. False when a quote is not closed, or text follows one. */
bool words_split(struct words *words, struct slice line);
/* The same for a line of a config file. A comment has no words. */
bool words_split_directive(struct words *words, struct slice line, struct error *error);
void words_free(struct words *words);

/* Appends `word` in double quotes, with escapes for all but printable ASCII. */
void append_quoted(struct buffer *out, struct slice word);

/* Appends `word` so that words_split reads it back: bare if that is possible, else quoted.
 * Printable UTF-8 stays as it is. */
void append_word(struct buffer *out, struct slice word);

/* Appends text for a terminal or a log. Printable UTF-8 stays; any other byte becomes \xNN. */
void append_printable(struct buffer *out, struct slice text);
