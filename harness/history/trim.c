#include "harness/history/trim.h"

#include <stdlib.h>

#define BYTES_OF(array) ((array)->count * sizeof *(array)->items)

size_t history_size(const struct history *history)
{
    size_t size = history->arena.size + BYTES_OF(&history->operations) +
                  BYTES_OF(&history->messages) + BYTES_OF(&history->disconnects) +
                  BYTES_OF(&history->samples);
    ARRAY_EACH(link, &history->links) {
        size += BYTES_OF(&link->commands) + BYTES_OF(&link->acks);
    }
    ARRAY_EACH(dump, &history->dumps) {
        size += BYTES_OF(&dump->entries);
    }
    return size;
}

static void copy_settings(struct history *new, const struct history *old)
{
    if (old->has_leases) {
        history_set_leases(new, old->leases.items, old->leases.count);
    }
    ARRAY_EACH(node, &old->nodes) {
        int index = history_add_node(new, slice_of(node->name), node->server);
        new->nodes.items[index].is_sentinel = node->is_sentinel;
        ARRAY_EACH(setting, &node->config) {
            history_add_setting(new, index, setting->name, setting->value);
        }
    }
    ARRAY_EACH(client, &old->clients) {
        history_add_client(new, slice_of(client->name));
    }
    ARRAY_EACH(event, &old->events) {
        history_add_event(new, event);
    }
}

/* The commands of a link that it keeps: those from the start of a transaction or of the ones that
 * the replica has yet to get, and before them the SELECT that they depend on. */
static void copy_link(struct history *new, const struct history_link *old, int64_t now)
{
    const struct history_command *commands = old->commands.items;
    bool is_open = old->closed == TIME_NEVER;
    const struct history_command *select = NULL;
    size_t first = 0;
    bool is_in_transaction = false;
    for (size_t i = 0; i < old->delivered_count; i++) {
        struct slice name = commands[i].args[0];
        is_in_transaction =
            slice_is(name, "multi") || (is_in_transaction && !slice_is(name, "exec"));
        first = is_in_transaction ? first : i + 1;
        select = slice_is(name, "select") ? &commands[i] : select;
    }
    struct history_link rest = *old;
    if (first > 0) {
        rest.full = false;
        rest.offset = commands[first - 1].offset;
        rest.start = commands[first - 1].seen;
    }
    size_t link = history_add_link(new, &rest);
    if (!is_open || old->unrecorded_from != TIME_NEVER) {
        new->links.items[link].unrecorded_from = MIN(rest.start, now);
        history_close_link(new, link, old->closed);
        return;
    }
    if (select != NULL && select < commands + first) {
        struct history_command again = *select;
        again.offset = rest.offset;
        again.seen = rest.start;
        history_stream(new, link, &again);
        history_deliver(new, link, again.offset, commands[first - 1].delivered);
    }
    for (size_t i = first; i < old->commands.count; i++) {
        history_stream(new, link, &commands[i]);
        if (i < old->delivered_count) {
            history_deliver(new, link, commands[i].offset, commands[i].delivered);
        }
    }
    if (old->acks.count > 0) {
        history_ack(new, link, ARRAY_LAST(&old->acks)->offset,
                    MAX(ARRAY_LAST(&old->acks)->time, rest.start));
    }
}

/* What is known of a connection, from reading its operations backwards. */
struct connection_state {
    int connection;
    bool is_closed;
    bool has_database;
    bool is_past_transaction; /* its last EXEC or DISCARD has been passed */
    size_t transaction;       /* the first WATCH or MULTI after that, or SIZE_MAX */
};

typedef ARRAY(struct connection_state) connection_states;

static int compare_states(const void *a, const void *b)
{
    return ((const struct connection_state *)a)->connection -
           ((const struct connection_state *)b)->connection;
}

static struct connection_state *find_state(const connection_states *states, int connection)
{
    struct connection_state key = {.connection = connection};
    return states->count == 0
               ? NULL
               : bsearch(&key, states->items, states->count, sizeof key, compare_states);
}

/* Connections are numbered in the order of their first operations. */
static connection_states survey_connections(const struct history *history)
{
    connection_states states = {0};
    ARRAY_EACH(operation, &history->operations) {
        if (find_state(&states, operation->connection) == NULL) {
            ARRAY_PUSH(&states, (struct connection_state){.connection = operation->connection,
                                                          .transaction = SIZE_MAX});
            if (states.count > 1 &&
                compare_states(ARRAY_LAST(&states) - 1, ARRAY_LAST(&states)) > 0) {
                qsort(states.items, states.count, sizeof *states.items, compare_states);
            }
        }
    }
    ARRAY_EACH(disconnect, &history->disconnects) {
        struct connection_state *state = find_state(&states, disconnect->connection);
        if (state != NULL) {
            state->is_closed = true;
        }
    }
    for (size_t i = history->operations.count; i-- > 0;) {
        const struct history_operation *operation = &history->operations.items[i];
        struct connection_state *state = find_state(&states, operation->connection);
        state->is_past_transaction |= operation->end != TIME_NEVER &&
                                      slice_is_among(operation->args[0], "exec discard unwatch");
        if (!state->is_past_transaction && slice_is_among(operation->args[0], "watch multi")) {
            state->transaction = i;
        }
    }
    return states;
}

