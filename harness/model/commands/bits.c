/* Commands on the bits of strings. */
#include "base/number.h"
#include "harness/model/commands/groups.h"

static bool bit_at(struct slice bytes, uint64_t offset)
{
    return offset / 8 < bytes.length &&
           ((unsigned char)bytes.data[offset / 8] >> (7 - offset % 8) & 1);
}

static void put_bit(char *bytes, uint64_t offset, bool bit)
{
    unsigned mask = 0x80U >> offset % 8;
    unsigned byte = (unsigned char)bytes[offset / 8];
    bytes[offset / 8] = (char)(bit ? byte | mask : byte & ~mask);
}

static struct answer run_getbit(struct execution *run)
{
    struct slice name = take_arg(run);
    uint64_t offset = (uint64_t)take_at_least(run, 0);
    return answer_integer(bit_at(string_of(key_known(run, name)), offset));
}

static struct answer run_setbit(struct execution *run)
{
    struct slice name = take_arg(run);
    uint64_t offset = (uint64_t)take_at_least(run, 0);
    bool bit = take_either(run, "0", "1");
    take_end(run);
    struct key *key = key_known(run, name);
    bool old = bit_at(string_of(key), offset);
    put_bit(string_edit(run, key, offset / 8 + 1), offset, bit);
    return answer_integer(old);
}

/* Takes what there is of "start end BYTE|BIT", and gives the places of the bits. */
static struct places take_bit_range(struct execution *run, struct slice bytes, bool is_search)
{
    int64_t first = args_remain(run) ? take_integer(run) : 0;
    int64_t last = args_remain(run) ? take_integer(run) : -1;
    size_t unit = args_remain(run) && take_either(run, "byte", "bit") ? 1 : 8;
    size_t size = bytes.length * 8 / unit;
    take_end(run);
    struct places places = is_search ? places_between(first, last < -(int64_t)size ? 0 : last, size)
                                     : string_places(first, last, size);
    return (struct places){places.start * unit, places.end * unit};
}

static struct answer run_bitcount(struct execution *run)
{
    struct slice bytes = string_of(key_known(run, take_arg(run)));
    struct places places = take_bit_range(run, bytes, false);
    size_t count = 0;
    for (size_t i = places.start; i < places.end; i++) {
        count += bit_at(bytes, i);
    }
    return answer_count(count);
}

static struct answer run_bitpos(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    bool bit = take_either(run, "0", "1");
    bool has_end = args_left(run) >= 2;
    struct places places = take_bit_range(run, string_of(key), true);
    if (!key_exists(key)) {
        return answer_integer(bit ? -1 : 0);
    }
    for (size_t i = places.start; i < places.end; i++) {
        if (bit_at(string_of(key), i) == bit) {
            return answer_count(i);
        }
    }
    return bit || has_end || places.end == 0 ? answer_integer(-1) : answer_count(places.end);
}

enum bit_operation {
    BITS_AND = 1 << 0,
    BITS_OR = 1 << 1,
    BITS_XOR = 1 << 2,
    BITS_NOT = 1 << 3,
    BITS_DIFF = 1 << 4,
    BITS_DIFF1 = 1 << 5,
    BITS_ANDOR = 1 << 6,
};

static unsigned combine_bytes(unsigned operation, const struct slice *sources, size_t count,
                              size_t at)
{
    unsigned first = at < sources[0].length ? (unsigned char)sources[0].data[at] : 0;
    unsigned all = first;
    unsigned odd = first;
    unsigned others = 0;
    unsigned several = 0;
    for (size_t i = 1; i < count; i++) {
        unsigned byte = at < sources[i].length ? (unsigned char)sources[i].data[at] : 0;
        several |= (first | others) & byte;
        all &= byte;
        odd ^= byte;
        others |= byte;
    }
    switch (operation) {
    case BITS_AND:
        return all;
    case BITS_OR:
        return first | others;
    case BITS_XOR:
        return odd;
    case BITS_NOT:
        return ~first;
    case BITS_DIFF:
        return first & ~others;
    case BITS_DIFF1:
        return ~first & others;
    case BITS_ANDOR:
        return first & others;
    default:
        return (first | others) & ~several;
    }
}

static struct answer run_bitop(struct execution *run)
{
    unsigned operation = take_flag(run, "and or xor not diff diff1 andor one");
    struct slice target = take_arg(run);
    struct args names = take_rest(run, 1);
    bool needs_more = operation & (BITS_DIFF | BITS_DIFF1 | BITS_ANDOR);
    if (operation == 0 || (names.count == 1 ? needs_more : operation == BITS_NOT)) {
        stop_not_understood(run);
    }
    struct slice *sources = POOL_TAKE(run->scratch, struct slice, names.count);
    size_t length = 0;
    for (size_t i = 0; i < names.count; i++) {
        sources[i] = string_of(key_known(run, names.items[i]));
        length = MAX(length, sources[i].length);
    }
    char *bytes = pool_take(run->kept, length);
    for (size_t at = 0; at < length; at++) {
        bytes[at] = (char)combine_bytes(operation, sources, names.count, at);
    }
    struct key *key = key_named(run, target);
    if (length > 0) {
        key_write(key, value_string(run, (struct slice){bytes, length}, DEADLINE_NONE));
    } else if (key_exists(key)) {
        key_write(key, NULL);
    }
    return answer_count(length);
}

