#include "persist/rdb_reader.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/words.h"
#include "persist/rdb_value.h"

enum {
    MAX_QUOTED_KEY = 64,
    /* Room is made for a long string once this share of it has come to bear its length out. */
    TRUSTED_SHARE = 64,
};

enum reader_state {
    AT_HEADER,
    AT_RECORD,
    IN_LONG_STRING,
    IN_VALUE,
    IN_EXTRA,
    AT_CHECKSUM,
    AT_END,
};

struct rdb_reader {
    struct rdb_visitor *visitor;
    enum reader_state state;
    unsigned version;
    uint64_t size;
    uint64_t offset;        /* of the step that is being read */
    uint64_t needed_offset; /* no step can finish with fewer bytes than this */
    uint64_t checksum;

    struct rdb_key key;
    uint64_t key_offset;
    char *long_string; /* the visitor's */
    size_t filled;
    struct buffer key_name;
    struct buffer scratch;
    struct rdb_value value;
    struct rdb_walk extra;
};

struct rdb_reader *rdb_reader_new(struct rdb_visitor *visitor, uint64_t size)
{
    struct rdb_reader *reader = NEW(struct rdb_reader);
    reader->visitor = visitor;
    reader->size = size == 0 ? UINT64_MAX : size;
    return reader;
}

void rdb_reader_free(struct rdb_reader *reader)
{
    if (reader != NULL) {
        buffer_free(&reader->key_name);
        buffer_free(&reader->scratch);
        rdb_value_free(&reader->value);
        free(reader);
    }
}

uint64_t rdb_reader_offset(const struct rdb_reader *reader)
{
    return reader->offset;
}

unsigned rdb_reader_version(const struct rdb_reader *reader)
{
    return reader->version;
}

bool rdb_has_signature(struct slice start)
{
    return slice_starts_with(start, "REDIS") || slice_starts_with(start, "VALKEY");
}

static bool is_redis_version(uint64_t version)
{
    return version >= 1 && version <= RDB_VERSION_NEWEST_REDIS;
}

static bool read_header(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    struct slice header;
    if (!rdb_take_bytes(cursor, RDB_HEADER_SIZE, &header)) {
        return false;
    }
    bool is_redis = slice_starts_with(header, "REDIS");
    struct slice digits = slice_skip(header, strlen(is_redis ? "REDIS" : "VALKEY"));
    while (digits.length > 1 && digits.data[0] == '0') {
        digits = slice_skip(digits, 1);
    }
    uint64_t version;
    if (!rdb_has_signature(header) || !parse_uint64(digits, &version)) {
        return error_set(cursor->error, "it does not start as an RDB does");
    }
    if (is_redis ? !is_redis_version(version) : version != RDB_VERSION_VALKEY) {
        return error_set(cursor->error,
                         "%.*s is not among the versions REDIS0001 to REDIS%04d "
                         "and VALKEY%03d, which Lapse reads",
                         SLICE_ARGS(header), RDB_VERSION_NEWEST_REDIS, RDB_VERSION_VALKEY);
    }
    reader->version = (unsigned)version;
    reader->state = AT_RECORD;
    return true;
}

static bool end_key(struct rdb_reader *reader, uint64_t size, struct error *error)
{
    struct rdb_visitor *visitor = reader->visitor;
    if (visitor->end_key != NULL && !visitor->end_key(visitor, &reader->key, size, error)) {
        return false;
    }
    reader->key = (struct rdb_key){.database = reader->key.database};
    reader->state = AT_RECORD;
    return true;
}

/* Reads as far as the first element. */
static bool begin_value(struct rdb_reader *reader, const struct rdb_encoding *encoding,
                        struct rdb_cursor *cursor)
{
    struct rdb_visitor *visitor = reader->visitor;
    struct rdb_key *key = &reader->key;
    key->kind = rdb_encoding_kind(encoding);
    if (key->kind == RDB_STRING ? !rdb_take_string(cursor, &reader->scratch, &key->string)
                                : !rdb_value_begin(&reader->value, encoding, cursor)) {
        return false;
    }
    return visitor->begin_key == NULL || visitor->begin_key(visitor, key, cursor->error);
}

