/* Strings as arrays of bits. Bit 0 is the highest of the first byte. */
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/range.h"
#include "server/commands/string_edit.h"

static unsigned mask_of(uint64_t offset)
{
    return 0x80U >> offset % 8;
}

static bool bit_at(struct slice string, uint64_t offset)
{
    return offset / 8 < string.length && ((uint8_t)string.data[offset / 8] & mask_of(offset));
}

static bool read_offset(struct call *call, uint64_t *offset)
{
    if (!parse_uint64(call->args[2], offset) || *offset / 8 >= string_max_length(call)) {
        reply_error(call, "ERR bit offset is not an integer or out of range");
        return false;
    }
    return true;
}

static void command_getbit(struct call *call)
{
    uint64_t offset;
    struct entry *entry;
    if (read_offset(call, &offset) && call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        reply_integer(call, bit_at(string_or_empty(entry), offset));
    }
}

static void command_setbit(struct call *call)
{
    uint64_t offset;
    struct entry *entry;
    if (!read_offset(call, &offset)) {
        return;
    }
    if (!slice_is_among(call->args[3], "0 1")) {
        reply_error(call, "ERR bit is not an integer or out of range");
        return;
    }
    if (!call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    struct slice string = string_or_empty(entry);
    bool old = bit_at(string, offset);
    bool flips = old != slice_is(call->args[3], "1");
    if (flips || offset / 8 >= string.length) {
        uint8_t *bytes = (uint8_t *)string_edit(call, entry, MAX(string.length, offset / 8 + 1));
        bytes[offset / 8] ^= (uint8_t)(flips ? mask_of(offset) : 0);
        effect_verbatim(call);
        notify(call->access, EVENT_STRING, "setbit", call->args[1]);
    }
    reply_integer(call, old);
}

static int64_t count_ones(struct slice string, struct range bits)
{
    int64_t ones = 0;
    size_t end = bits.first + bits.count;
    for (size_t at = bits.first; at < end;) {
        bool is_whole_byte = at % 8 == 0 && at + 8 <= end;
        ones +=
            is_whole_byte ? __builtin_popcount((uint8_t)string.data[at / 8]) : bit_at(string, at);
        at += is_whole_byte ? 8 : 1;
    }
    return ones;
}

static void command_bitcount(struct call *call)
{
    int64_t start = 0;
    int64_t end = -1;
    struct entry *entry;
    if (call->count == 3 || call->count > 5) {
        reply_syntax_error(call);
        return;
    }
    if (call->count > 3 &&
        (!argument_integer(call, 2, &start) || !argument_integer(call, 3, &end))) {
        return;
    }
    if (call->count == 5 && !slice_is_among(call->args[4], "bit byte")) {
        reply_syntax_error(call);
    } else if (call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        struct slice string = string_or_empty(entry);
        size_t unit = call->count == 5 && slice_is(call->args[4], "bit") ? 1 : 8;
        struct range units = range_of_string(start, end, string.length * 8 / unit);
        reply_integer(call,
                      count_ones(string, (struct range){units.first * unit, units.count * unit}));
    }
}

static const struct command rows[] = {
    {"getbit", command_getbit, 3, READS_FAST, ONE_KEY, "key offset", "Reads one bit"},
    {"setbit", command_setbit, 4, GROWS, ONE_KEY, "key offset <0|1>", "Changes one bit"},
    {"bitcount", command_bitcount, -2, READS, ONE_KEY, "key [start end [BYTE|BIT]]",
     "Counts the bits that are set"},
};

const struct command_group bit_commands = COMMAND_GROUP("Strings", rows);
