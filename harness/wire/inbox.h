/* Keeps what a connection receives, for an owner that takes it later. All zeroes is empty. */
#pragma once

#include "harness/wire/connection.h"

struct inbox {
    struct buffer receipts;
    struct arena arena;
};

/* Handlers, whose context is the inbox. */
reply_handler inbox_keep_reply;
message_handler inbox_keep_message;

static inline bool inbox_is_empty(const struct inbox *inbox)
{
    return inbox->receipts.length == 0;
}

/* The oldest, which is valid until something more is kept. NULL stands for a reply that will
 * never come, and `error` says why. The inbox must not be empty. */
const struct resp_value *inbox_take(struct inbox *inbox, struct error *error);
void inbox_free(struct inbox *inbox);