/* The input that holds the name will be gone before a large value ends. */
static void keep_key_name(struct rdb_reader *reader)
{
    buffer_clear(&reader->scratch);
    buffer_append(&reader->scratch, reader->key.name);
    reader->key.name = buffer_slice(&reader->scratch);
}

static bool begin_long_string(struct rdb_reader *reader, const struct rdb_string_head *head,
                              struct rdb_cursor *cursor)
{
    struct slice stored;
    if (!rdb_take_bytes(cursor,
                        head->is_compressed ? head->stored_length : head->length / TRUSTED_SHARE,
                        &stored)) {
        return false;
    }
    keep_key_name(reader);
    reader->long_string =
        reader->visitor->place_string(reader->visitor, &reader->key, head->length);
    reader->key.kind = RDB_STRING;
    reader->key.string = (struct slice){reader->long_string, head->length};
    reader->key_offset = reader->offset;
    reader->state = IN_LONG_STRING;
    reader->filled = head->is_compressed ? head->length : stored.length;
    if (head->is_compressed) {
        return rdb_decompress(stored, reader->long_string, head->length, cursor->error);
    }
    memcpy(reader->long_string, stored.data, stored.length);
    return true;
}

static bool read_long_string(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    size_t left = reader->key.string.length - reader->filled;
    if (left == 0) {
        return reader->visitor->begin_key(reader->visitor, &reader->key, cursor->error) &&
               end_key(reader, reader->offset - reader->key_offset, cursor->error);
    }
    struct slice piece;
    if (!rdb_take_bytes(cursor, MIN(left, MAX(cursor->rest.length, 1)), &piece)) {
        return false;
    }
    memcpy(reader->long_string + reader->filled, piece.data, piece.length);
    reader->filled += piece.length;
    return true;
}

static bool read_key(struct rdb_reader *reader, uint64_t type, struct rdb_cursor *cursor)
{
    size_t available = cursor->rest.length + 1;
    const struct rdb_encoding *encoding =
        rdb_encoding_find(rdb_dialect_of(reader->version), type, cursor->error);
    struct slice name;
    if (encoding == NULL || !rdb_take_string(cursor, &reader->key_name, &name)) {
        return false;
    }
    reader->key.name = name;
    struct rdb_string_head head;
    if (type == RDB_TYPE_STRING && reader->visitor->place_string != NULL &&
        rdb_take_long_head(cursor, &head)) {
        return begin_long_string(reader, &head, cursor);
    }
    if (!begin_value(reader, encoding, cursor)) {
        return false;
    }
    if (reader->key.kind == RDB_STRING) {
        return end_key(reader, available - cursor->rest.length, cursor->error);
    }
    keep_key_name(reader);
    reader->key_offset = reader->offset;
    reader->state = IN_VALUE;
    return true;
}

static bool read_value(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    return rdb_value_is_over(&reader->value)
               ? end_key(reader, reader->offset - reader->key_offset, cursor->error)
               : rdb_value_step(&reader->value, cursor, reader->visitor);
}

static bool read_deadline(struct rdb_reader *reader, size_t size, int64_t unit_ms,
                          struct rdb_cursor *cursor)
{
    int64_t stored;
    if (!rdb_take_signed(cursor, size, &stored)) {
        return false;
    }
    reader->key.has_deadline = stored * unit_ms != RDB_NO_DEADLINE;
    /* As the writer does, so that a node holds the same data before and after a save. */
    reader->key.deadline.ms = MAX(stored * unit_ms, 0);
    return true;
}

static bool read_property(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    struct rdb_visitor *visitor = reader->visitor;
    struct slice name;
    struct slice value;
    return rdb_take_string(cursor, &reader->key_name, &name) &&
           rdb_take_string(cursor, &reader->scratch, &value) &&
           (visitor->property == NULL || visitor->property(visitor, name, value, cursor->error));
}

