/* A buffer used as a first-in, first-out queue of one type of item. */
#pragma once

#include "base/buffer.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define QUEUE_PUSH(queue, type, ...)                                                               \
    buffer_append(queue, (struct slice){(const char *)&(type){__VA_ARGS__}, sizeof(type)})
#define QUEUE_COUNT(queue, type) ((queue)->length / sizeof(type))
/* The oldest item, which the others follow. */
#define QUEUE_FIRST(queue, type) ((type *)(void *)(queue)->data)
#define QUEUE_POP(queue, type) buffer_consume(queue, sizeof(type))
/* NOLINTEND(bugprone-macro-parentheses) */
