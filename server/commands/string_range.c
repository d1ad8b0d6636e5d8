/* Commands on part of a string. */
#include "server/commands/groups.h"
#include "server/commands/range.h"
#include "server/commands/string_edit.h"

static void command_strlen(struct call *call)
{
    struct entry *entry;
    if (call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        reply_integer(call, (int64_t)string_or_empty(entry).length);
    }
}

static void write_at(struct call *call, struct entry *entry, uint64_t offset, struct slice bytes)
{
    if (offset + bytes.length > string_max_length(call)) {
        reply_error(call, "ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        return;
    }
    size_t length = MAX(string_or_empty(entry).length, offset + bytes.length);
    memcpy(string_edit(call, entry, length) + offset, bytes.data, bytes.length);
    effect_verbatim(call);
    notify(call->access, EVENT_STRING, call->command->name, call->args[1]);
    reply_integer(call, (int64_t)length);
}

static void command_append(struct call *call)
{
    struct entry *entry;
    if (call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        write_at(call, entry, string_or_empty(entry).length, call->args[2]);
    }
}

static void command_setrange(struct call *call)
{
    int64_t offset;
    struct entry *entry;
    if (!argument_integer(call, 2, &offset)) {
        return;
    }
    if (offset < 0) {
        reply_error(call, "ERR offset is out of range");
    } else if (!call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    } else if (call->args[3].length == 0) {
        reply_integer(call, (int64_t)string_or_empty(entry).length);
    } else {
        write_at(call, entry, (uint64_t)offset, call->args[3]);
    }
}

static void command_getrange(struct call *call)
{
    int64_t start;
    int64_t end;
    struct entry *entry;
    if (!argument_integer(call, 2, &start) || !argument_integer(call, 3, &end) ||
        !call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    struct slice string = string_or_empty(entry);
    struct range range = range_of_string(start, end, string.length);
    reply_bulk(call, slice_head(slice_skip(string, range.first), range.count));
}

static const struct command rows[] = {
    {"strlen", command_strlen, 2, READS_FAST, ONE_KEY, "key", "The length of a string"},
    {"append", command_append, 3, GROWS_FAST, ONE_KEY, "key value", "Adds to the end of a string"},
    {"setrange", command_setrange, 4, GROWS, ONE_KEY, "key offset value",
     "Overwrites part of a string"},
    {"getrange", command_getrange, 4, READS, ONE_KEY, "key start end", "Reads part of a string"},
    {"substr", command_getrange, 4, READS, ONE_KEY, "key start end", "The old name of GETRANGE"},
};

const struct command_group string_range_commands = COMMAND_GROUP("Strings", rows);