static bool begin_walk(struct rdb_reader *reader, const char *pattern)
{
    reader->extra = (struct rdb_walk){.next = pattern};
    reader->state = IN_EXTRA;
    return true;
}

static bool begin_extra(struct rdb_reader *reader, enum rdb_extra extra, const char *pattern,
                        struct error *error)
{
    struct rdb_visitor *visitor = reader->visitor;
    return (visitor->extra == NULL || visitor->extra(visitor, extra, error)) &&
           begin_walk(reader, pattern);
}

static bool read_extra(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    if (rdb_walk_is_over(&reader->extra)) {
        reader->state = AT_RECORD;
        return true;
    }
    return rdb_walk_step(&reader->extra, cursor, &reader->scratch);
}

static bool read_record(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    uint64_t opcode;
    uint64_t ignored;
    if (!rdb_take_unsigned(cursor, 1, &opcode)) {
        return false;
    }
    switch (opcode) {
    case RDB_OPCODE_DEADLINE_MS:
        return read_deadline(reader, 8, 1, cursor);
    case RDB_OPCODE_DEADLINE_SECONDS:
        return read_deadline(reader, 4, 1000, cursor);
    case RDB_OPCODE_IDLE:
        return rdb_take_length(cursor, &ignored);
    case RDB_OPCODE_FREQUENCY:
        return rdb_skip_bytes(cursor, 1);
    case RDB_OPCODE_DATABASE:
        return rdb_take_length(cursor, &reader->key.database);
    case RDB_OPCODE_DATABASE_SIZE:
        return begin_walk(reader, "nn");
    case RDB_OPCODE_PROPERTY:
        return read_property(reader, cursor);
    case RDB_OPCODE_SLOT_SIZES:
        return begin_walk(reader, "nnn");
    case RDB_OPCODE_FUNCTION:
        return begin_extra(reader, RDB_FUNCTION_LIBRARY, "s", cursor->error);
    case RDB_OPCODE_MODULE_DATA:
        return begin_extra(reader, RDB_MODULE_DATA, "nm", cursor->error);
    case RDB_OPCODE_KEY_METADATA: /* or RDB_OPCODE_VALKEY_SLOT_IMPORT */
        return rdb_dialect_of(reader->version) == RDB_DIALECT_VALKEY
                   ? begin_walk(reader, "s(nn)")
                   : begin_extra(reader, RDB_MODULE_DATA, "(wm)", cursor->error);
    case RDB_OPCODE_END:
        reader->state = AT_CHECKSUM;
        return true;
    default:
        return read_key(reader, opcode, cursor);
    }
}

static bool read_checksum(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    /* A writer with rdbchecksum off stores 0. */
    uint64_t stored = 0;
    if (reader->version >= RDB_VERSION_FIRST_CHECKSUM &&
        !rdb_take_unsigned(cursor, RDB_CHECKSUM_SIZE, &stored)) {
        return false;
    }
    if (stored != 0 && stored != reader->checksum) {
        return error_set(cursor->error,
                         "the checksum is %016" PRIx64 ", but the contents give %016" PRIx64,
                         stored, reader->checksum);
    }
    reader->state = AT_END;
    return true;
}

/* A step either succeeds, or can be repeated from its first byte. */
static bool (*const steps[])(struct rdb_reader *, struct rdb_cursor *) = {
    [AT_HEADER] = read_header, [AT_RECORD] = read_record, [IN_LONG_STRING] = read_long_string,
    [IN_VALUE] = read_value,   [IN_EXTRA] = read_extra,   [AT_CHECKSUM] = read_checksum,
};

/* Consumes whole steps until it reaches the state `stop`, or one fails. */
static bool run_steps(struct rdb_reader *reader, enum reader_state stop, struct buffer *input,
                      struct rdb_cursor *cursor)
{
    bool ok = true;
    size_t used = 0;
    while (reader->state < stop && (ok = steps[reader->state](reader, cursor))) {
        size_t size = input->length - cursor->rest.length - used;
        used += size;
        reader->offset += size;
    }
    /* Once for all the steps: the checksum is far quicker on long runs. */
    reader->checksum = rdb_checksum(reader->checksum, slice_head(buffer_slice(input), used));
    buffer_consume(input, used);
    return ok;
}

