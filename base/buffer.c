#include "base/buffer.h"

#include <stdio.h>

#include "base/alloc.h"
#include "base/contract.h"

enum {
    MIN_CAPACITY = 64
};

static char *allocation_of(const struct buffer *buffer)
{
    return buffer->consumed == 0 ? buffer->data : buffer->data - buffer->consumed;
}

void buffer_free(struct buffer *buffer)
{
    free(allocation_of(buffer));
    *buffer = (struct buffer){0};
}

void buffer_make_room(struct buffer *buffer, size_t wanted)
{
    char *allocation = allocation_of(buffer);
    size_t capacity = buffer_capacity(buffer);
    size_t needed = buffer->length + wanted;

    /* Sliding alone is enough only when it frees as much as it copies, or appends go quadratic. */
    bool slide_is_enough = needed <= capacity && buffer->consumed >= buffer->length;
    if (buffer->consumed > 0 && allocation != NULL) {
        memmove(allocation, buffer->data, buffer->length);
    }
    if (!slide_is_enough || allocation == NULL) {
        /* A few bytes often follow a large piece, and should not double it. */
        capacity = MAX(MAX(needed + (needed >= MIB ? 4 * KIB : 0), MIN_CAPACITY), capacity * 2);
        allocation = reallocate(allocation, capacity);
    }
    *buffer = (struct buffer){
        .data = allocation, .length = buffer->length, .room = capacity - buffer->length};
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list retry;
    va_copy(retry, arguments);
    char *end = buffer_reserve(buffer, 1);
    int length = vsnprintf(end, buffer->room, format, arguments);
    REQUIRE(length >= 0);
    if ((size_t)length >= buffer->room) {
        end = buffer_reserve(buffer, (size_t)length + 1);
        vsnprintf(end, buffer->room, format, retry);
    }
    va_end(retry);
    buffer_commit(buffer, (size_t)length);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_insert(struct buffer *buffer, size_t at, struct slice bytes)
{
    REQUIRE(at <= buffer->length);
    buffer_reserve(buffer, bytes.length);
    memmove(buffer->data + at + bytes.length, buffer->data + at, buffer->length - at);
    memcpy(buffer->data + at, bytes.data, bytes.length);
    buffer_commit(buffer, bytes.length);
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_shrink(struct buffer *buffer, size_t limit)
{
    if (buffer->length == 0 && buffer_capacity(buffer) > limit) {
        buffer_free(buffer);
    }
}
