#include "persist/rdb_value.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "persist/rdb_packed.h"

enum field_deadlines {
    NO_DEADLINES,
    DEADLINES_AFTER,           /* the third item of each field */
    DEADLINES_BEFORE,          /* a number before each field */
    DEADLINES_BEFORE_RELATIVE, /* the same, counted from the earliest, which is 1 */
};

enum nodes {
    NO_NODES,
    PACKED_NODES, /* a count, and that many containers */
    TAGGED_NODES, /* the same, with a tag on each to allow a bare item in its place */
};

enum node_tag {
    NODE_BARE = 1,
    NODE_PACKED = 2,
};

struct rdb_encoding {
    enum rdb_kind kind;
    enum rdb_packing packing;
    enum nodes nodes;
    enum field_deadlines deadlines;
    bool opens_with_earliest_deadline;
    bool has_text_scores;
    const char *pattern; /* for a value that is walked over */
    enum stream_layout layout;
};

/* Nodes, length and last ID; groups with their pending entries and consumers; producers. */
#define STREAM_1 "(ss)nnn(snn(itn)(st(i)))"
#define STREAM_2 "(ss)nnnnnnnn(snnn(itn)(st(i)))"
#define STREAM_3 "(ss)nnnnnnnn(snnn(itn)(stt(i)))"
#define STREAM_4 "(ss)nnnnnnnn(snnn(itn)(stt(i)))nn(s(snn))nn"
#define STREAM_5 "(ss)nnnnnnnn(snnn(itn)(stt(i))(i))nn(s(snn))nn"

static const struct rdb_encoding redis_encodings[] = {
    [RDB_TYPE_STRING] = {.kind = RDB_STRING},

    [RDB_TYPE_LIST] = {.kind = RDB_LIST},
    [RDB_TYPE_LIST_ZIPLIST] = {RDB_LIST, .packing = RDB_ZIPLIST},
    [RDB_TYPE_LIST_OF_ZIPLISTS] = {RDB_LIST, RDB_ZIPLIST, .nodes = PACKED_NODES},
    [RDB_TYPE_LIST_OF_LISTPACKS] = {RDB_LIST, RDB_LISTPACK, .nodes = TAGGED_NODES},

    [RDB_TYPE_SET] = {.kind = RDB_SET},
    [RDB_TYPE_SET_INTSET] = {RDB_SET, .packing = RDB_INTSET},
    [RDB_TYPE_SET_LISTPACK] = {RDB_SET, .packing = RDB_LISTPACK},

    [RDB_TYPE_ZSET] = {.kind = RDB_ZSET},
    [RDB_TYPE_ZSET_TEXT_SCORES] = {RDB_ZSET, .has_text_scores = true},
    [RDB_TYPE_ZSET_ZIPLIST] = {RDB_ZSET, .packing = RDB_ZIPLIST},
    [RDB_TYPE_ZSET_LISTPACK] = {RDB_ZSET, .packing = RDB_LISTPACK},

    [RDB_TYPE_HASH] = {.kind = RDB_HASH},
    [RDB_TYPE_HASH_ZIPMAP] = {RDB_HASH, .packing = RDB_ZIPMAP},
    [RDB_TYPE_HASH_ZIPLIST] = {RDB_HASH, .packing = RDB_ZIPLIST},
    [RDB_TYPE_HASH_LISTPACK] = {RDB_HASH, .packing = RDB_LISTPACK},
    [RDB_TYPE_HASH_TTLS_DRAFT] = {RDB_HASH, .deadlines = DEADLINES_BEFORE},
    [RDB_TYPE_HASH_LISTPACK_TTLS_DRAFT] = {RDB_HASH, RDB_LISTPACK, .deadlines = DEADLINES_AFTER},
    [RDB_TYPE_HASH_TTLS] = {RDB_HASH, .deadlines = DEADLINES_BEFORE_RELATIVE,
                            .opens_with_earliest_deadline = true},
    [RDB_TYPE_HASH_LISTPACK_TTLS] = {RDB_HASH, RDB_LISTPACK, .deadlines = DEADLINES_AFTER,
                                     .opens_with_earliest_deadline = true},

    [RDB_TYPE_STREAM_1] = {RDB_STREAM, .pattern = STREAM_1, .layout = STREAM_LAYOUT_PLAIN},
    [RDB_TYPE_STREAM_2] = {RDB_STREAM, .pattern = STREAM_2, .layout = STREAM_LAYOUT_COUNTERS},
    [RDB_TYPE_STREAM_3] = {RDB_STREAM, .pattern = STREAM_3, .layout = STREAM_LAYOUT_ACTIVE_TIMES},
    [RDB_TYPE_STREAM_4] = {RDB_STREAM, .pattern = STREAM_4, .layout = STREAM_LAYOUT_PRODUCERS},
    [RDB_TYPE_STREAM_5] = {RDB_STREAM, .pattern = STREAM_5, .layout = STREAM_LAYOUT_UNOWNED},
    [RDB_TYPE_ARRAY] = {RDB_ARRAY, .pattern = "[a]"},
    [RDB_TYPE_MODULE] = {RDB_MODULE, .pattern = "nm"},
};

