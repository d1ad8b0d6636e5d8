#include "harness/wire/inbox.h"

#include "harness/wire/queue.h"

struct receipt {
    const struct resp_value *value;
    const struct error *error; /* where there is no value */
};

void inbox_keep_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct inbox *inbox = context;
    if (inbox_is_empty(inbox)) {
        arena_clear(&inbox->arena);
    }
    if (reply != NULL) {
        QUEUE_PUSH(&inbox->receipts, struct receipt, arena_copy_value(&inbox->arena, reply), NULL);
        return;
    }
    struct error *copy = ARENA_NEW(&inbox->arena, struct error, 1);
    *copy = *error;
    QUEUE_PUSH(&inbox->receipts, struct receipt, NULL, copy);
}

void inbox_keep_message(void *context, const struct resp_value *message)
{
    inbox_keep_reply(context, message, &(struct error){0});
}

const struct resp_value *inbox_take(struct inbox *inbox, struct error *error)
{
    struct receipt receipt = *QUEUE_FIRST(&inbox->receipts, struct receipt);
    QUEUE_POP(&inbox->receipts, struct receipt);
    if (receipt.value == NULL) {
        *error = *receipt.error;
    }
    return receipt.value;
}

void inbox_free(struct inbox *inbox)
{
    buffer_free(&inbox->receipts);
    arena_free(&inbox->arena);
}
