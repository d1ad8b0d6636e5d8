/* Commands that take elements off a list's ends. Each is streamed in a form that never waits. */
#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/groups.h"
#include "server/commands/pop.h"
#include "store/list_value.h"

static void pop_elements(struct call *call, struct entry *entry, struct slice key, bool from_tail,
                         size_t count, bool nests)
{
    (void)nests;
    struct value *list = entry_collection(entry);
    size_t length = value_count(list);
    struct member_walk walk = list_value_walk(list, from_tail ? length - 1 : 0, from_tail);
    struct member element;
    for (size_t i = 0; i < count && member_walk_next(&walk, &element); i++) {
        reply_bulk(call, element.name);
    }
    list_value_remove_range(list, from_tail ? length - count : 0, count, call_limits(call));
    collection_changed(call, entry, key, from_tail ? "rpop" : "lpop");

    char text[NUMBER_TEXT_SIZE];
    const struct slice effect[] = {slice_of(from_tail ? "RPOP" : "LPOP"), key,
                                   format_int64(text, (int64_t)count)};
    effect_command(call, effect, COUNT_OF(effect) - (count == 1));
}

static const struct pop_kind lists = {VALUE_LIST, {"left", "right"}, pop_elements};

static void pop(struct call *call, bool from_tail)
{
    int64_t wanted = 1;
    bool has_count = call->count == 3;
    struct entry *entry;
    if (call->count > 3) {
        reply_wrong_arity(call);
        return;
    }
    if ((has_count && !argument_count(call, 2, &wanted)) ||
        !call_find_typed(call, call->args[1], VALUE_LIST, &entry)) {
        return;
    }
    if (entry == NULL) {
        (has_count ? reply_null_array : reply_null)(call);
        return;
    }
    size_t count = MIN((size_t)wanted, value_count(entry_collection(entry)));
    if (has_count) {
        reply_array(call, count);
    }
    if (count > 0) {
        pop_elements(call, entry, call->args[1], from_tail, count, false);
    }
}

static void command_lpop(struct call *call)
{
    pop(call, false);
}

static void command_rpop(struct call *call)
{
    pop(call, true);
}

static void command_blpop(struct call *call)
{
    pop_one_or_wait(call, &lists, false);
}

static void command_brpop(struct call *call)
{
    pop_one_or_wait(call, &lists, true);
}

static void command_lmpop(struct call *call)
{
    pop_many(call, &lists);
}

static struct slice end_word(enum list_end end)
{
    return slice_of(end == LIST_HEAD ? "LEFT" : "RIGHT");
}

/* It pushes before it pops, so that a list that is rotated never looks empty and loses its TTL. */
static void move_element(struct call *call, struct entry *source, enum list_end from,
                         enum list_end to)
{
    struct entry *target = collection_for_adding(call, call->args[2], VALUE_LIST);
    if (target == NULL) {
        return;
    }
    struct value *list = entry_collection(source);
    size_t index = from == LIST_HEAD ? 0 : value_count(list) - 1;
    struct buffer element = {0};
    buffer_append(&element, list_value_at(list, index));
    list_value_push(entry_collection(target), to, buffer_slice(&element), call_limits(call));
    collection_changed(call, target, call->args[2], to == LIST_HEAD ? "lpush" : "rpush");
    list_value_remove_range(list, index + (target == source && to == LIST_HEAD), 1,
                            call_limits(call));
    collection_changed(call, source, call->args[1], from == LIST_HEAD ? "lpop" : "rpop");
    EFFECT(call, SLICE("LMOVE"), call->args[1], call->args[2], end_word(from), end_word(to));
    reply_bulk(call, buffer_slice(&element));
    buffer_free(&element);
}

static void move(struct call *call, enum list_end from, enum list_end to)
{
    bool blocks = call->command->flags & COMMAND_BLOCKING;
    int64_t timeout_ms = 0;
    struct entry *source;
    if ((blocks && !argument_timeout(call, call->count - 1, &timeout_ms)) ||
        !call_find_typed(call, call->args[1], VALUE_LIST, &source)) {
        return;
    }
    if (source != NULL) {
        move_element(call, source, from, to);
    } else if (blocks && call->may_wait) {
        blocking_await(call, 1, 1, VALUE_LIST, timeout_ms);
    } else {
        reply_null(call);
    }
}

static void command_lmove(struct call *call)
{
    if (!slice_is_among(call->args[3], "left right") ||
        !slice_is_among(call->args[4], "left right")) {
        reply_syntax_error(call);
        return;
    }
    move(call, slice_is(call->args[3], "left") ? LIST_HEAD : LIST_TAIL,
         slice_is(call->args[4], "left") ? LIST_HEAD : LIST_TAIL);
}

static void command_rpoplpush(struct call *call)
{
    move(call, LIST_TAIL, LIST_HEAD);
}

static const struct command rows[] = {
    {"lpop", command_lpop, -2, WRITES_FAST, ONE_KEY, "key [count]", "Takes from the head"},
    {"rpop", command_rpop, -2, WRITES_FAST, ONE_KEY, "key [count]", "Takes from the tail"},
    {"blpop",
     command_blpop,
     -3,
     WRITES | COMMAND_BLOCKING,
     {1, -2, 1, 0},
     "key [key ...] timeout",
     "Takes from the head, or waits"},
    {"brpop",
     command_brpop,
     -3,
     WRITES | COMMAND_BLOCKING,
     {1, -2, 1, 0},
     "key [key ...] timeout",
     "Takes from the tail, or waits"},
    {"lmpop", command_lmpop, -4, WRITES, COUNTED_KEYS(1),
     "numkeys key [key ...] <LEFT|RIGHT> [COUNT n]", "Takes from the first list that exists"},
    {"blmpop", command_lmpop, -5, WRITES | COMMAND_BLOCKING, COUNTED_KEYS(2),
     "timeout numkeys key [key ...] <LEFT|RIGHT> [COUNT n]", "LMPOP that waits"},
    {"lmove", command_lmove, 5, GROWS, TWO_KEYS, "source target <LEFT|RIGHT> <LEFT|RIGHT>",
     "Moves an element between lists"},
    {"blmove", command_lmove, 6, GROWS | COMMAND_BLOCKING, TWO_KEYS,
     "source target <LEFT|RIGHT> <LEFT|RIGHT> timeout", "LMOVE that waits"},
    {"rpoplpush", command_rpoplpush, 3, GROWS, TWO_KEYS, "source target", "LMOVE with RIGHT LEFT"},
    {"brpoplpush", command_rpoplpush, 4, GROWS | COMMAND_BLOCKING, TWO_KEYS,
     "source target timeout", "RPOPLPUSH that waits"},
};

const struct command_group list_pop_commands = COMMAND_GROUP("Lists", rows);
