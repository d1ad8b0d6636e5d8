/* A byte queue: append at the end, consume from the front. All zeroes is an empty one. */
#pragma once

#include <stdarg.h>

#include "base/macros.h"
#include "base/slice.h"

struct buffer {
    char *data; /* the first unconsumed byte */
    size_t length;
    size_t room;     /* free bytes after data + length */
    size_t consumed; /* bytes of the allocation before data */
};

void buffer_free(struct buffer *buffer);
void buffer_make_room(struct buffer *buffer, size_t wanted);

/* Where `wanted` bytes can be written; follow with buffer_commit. May move the contents. */
static inline char *buffer_reserve(struct buffer *buffer, size_t wanted)
{
    if (buffer->room < wanted || buffer->data == NULL) {
        buffer_make_room(buffer, wanted);
    }
    return buffer->data + buffer->length;
}

static inline void buffer_commit(struct buffer *buffer, size_t written)
{
    buffer->length += written;
    buffer->room -= written;
}

static inline void buffer_append(struct buffer *buffer, struct slice bytes)
{
    if (bytes.length > 0) {
        memcpy(buffer_reserve(buffer, bytes.length), bytes.data, bytes.length);
        buffer_commit(buffer, bytes.length);
    }
}

static inline void buffer_append_byte(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer_commit(buffer, 1);
}

static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, slice_of(text));
}

PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);
void buffer_insert(struct buffer *buffer, size_t at, struct slice bytes);

static inline struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){buffer->data != NULL ? buffer->data : "", buffer->length};
}

/* The contents with a NUL after them, valid until the buffer changes. */
const char *buffer_text(struct buffer *buffer);

/* Slices of the consumed bytes stay valid until the next append. */
static inline void buffer_consume(struct buffer *buffer, size_t count)
{
    if (count > 0) {
        buffer->data += count;
        buffer->consumed += count;
        buffer->length -= count;
    }
}

static inline void buffer_truncate(struct buffer *buffer, size_t length)
{
    buffer->room += buffer->length - length;
    buffer->length = length;
}

static inline void buffer_clear(struct buffer *buffer)
{
    buffer_truncate(buffer, 0);
}

static inline size_t buffer_capacity(const struct buffer *buffer)
{
    return buffer->consumed + buffer->length + buffer->room;
}

/* Frees an empty buffer that has grown past `limit`, so that one burst does not pin memory. */
void buffer_shrink(struct buffer *buffer, size_t limit);
