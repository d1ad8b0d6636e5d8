#include "server/commands/pop.h"

/* Returns the index of its key, or 0 when all are missing or after WRONGTYPE. */
static size_t find_first(struct call *call, enum value_type type, size_t first, size_t count,
                         struct entry **entry)
{
    for (size_t i = first; i < first + count; i++) {
        if (!call_find_typed(call, call->args[i], type, entry)) {
            return 0;
        }
        if (*entry != NULL) {
            return i;
        }
    }
    return 0;
}

void pop_one_or_wait(struct call *call, const struct pop_kind *kind, bool from_far_end)
{
    int64_t timeout_ms;
    if (!argument_timeout(call, call->count - 1, &timeout_ms)) {
        return;
    }
    struct entry *entry;
    size_t at = find_first(call, kind->type, 1, call->count - 2, &entry);
    if (at != 0) {
        reply_array(call, kind->type == VALUE_LIST ? 2 : 3);
        reply_bulk(call, call->args[at]);
        kind->pop(call, entry, call->args[at], from_far_end, 1, false);
    } else if (!call->has_failed) {
        blocking_await(call, 1, call->count - 2, kind->type, timeout_ms);
    }
}

struct pop_request {
    size_t first_key;
    size_t key_count;
    bool from_far_end;
    int64_t count;
};

static bool read_request(struct call *call, const struct pop_kind *kind,
                         struct pop_request *request)
{
    int64_t keys;
    if (!argument_at_least(call, request->first_key - 1, 1, "numkeys should be greater than 0",
                           &keys)) {
        return false;
    }
    request->key_count = (size_t)keys;
    size_t at = request->first_key + request->key_count;
    if (at >= call->count ||
        !(slice_is(call->args[at], kind->ends[0]) || slice_is(call->args[at], kind->ends[1]))) {
        reply_syntax_error(call);
        return false;
    }
    request->from_far_end = slice_is(call->args[at++], kind->ends[1]);
    if (at + 1 < call->count && slice_is(call->args[at], "count")) {
        argument_at_least(call, at + 1, 1, "count should be greater than 0", &request->count);
        at += 2;
    }
    if (at < call->count && !call->has_failed) {
        reply_syntax_error(call);
    }
    return !call->has_failed;
}

void pop_many(struct call *call, const struct pop_kind *kind)
{
    bool blocks = call->command->flags & COMMAND_BLOCKING;
    struct pop_request request = {.first_key = blocks ? 3 : 2, .count = 1};
    int64_t timeout_ms = 0;
    if (!read_request(call, kind, &request) ||
        (blocks && !argument_timeout(call, 1, &timeout_ms))) {
        return;
    }
    struct entry *entry;
    size_t at = find_first(call, kind->type, request.first_key, request.key_count, &entry);
    if (at != 0) {
        size_t count = MIN((size_t)request.count, value_count(entry_collection(entry)));
        reply_array(call, 2);
        reply_bulk(call, call->args[at]);
        reply_array(call, count);
        kind->pop(call, entry, call->args[at], request.from_far_end, count, true);
    } else if (!call->has_failed) {
        call->may_wait &= blocks;
        blocking_await(call, request.first_key, request.key_count, kind->type, timeout_ms);
    }
}