__extension__ typedef __int128 wide_integer;

enum {
    FIELD_GET = 1 << 0,
    FIELD_SET = 1 << 1,
    FIELD_ADD = 1 << 2,
};

enum {
    OVERFLOW_WRAPS = 1 << 0,
    OVERFLOW_SATURATES = 1 << 1,
    OVERFLOW_FAILS = 1 << 2,
};

struct bit_field {
    unsigned operation;
    unsigned overflow;
    bool is_signed;
    uint64_t width;
    uint64_t offset;
    int64_t operand;
};

static struct bit_field take_bit_field(struct execution *run, unsigned overflow)
{
    struct bit_field field = {.operation = take_flag(run, "get set incrby"), .overflow = overflow};
    struct slice width = take_arg(run);
    struct slice place = take_arg(run);
    bool counts_fields = slice_starts_with(place, "#");
    field.is_signed = slice_starts_with(width, "i");
    if (field.operation == 0 || (!field.is_signed && !slice_starts_with(width, "u")) ||
        !parse_uint64(slice_skip(width, 1), &field.width) || field.width == 0 ||
        field.width > 63U + field.is_signed ||
        !parse_uint64(slice_skip(place, counts_fields), &field.offset) ||
        field.offset > UINT32_MAX) {
        stop_not_understood(run);
    }
    field.offset *= counts_fields ? field.width : 1;
    field.operand = field.operation != FIELD_GET ? take_integer(run) : 0;
    return field;
}

static wide_integer wrap(const struct bit_field *field, wide_integer number)
{
    wide_integer span = (wide_integer)1 << field->width;
    number &= span - 1;
    return field->is_signed && number >= span / 2 ? number - span : number;
}

static struct answer run_bit_field(const struct bit_field *field, struct slice bytes, char *edited)
{
    wide_integer old = 0;
    for (uint64_t i = 0; i < field->width; i++) {
        old = old << 1 | bit_at(bytes, field->offset + i);
    }
    old = wrap(field, old);
    if (edited == NULL || field->operation == FIELD_GET) {
        return answer_integer((int64_t)old);
    }
    wide_integer number = field->operation == FIELD_ADD ? old + field->operand
                          : field->is_signed            ? (wide_integer)field->operand
                                                        : (wide_integer)(uint64_t)field->operand;
    wide_integer span = (wide_integer)1 << field->width;
    wide_integer most = (field->is_signed ? span / 2 : span) - 1;
    wide_integer least = field->is_signed ? -most - 1 : 0;
    if ((number < least || number > most) && field->overflow == OVERFLOW_FAILS) {
        return answer_nil();
    }
    number =
        field->overflow == OVERFLOW_SATURATES ? MAX(least, MIN(number, most)) : wrap(field, number);
    for (uint64_t i = 0; i < field->width; i++) {
        put_bit(edited, field->offset + i, (uint64_t)number >> (field->width - 1 - i) & 1);
    }
    return answer_integer((int64_t)(field->operation == FIELD_ADD ? number : old));
}

static struct answer run_bitfield(struct execution *run)
{
    struct slice name = take_arg(run);
    struct bit_field *fields = POOL_TAKE(run->scratch, struct bit_field, args_left(run));
    size_t count = 0;
    uint64_t written_bits = 0;
    for (unsigned overflow = OVERFLOW_WRAPS; args_remain(run);) {
        if (take_word(run, "overflow")) {
            overflow = take_flag(run, "wrap sat fail");
            continue;
        }
        struct bit_field field = fields[count++] = take_bit_field(run, overflow);
        written_bits =
            MAX(written_bits, field.operation != FIELD_GET ? field.offset + field.width : 0);
    }
    if (written_bits > 0 && !(run->call->command->flags & MODEL_WRITES)) {
        stop_rejected(run, "ERR BITFIELD_RO only supports the GET subcommand");
    }
    struct key *key = key_known(run, name);
    char *edited = written_bits > 0 ? string_edit(run, key, (written_bits + 7) / 8) : NULL;
    struct answer list = answer_list(run->scratch, count, 0);
    for (size_t i = 0; i < count; i++) {
        answer_add(&list, run_bit_field(&fields[i], string_of(key), edited));
    }
    return list;
}

static const struct model_command rows[] = {
    {"bitfield",
     "key [<GET width place|[OVERFLOW <WRAP|SAT|FAIL>] <SET|INCRBY> width place integer> ...]",
     MODEL_STRING, MODEL_WRITES, run_bitfield, 0},
    {"bitfield_ro", "key [GET width place ...]", MODEL_STRING, 0, run_bitfield, 0},
    {"getbit", "key offset", MODEL_STRING, 0, run_getbit, 0},
    {"setbit", "key offset <0|1>", MODEL_STRING, MODEL_WRITES, run_setbit, 0},
    {"bitcount", "key [start end [BYTE|BIT]]", MODEL_STRING, 0, run_bitcount, 0},
    {"bitpos", "key <0|1> [start [end [BYTE|BIT]]]", MODEL_STRING, 0, run_bitpos, 0},
    {"bitop", "<AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE> target key [key ...]", MODEL_STRING,
     MODEL_WRITES | MODEL_STORES, run_bitop, 0},
};

MODEL_GROUP(model_bits, rows);
