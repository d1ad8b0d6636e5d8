/* BITFIELD: integers of any width, at any place in a string. */
#include "server/commands/bits.h"
#include "server/commands/groups.h"

enum overflow {
    OVERFLOW_WRAP,
    OVERFLOW_SATURATE,
    OVERFLOW_FAIL,
};

struct field_operation {
    enum {
        FIELD_GET,
        FIELD_SET,
        FIELD_ADD
    } kind;
    bool is_signed;
    unsigned width;
    uint64_t offset;
    int64_t operand;
    enum overflow overflow;
};

struct field_program {
    ARRAY(struct field_operation) operations;
    size_t length; /* that the string must have for the writes, or 0 if there are none */
};

static bool read_type(struct call *call, struct slice text, struct field_operation *operation)
{
    int64_t width = 0;
    operation->is_signed = slice_starts_with(text, "i");
    if (!(operation->is_signed || slice_starts_with(text, "u")) ||
        !parse_int64(slice_skip(text, 1), &width) || width < 1 ||
        width > 63 + operation->is_signed) {
        reply_error(call, "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is "
                          "not supported but i64 is.");
        return false;
    }
    operation->width = (unsigned)width;
    return true;
}

/* After a #, the offset counts fields and not bits. */
static bool read_place(struct call *call, size_t at, struct field_operation *operation)
{
    struct slice offset = call->args[at + 1];
    bool counts_fields = slice_starts_with(offset, "#");
    return read_type(call, call->args[at], operation) &&
           bits_read_offset(call, slice_skip(offset, counts_fields),
                            counts_fields ? operation->width : 1, &operation->offset);
}

static bool read_program(struct call *call, struct field_program *program)
{
    enum overflow overflow = OVERFLOW_WRAP;
    for (size_t at = 2; at < call->count && !call->has_failed;) {
        unsigned kind = slice_flag(call->args[at], "get set incrby");
        size_t size = kind == 0 ? 2 : kind == 1 << FIELD_GET ? 3 : 4;
        struct field_operation operation = {.overflow = overflow};
        if (at + size > call->count || (kind == 0 && !slice_is(call->args[at], "overflow"))) {
            reply_syntax_error(call);
        } else if (kind == 0 && !slice_is_among(call->args[at + 1], "wrap sat fail")) {
            reply_error(call, "ERR Invalid OVERFLOW type specified");
        } else if (kind == 0) {
            overflow =
                (enum overflow)__builtin_ctz(slice_flag(call->args[at + 1], "wrap sat fail"));
        } else if (read_place(call, at + 1, &operation) &&
                   (size == 3 || argument_integer(call, at + 3, &operation.operand))) {
            operation.kind = (unsigned)__builtin_ctz(kind);
            ARRAY_PUSH(&program->operations, operation);
            size_t end = (operation.offset + operation.width + 7) / 8;
            program->length = size == 3 ? program->length : MAX(program->length, end);
        }
        at += size;
    }
    return !call->has_failed;
}

/* The low bits of `bits`, as a number of the field's type. */
static int64_t wrap(const struct field_operation *field, uint64_t bits)
{
    uint64_t top = UINT64_C(1) << (field->width - 1) % 64;
    bits &= 2 * top - 1;
    return (int64_t)(field->is_signed ? (bits ^ top) - top : bits);
}

static int64_t load(const struct field_operation *field, struct slice string)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < field->width; i++) {
        bits = bits << 1 | bit_at(string, field->offset + i);
    }
    return wrap(field, bits);
}

static void store(const struct field_operation *field, char *bytes, int64_t number)
{
    for (unsigned i = 0; i < field->width; i++) {
        uint64_t at = field->offset + i;
        bool is_set = (uint64_t)number >> (field->width - 1 - i) & 1;
        bytes[at / 8] =
            (char)(((uint8_t)bytes[at / 8] & ~bit_mask(at)) | (is_set ? bit_mask(at) : 0));
    }
}

/* False if the result does not fit, and may not be made to. */
static bool compute(const struct field_operation *field, int64_t old, int64_t *result)
{
    int64_t most = (int64_t)((UINT64_C(1) << (field->width - field->is_signed) % 64) - 1);
    int64_t least = field->is_signed ? -most - 1 : 0;
    bool wraps = __builtin_add_overflow(field->kind == FIELD_ADD ? old : 0, field->operand, result);
    if (!wraps && *result >= least && *result <= most) {
        return true;
    }
    /* An unsigned field takes the operand of SET as unsigned too. */
    bool is_over = field->operand > 0 || (field->kind == FIELD_SET && !field->is_signed);
    *result = field->overflow == OVERFLOW_WRAP ? wrap(field, (uint64_t)*result)
              : is_over                        ? most
                                               : least;
    return field->overflow != OVERFLOW_FAIL;
}

static void run_program(struct call *call, const struct field_program *program, struct entry *entry)
{
    struct slice string = string_or_empty(entry);
    char *bytes = NULL; /* the same, once it has been changed */
    if (program->length > string.length) {
        bytes = string_edit(call, entry, program->length);
        string = (struct slice){bytes, program->length};
    }
    reply_array(call, program->operations.count);
    ARRAY_EACH(field, &program->operations) {
        int64_t old = load(field, string);
        int64_t result = old;
        if (field->kind != FIELD_GET && !compute(field, old, &result)) {
            reply_null(call);
            continue;
        }
        if (result != old) {
            bytes = bytes != NULL ? bytes : string_edit(call, entry, string.length);
            store(field, bytes, result);
        }
        reply_integer(call, field->kind == FIELD_ADD ? result : old);
    }
    if (bytes != NULL) {
        effect_verbatim(call);
        notify(call->access, EVENT_STRING, "setbit", call->args[1]);
    }
}

static void command_bitfield(struct call *call)
{
    struct field_program program = {0};
    struct entry *entry;
    if (read_program(call, &program) && program.length > 0 &&
        (call->command->flags & COMMAND_READONLY)) {
        reply_error(call, "ERR BITFIELD_RO only supports the GET subcommand");
    }
    if (!call->has_failed && call_find_typed(call, call->args[1], VALUE_STRING, &entry)) {
        run_program(call, &program, entry);
    }
    ARRAY_FREE(&program.operations);
}

static const struct command rows[] = {
    {"bitfield", command_bitfield, -2, GROWS, ONE_KEY,
     "key [<GET width place|[OVERFLOW <WRAP|SAT|FAIL>] <SET|INCRBY> width place integer> ...]",
     "Reads and changes integers inside a string"},
    {"bitfield_ro", command_bitfield, -2, READS_FAST, ONE_KEY, "key [GET width place ...]",
     "BITFIELD that only reads"},
};

const struct command_group bit_field_commands = COMMAND_GROUP("Strings", rows);
