/* Jansson values from bytes of any origin. */
#pragma once

#include <jansson.h>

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
