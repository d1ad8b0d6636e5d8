/* Commands on single bits of a string. */
#include "server/commands/bits.h"
#include "server/commands/groups.h"
#include "server/commands/range.h"

static void command_getbit(struct call *call)
{
    uint64_t offset;
    struct entry *entry;
    if (bits_read_offset(call, call->args[2], 1, &offset) &&
        call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        reply_integer(call, bit_at(string_or_empty(entry), offset));
    }
}

static void command_setbit(struct call *call)
{
    uint64_t offset;
    struct entry *entry;
    if (!bits_read_offset(call, call->args[2], 1, &offset)) {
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
        bytes[offset / 8] ^= (uint8_t)(flips ? bit_mask(offset) : 0);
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

/* Returns the end of the range if no bit there is as wanted. */
static size_t find_bit(struct slice string, struct range bits, bool wanted)
{
    size_t at = bits.first;
    size_t end = bits.first + bits.count;
    while (at < end && bit_at(string, at) != wanted) {
        at += at % 8 == 0 && (uint8_t)string.data[at / 8] == (wanted ? 0 : UINT8_MAX) ? 8 : 1;
    }
    return MIN(at, end);
}

static bool read_search(struct call *call, int64_t *bit, int64_t *start, int64_t *end)
{
    if (argument_integer(call, 2, bit) && *bit != 0 && *bit != 1) {
        reply_error(call, "ERR The bit argument must be 1 or 0.");
    } else if (!call->has_failed && call->count > 6) {
        reply_syntax_error(call);
    }
    if (call->has_failed || (call->count > 3 && !argument_integer(call, 3, start))) {
        return false;
    }
    if (call->count == 6 && !slice_is_among(call->args[5], "bit byte")) {
        reply_syntax_error(call);
        return false;
    }
    return call->count < 5 || argument_integer(call, 4, end);
}

static void command_bitpos(struct call *call)
{
    int64_t bit;
    int64_t start = 0;
    int64_t end = -1;
    struct entry *entry;
    if (!read_search(call, &bit, &start, &end) ||
        !call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        return;
    }
    if (entry == NULL) {
        reply_integer(call, -bit);
        return;
    }
    struct slice string = entry_string(entry);
    size_t unit = call->count == 6 && slice_is(call->args[5], "bit") ? 1 : 8;
    size_t length = string.length * 8 / unit;
    struct range units = range_of_items(start, end < -(int64_t)length ? 0 : end, length);
    struct range bits = {units.first * unit, units.count * unit};
    size_t found = find_bit(string, bits, bit == 1);
    /* With no end given, zeroes are taken to follow the string. */
    bool is_open = bit == 0 && call->count < 5 && bits.count > 0;
    reply_integer(call, found < bits.first + bits.count || is_open ? (int64_t)found : -1);
}

static const struct command rows[] = {
    {"getbit", command_getbit, 3, READS_FAST, ONE_KEY, "key offset", "Reads one bit"},
    {"setbit", command_setbit, 4, GROWS, ONE_KEY, "key offset <0|1>", "Changes one bit"},
    {"bitcount", command_bitcount, -2, READS, ONE_KEY, "key [start end [BYTE|BIT]]",
     "Counts the bits that are set"},
    {"bitpos", command_bitpos, -3, READS, ONE_KEY, "key <0|1> [start [end [BYTE|BIT]]]",
     "Finds the first bit that is clear or set"},
};

const struct command_group bit_commands = COMMAND_GROUP("Strings", rows);