static const struct rdb_encoding valkey_hash_ttls = {RDB_HASH, .deadlines = DEADLINES_AFTER};

const char *rdb_kind_name(enum rdb_kind kind)
{
    static const char *const names[RDB_KIND_COUNT] = {
        [RDB_STRING] = "string", [RDB_LIST] = "list",     [RDB_SET] = "set",
        [RDB_ZSET] = "zset",     [RDB_HASH] = "hash",     [RDB_STREAM] = "stream",
        [RDB_ARRAY] = "array",   [RDB_MODULE] = "module",
    };
    return names[kind];
}

const struct rdb_encoding *rdb_encoding_find(enum rdb_dialect dialect, uint64_t type,
                                             struct error *error)
{
    bool is_valkey = dialect == RDB_DIALECT_VALKEY;
    if (is_valkey && type == RDB_TYPE_VALKEY_HASH_TTLS) {
        return &valkey_hash_ttls;
    }
    /* The gaps in the table read as strings. */
    if (type >= (is_valkey ? RDB_TYPE_VALKEY_HASH_TTLS : COUNT_OF(redis_encodings)) ||
        (type != RDB_TYPE_STRING && redis_encodings[type].kind == RDB_STRING)) {
        error_format(error, 0, "unknown value type %" PRIu64, type);
        return NULL;
    }
    return &redis_encodings[type];
}

enum rdb_kind rdb_encoding_kind(const struct rdb_encoding *encoding)
{
    return encoding->kind;
}

static bool show(struct rdb_visitor *visitor, const struct rdb_element *element,
                 struct error *error)
{
    return visitor->element == NULL || visitor->element(visitor, element, error);
}

static bool parse_score(struct slice text, double *score, struct error *error)
{
    return parse_double(text, score) || error_set(error, "a score is not a number");
}

static bool take_text_score(struct rdb_cursor *cursor, double *score)
{
    enum {
        LENGTH_OF_NAN = 253
    };
    const struct slice special[] = {SLICE("nan"), SLICE("inf"), SLICE("-inf")};
    uint64_t length;
    struct slice text;
    if (!rdb_take_unsigned(cursor, 1, &length)) {
        return false;
    }
    if (length >= LENGTH_OF_NAN) {
        return parse_score(special[length - LENGTH_OF_NAN], score, cursor->error);
    }
    return rdb_take_bytes(cursor, length, &text) && parse_score(text, score, cursor->error);
}

static bool take_binary_score(struct rdb_cursor *cursor, double *score)
{
    uint64_t bits;
    if (!rdb_take_unsigned(cursor, sizeof bits, &bits)) {
        return false;
    }
    memcpy(score, &bits, sizeof bits);
    return !isnan(*score) || error_set(cursor->error, "a score is not a number");
}

static bool check_deadline(const struct rdb_element *field, struct error *error)
{
    return !field->has_deadline || field->deadline.ms >= 0 ||
           error_set(error, "a field's deadline is out of range");
}

static bool take_deadline_before(const struct rdb_value *value, struct rdb_cursor *cursor,
                                 struct rdb_element *field)
{
    uint64_t stored;
    if (!rdb_take_length(cursor, &stored)) {
        return false;
    }
    bool is_relative = value->encoding->deadlines == DEADLINES_BEFORE_RELATIVE;
    uint64_t origin = is_relative ? (uint64_t)value->earliest_deadline_ms - 1 : 0;
    field->has_deadline = stored != 0;
    field->deadline.ms = (int64_t)(origin + stored);
    return true;
}

static bool take_field(struct rdb_value *value, struct rdb_cursor *cursor,
                       struct rdb_element *field)
{
    enum field_deadlines deadlines = value->encoding->deadlines;
    if ((deadlines >= DEADLINES_BEFORE && !take_deadline_before(value, cursor, field)) ||
        !rdb_take_string(cursor, &value->scratch.member, &field->member) ||
        !rdb_take_string(cursor, &value->scratch.value, &field->value)) {
        return false;
    }
    if (deadlines == DEADLINES_AFTER) {
        if (!rdb_take_signed(cursor, 8, &field->deadline.ms)) {
            return false;
        }
        field->has_deadline = field->deadline.ms != RDB_NO_DEADLINE;
    }
    return check_deadline(field, cursor->error);
}

