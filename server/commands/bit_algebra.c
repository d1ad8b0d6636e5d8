/* BITOP. */
#include "server/commands/groups.h"
#include "server/commands/string_edit.h"

/* In the order of OPERATION_NAMES. */
enum bit_operation {
    BITS_AND,
    BITS_OR,
    BITS_XOR,
    BITS_NOT,
    BITS_ONE,
    /* These set the first source against the others. */
    BITS_DIFF,
    BITS_DIFF1,
    BITS_ANDOR,
};

#define OPERATION_NAMES "and or xor not one diff diff1 andor"

enum {
    FIRST_SOURCE = 3
};

static unsigned byte_at(struct slice string, size_t index)
{
    return index < string.length ? (uint8_t)string.data[index] : 0;
}

static char combine(enum bit_operation operation, const struct slice *sources, size_t count,
                    size_t index)
{
    unsigned first = byte_at(sources[0], index);
    unsigned in_all = first;
    unsigned in_odd = first;
    unsigned in_others = 0;
    unsigned in_several = 0;
    for (size_t i = 1; i < count; i++) {
        unsigned byte = byte_at(sources[i], index);
        in_several |= (first | in_others) & byte;
        in_all &= byte;
        in_odd ^= byte;
        in_others |= byte;
    }
    const unsigned results[] = {
        [BITS_AND] = in_all,
        [BITS_OR] = first | in_others,
        [BITS_XOR] = in_odd,
        [BITS_NOT] = ~first,
        [BITS_ONE] = in_odd & ~in_several,
        [BITS_DIFF] = first & ~in_others,
        [BITS_DIFF1] = ~first & in_others,
        [BITS_ANDOR] = first & in_others,
    };
    return (char)results[operation];
}

static void store(struct call *call, enum bit_operation operation, const struct slice *sources,
                  size_t length)
{
    struct slice key = call->args[2];
    struct entry *entry = entry_resize_string(entry_new_string(key, SLICE("")), length);
    char *bytes = entry_writable_string(entry);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = combine(operation, sources, call->count - FIRST_SOURCE, i);
    }
    keyspace_put(call->access, entry);
    if (operation <= BITS_NOT) {
        effect_verbatim(call);
    } else {
        EFFECT(call, SLICE("SET"), key, entry_string(entry)); /* only Redis 8 has the others */
    }
    notify(call->access, EVENT_STRING, "set", key);
}

static void remove_target(struct call *call)
{
    struct entry *old = keyspace_peek(call->access, call->args[2]);
    if (old != NULL) {
        keyspace_delete(call->access, old, REMOVAL_SIDE_EFFECT);
        EFFECT(call, SLICE("DEL"), call->args[2]);
        notify(call->access, EVENT_GENERIC, "del", call->args[2]);
    }
}

static bool read_operation(struct call *call, size_t source_count, enum bit_operation *operation)
{
    static const char *const names[] = {
        [BITS_DIFF] = "DIFF", [BITS_DIFF1] = "DIFF1", [BITS_ANDOR] = "ANDOR"};
    unsigned flag = slice_flag(call->args[1], OPERATION_NAMES);
    if (flag == 0) {
        reply_syntax_error(call);
        return false;
    }
    *operation = (enum bit_operation)__builtin_ctz(flag);
    if (*operation == BITS_NOT && source_count != 1) {
        reply_error(call, "ERR BITOP NOT must be called with a single source key.");
    } else if (*operation >= BITS_DIFF && source_count < 2) {
        reply_error(call, "ERR BITOP %s must be called with at least two source keys.",
                    names[*operation]);
    }
    return !call->has_failed;
}

static void command_bitop(struct call *call)
{
    size_t count = call->count - FIRST_SOURCE;
    enum bit_operation operation;
    if (!read_operation(call, count, &operation)) {
        return;
    }
    struct slice *sources = allocate_zeroed(count, sizeof *sources);
    size_t length = 0;
    struct entry *entry;
    for (size_t i = 0;
         i < count && call_find_typed(call, call->args[FIRST_SOURCE + i], VALUE_STRING, &entry);
         i++) {
        sources[i] = string_or_empty(entry);
        length = MAX(length, sources[i].length);
    }
    if (!call->has_failed) {
        if (length > 0) {
            store(call, operation, sources, length);
        } else {
            remove_target(call);
        }
        reply_integer(call, (int64_t)length);
    }
    free(sources);
}

static const struct command rows[] = {
    {"bitop",
     command_bitop,
     -4,
     GROWS,
     {2, -1, 1, 0},
     "<AND|OR|XOR|NOT|ONE|DIFF|DIFF1|ANDOR> target key [key ...]",
     "Combines strings bit by bit, and stores the result"},
};

const struct command_group bit_algebra_commands = COMMAND_GROUP("Strings", rows);