enum need {
    NEED_NONE,
    NEED_SCRIPT, /* only the script's text */
    NEED_WHOLE,
};

static struct slice script_of(const struct history_operation *operation)
{
    const struct slice *args = operation->args;
    if (operation->count > 2 && slice_is(args[0], "script") && slice_is(args[1], "load")) {
        return args[2];
    }
    return operation->count > 1 && slice_is_among(args[0], "eval eval_ro") ? args[1] : SLICE("");
}

/* Call it for each operation, from the last to the first. */
static enum need need_of(struct connection_state *state, const struct history_operation *operation,
                         size_t index)
{
    struct slice name = operation->args[0];
    bool has_failed = operation->reply != NULL && operation->reply->type == RESP_ERROR;
    bool sets_database = slice_is(name, "select") && !has_failed && !state->has_database;
    state->has_database |=
        sets_database && operation->end != TIME_NEVER && index < state->transaction;
    bool sets_state = sets_database ||
                      slice_is_among(name, "hello reset subscribe psubscribe ssubscribe "
                                           "unsubscribe punsubscribe sunsubscribe") ||
                      (slice_is(name, "client") && operation->count > 1 &&
                       slice_is(operation->args[1], "tracking"));
    bool is_awaited = operation->end == TIME_NEVER || index >= state->transaction;
    if (slice_is(name, "function") || (!state->is_closed && (sets_state || is_awaited))) {
        return NEED_WHOLE;
    }
    return script_of(operation).length > 0 ? NEED_SCRIPT : NEED_NONE;
}

static size_t size_of(const struct history_operation *operation)
{
    size_t size = sizeof *operation;
    for (size_t i = 0; i < operation->count; i++) {
        size += sizeof(struct slice) + operation->args[i].length;
    }
    return size;
}

enum {
    MOST_SCRIPTS = 1000
};

typedef ARRAY(struct slice) script_list;

static bool add_script(script_list *scripts, struct slice text)
{
    ARRAY_EACH(each, scripts) {
        if (slice_equal(*each, text)) {
            return false;
        }
    }
    if (scripts->count == MOST_SCRIPTS) {
        return false;
    }
    ARRAY_PUSH(scripts, text);
    return true;
}

/* Returns whether all that is still awaited had room. */
static bool choose_operations(const struct history *old, enum need *needs, size_t room)
{
    connection_states states = survey_connections(old);
    script_list scripts = {0};
    bool is_complete = true;
    for (size_t i = old->operations.count; i-- > 0;) {
        const struct history_operation *operation = &old->operations.items[i];
        enum need need = need_of(find_state(&states, operation->connection), operation, i);
        if (need == NEED_NONE ||
            (need == NEED_SCRIPT && !add_script(&scripts, script_of(operation)))) {
            continue;
        }
        if (size_of(operation) <= room) {
            room -= size_of(operation);
            needs[i] = need;
        } else {
            is_complete &= need != NEED_WHOLE;
        }
    }
    ARRAY_FREE(&scripts);
    ARRAY_FREE(&states);
    return is_complete;
}

static void copy_operation(struct history *new, struct history_operation operation, enum need need)
{
    const struct slice load[] = {SLICE("SCRIPT"), SLICE("LOAD"), script_of(&operation)};
    if (need == NEED_SCRIPT) {
        /* On a connection of its own, so that it is part of no transaction. */
        operation = (struct history_operation){.client = operation.client,
                                               .node = operation.node,
                                               .args = load,
                                               .count = COUNT_OF(load),
                                               .start = operation.start,
                                               .end = operation.start};
    }
    size_t index = history_invoke(new, &operation);
    if (operation.end != TIME_NEVER) {
        history_complete(new, index, operation.end, operation.reply);
    }
}

static bool copy_operations(struct history *new, const struct history *old, size_t most_kept)
{
    enum need *needs = allocate_zeroed(old->operations.count + 1, sizeof *needs);
    bool is_complete = choose_operations(old, needs, most_kept);
    operation_numbers numbers = {0};
    for (size_t i = 0; i < old->operations.count; i++) {
        if (needs[i] != NEED_NONE) {
            copy_operation(new, old->operations.items[i], needs[i]);
            ARRAY_PUSH(&numbers, i < old->kept.count ? old->kept.items[i] : i + old->dropped);
        }
    }
    new->dropped = old->dropped + old->operations.count - numbers.count;
    new->kept = numbers;
    free(needs);
    return is_complete;
}

void history_trim(struct history *history, int64_t now, size_t most_kept)
{
    struct history old = *history;
    *history = (struct history){
        .epoch_us = old.epoch_us, .clock_error_us = old.clock_error_us, .secrets = old.secrets};
    old.secrets = (struct secrets){0};
    copy_settings(history, &old);
    ARRAY_EACH(link, &old.links) {
        copy_link(history, link, now);
    }
    /* A command that was dropped unanswered may yet take effect, at any time. */
    bool is_complete = copy_operations(history, &old, most_kept);
    history_add_event(history, &(struct history_event){.kind = EVENT_UNRECORDED,
                                                       .node = NO_NODE,
                                                       .end = is_complete ? now : TIME_NEVER});
    history_free(&old);
}
