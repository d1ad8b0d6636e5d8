/* Jansson values from bytes of any origin. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/buffer.h"

/* Bytes that are not printable UTF-8, other than line feeds, become \xNN. NULL becomes null. */
json_t *json_of_text(const char *text);
/* Quoted as in redis-cli where that is needed, so that the bytes can be recovered. With NULL
 * `data`, null. */
json_t *json_of_word(struct slice word);
/* Frees the buffer. */
json_t *json_of_buffer(struct buffer *text);

/* Appends the value, indented and with a final line feed, and frees it. */
void json_append_document(struct buffer *out, json_t *value);

/* For JSON that is too large to build first. Each of these ends with a comma, and json_close takes
 * back the one before it. Strings are made printable, and are safe inside a <script>. */
void json_append_number(struct buffer *out, int64_t number);
void json_append_string(struct buffer *out, struct slice bytes);
void json_close(struct buffer *out, char bracket);