static bool take_element(struct rdb_value *value, struct rdb_cursor *cursor,
                         struct rdb_element *element)
{
    const struct rdb_encoding *encoding = value->encoding;
    if (encoding->kind == RDB_HASH) {
        return take_field(value, cursor, element);
    }
    if (!rdb_take_string(cursor, &value->scratch.member, &element->member)) {
        return false;
    }
    return encoding->kind != RDB_ZSET ||
           (encoding->has_text_scores ? take_text_score(cursor, &element->score)
                                      : take_binary_score(cursor, &element->score));
}

static bool unpack_deadline(struct rdb_value *value, struct rdb_packed *packed,
                            struct rdb_element *field)
{
    struct slice text;
    if (!rdb_packed_take(packed, &value->scratch.number, &text)) {
        return false;
    }
    if (!parse_int64(text, &field->deadline.ms)) {
        return error_set(packed->items.error, "a field's deadline is not a number");
    }
    field->has_deadline = field->deadline.ms != 0;
    return check_deadline(field, packed->items.error);
}

static bool unpack_element(struct rdb_value *value, struct rdb_packed *packed,
                           struct rdb_element *element)
{
    struct slice score;
    if (!rdb_packed_take(packed, &value->scratch.member, &element->member)) {
        return false;
    }
    switch (value->encoding->kind) {
    case RDB_ZSET:
        return rdb_packed_take(packed, &value->scratch.number, &score) &&
               parse_score(score, &element->score, packed->items.error);
    case RDB_HASH:
        return rdb_packed_take(packed, &value->scratch.value, &element->value) &&
               (value->encoding->deadlines == NO_DEADLINES ||
                unpack_deadline(value, packed, element));
    default:
        return true;
    }
}

static bool read_container(struct rdb_value *value, struct rdb_cursor *cursor,
                           struct rdb_visitor *visitor)
{
    struct slice string;
    struct rdb_packed packed;
    if (!rdb_take_string(cursor, &value->scratch.container, &string) ||
        !rdb_packed_open(&packed, value->encoding->packing, string, cursor->error)) {
        return false;
    }
    while (rdb_packed_has_more(&packed)) {
        struct rdb_element element = {0};
        if (!unpack_element(value, &packed, &element) || !show(visitor, &element, cursor->error)) {
            return false;
        }
    }
    return rdb_packed_close(&packed);
}

static bool read_part(struct rdb_value *value, struct rdb_cursor *cursor,
                      struct rdb_visitor *visitor)
{
    uint64_t tag = value->encoding->packing == RDB_UNPACKED ? NODE_BARE : NODE_PACKED;
    if (value->encoding->nodes == TAGGED_NODES && !rdb_take_length(cursor, &tag)) {
        return false;
    }
    struct rdb_element element = {0};
    switch (tag) {
    case NODE_BARE:
        return take_element(value, cursor, &element) && show(visitor, &element, cursor->error);
    case NODE_PACKED:
        return read_container(value, cursor, visitor);
    default:
        return error_set(cursor->error, "no list node has the tag %" PRIu64, tag);
    }
}

bool rdb_value_begin(struct rdb_value *value, const struct rdb_encoding *encoding,
                     struct rdb_cursor *cursor)
{
    value->encoding = encoding;
    value->fills_stream = false;
    if (encoding->pattern != NULL) {
        value->walk = (struct rdb_walk){.next = encoding->pattern};
        return true;
    }
    value->parts_left = 1;
    bool is_one_container = encoding->packing != RDB_UNPACKED && encoding->nodes == NO_NODES;
    return (!encoding->opens_with_earliest_deadline ||
            rdb_take_signed(cursor, 8, &value->earliest_deadline_ms)) &&
           (is_one_container || rdb_take_length(cursor, &value->parts_left));
}

bool rdb_value_step(struct rdb_value *value, struct rdb_cursor *cursor, struct rdb_visitor *visitor)
{
    if (visitor->stream != NULL) {
        if (!value->fills_stream) {
            rdb_stream_begin(&value->stream, value->encoding->layout, visitor->stream,
                             visitor->limits);
            value->fills_stream = true;
        }
        return value->stream.step(&value->stream, cursor);
    }
    if (value->encoding->pattern != NULL) {
        return rdb_walk_step(&value->walk, cursor, &value->scratch.value);
    }
    bool ok = read_part(value, cursor, visitor);
    value->parts_left -= ok;
    return ok;
}

bool rdb_value_is_over(const struct rdb_value *value)
{
    if (value->fills_stream) {
        return value->stream.step == NULL;
    }
    return value->encoding->pattern != NULL ? rdb_walk_is_over(&value->walk)
                                            : value->parts_left == 0;
}

void rdb_value_free(struct rdb_value *value)
{
    rdb_stream_reader_free(&value->stream);
    buffer_free(&value->scratch.container);
    buffer_free(&value->scratch.member);
    buffer_free(&value->scratch.value);
    buffer_free(&value->scratch.number);
}
