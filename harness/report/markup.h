/* Text for HTML and XML. Whatever the bytes, they stay text, in an element or in an attribute. */
#pragma once

#include "base/buffer.h"

/* Bytes that are not printable UTF-8 become \xNN, as on a terminal. */
void markup_bytes(struct buffer *out, struct slice bytes);
void markup_text(struct buffer *out, const char *text);
/* Keeps the line feeds. */
void markup_lines(struct buffer *out, const char *text);
/* Puts `joint`, which is markup, in their place. */
void markup_joined_lines(struct buffer *out, const char *text, const char *joint);

/* Escapes what was appended since `out` was `mark` bytes long. For the describe_* functions:
 *
 *     size_t mark = out->length;
 *     describe_event(out, history, event);
 *     markup_escape_from(out, mark);
 */
void markup_escape_from(struct buffer *out, size_t mark);

/* <tag>text</tag>. `tag` may go on with attributes. */
void markup_element(struct buffer *out, const char *tag, const char *text);
