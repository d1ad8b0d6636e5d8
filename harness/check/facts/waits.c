#include "harness/check/facts/waits.h"

static bool is_wait(const struct history_operation *operation)
{
    return slice_is(operation->args[0], "wait") && operation->reply != NULL &&
           operation->reply->type == RESP_INTEGER;
}

wait_array waits_of(const struct facts *facts)
{
    const struct history *history = facts->history;
    const struct unit **answered = allocate_zeroed(history->operations.count + 1, sizeof *answered);
    const struct unit **last_writes =
        allocate_zeroed(facts->session_count + 1, sizeof *last_writes);
    wait_array waits = {0};
    ARRAY_EACH(unit, &facts->units) {
        if (unit_surely_wrote(*unit) && (*unit)->tenure != NO_TENURE) {
            answered[(*unit)->answer] = *unit;
        }
    }
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        const struct unit **write = &last_writes[facts->places[i].session];
        *write = answered[i] != NULL ? answered[i] : *write;
        if (*write != NULL && is_wait(operation) &&
            operation->end < facts->tenures.items[(*write)->tenure].surely_until) {
            ARRAY_PUSH(&waits, (struct wait){i, *write, operation->reply->integer});
        }
    }
    free(last_writes);
    free(answered);
    return waits;
}