static enum parse_status refuse(const struct rdb_reader *reader, struct error *error)
{
    struct buffer place = {0};
    buffer_printf(&place, "at offset %" PRIu64, reader->offset);
    if (reader->key.name.data != NULL && !reader->visitor->hides_keys) {
        buffer_append_text(&place, ", key ");
        append_quoted(&place, slice_head(reader->key.name, MAX_QUOTED_KEY));
    }
    error_prepend(error, "%s", buffer_text(&place));
    buffer_free(&place);
    return PARSE_INVALID;
}

enum parse_status rdb_reader_feed(struct rdb_reader *reader, struct buffer *input,
                                  struct error *error)
{
    if (reader->offset + input->length < reader->needed_offset) {
        return PARSE_INCOMPLETE;
    }
    struct rdb_cursor cursor = {.rest = buffer_slice(input), .error = error};
    if (run_steps(reader, AT_CHECKSUM, input, &cursor) &&
        run_steps(reader, AT_END, input, &cursor)) {
        return PARSE_DONE;
    }
    if (cursor.missing == 0) {
        return refuse(reader, error);
    }
    reader->needed_offset = reader->offset + input->length + cursor.missing;
    if (reader->needed_offset > reader->size) {
        error_format(error, 0,
                     "it is cut short: this needs %" PRIu64 " bytes, and there are %" PRIu64,
                     reader->needed_offset, reader->size);
        return refuse(reader, error);
    }
    if (reader->state == AT_RECORD) {
        reader->key.name = (struct slice){0};
    }
    return PARSE_INCOMPLETE;
}

static struct slice payload_body(struct slice payload)
{
    return slice_head(payload, payload.length - RDB_PAYLOAD_VERSION_SIZE - RDB_CHECKSUM_SIZE);
}

unsigned rdb_payload_version(struct slice payload)
{
    uint16_t version;
    memcpy(&version, payload.data + payload_body(payload).length, sizeof version);
    return le16toh(version);
}

bool rdb_payload_is_intact(struct slice payload)
{
    uint64_t stored;
    if (payload.length < RDB_PAYLOAD_VERSION_SIZE + sizeof stored) {
        return false;
    }
    struct slice covered = slice_head(payload, payload.length - sizeof stored);
    memcpy(&stored, payload.data + covered.length, sizeof stored);
    unsigned version = rdb_payload_version(payload);
    return (version <= RDB_VERSION_NEWEST_REDIS || version == RDB_VERSION_VALKEY) &&
           le64toh(stored) == rdb_checksum(0, covered);
}

static bool read_lone_value(struct rdb_reader *reader, struct rdb_cursor *cursor)
{
    uint64_t type;
    if (!rdb_take_unsigned(cursor, 1, &type)) {
        return false;
    }
    const struct rdb_encoding *encoding =
        rdb_encoding_find(rdb_dialect_of(reader->version), type, cursor->error);
    bool ok = encoding != NULL && begin_value(reader, encoding, cursor);
    while (ok && reader->key.kind != RDB_STRING && !rdb_value_is_over(&reader->value)) {
        ok = rdb_value_step(&reader->value, cursor, reader->visitor);
    }
    return ok && (cursor->rest.length == 0 || error_set(cursor->error, "bytes follow the value"));
}

bool rdb_read_payload(struct slice payload, struct rdb_visitor *visitor, struct error *error)
{
    struct rdb_reader *reader = rdb_reader_new(visitor, payload.length);
    reader->version = rdb_payload_version(payload);
    reader->key.name = SLICE("");
    struct rdb_cursor cursor = {.rest = payload_body(payload), .error = error};
    bool ok = read_lone_value(reader, &cursor) && end_key(reader, payload.length, error);
    rdb_reader_free(reader);
    return cursor.missing == 0 ? ok : error_set(error, "the value is cut short");
}
