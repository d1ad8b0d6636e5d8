#include "persist/rdb_position.h"

#include <ctype.h>

#include "base/number.h"

#define ID_PROPERTY "repl-id"
#define OFFSET_PROPERTY "repl-offset"
#define STREAM_DB_PROPERTY "repl-stream-db"

/* Leaves room for the offset to grow. */
#define MAX_OFFSET (INT64_MAX / 2)

void rdb_put_position(struct rdb_encoder *encoder, const struct rdb_position *position)
{
    if (rdb_position_is_known(position)) {
        rdb_put_integer_property(encoder, STREAM_DB_PROPERTY, position->stream_db);
        rdb_put_property(encoder, ID_PROPERTY, slice_of(position->id));
        rdb_put_integer_property(encoder, OFFSET_PROPERTY, position->offset);
    }
}

static bool read_id(struct rdb_position *position, struct slice value)
{
    for (size_t i = 0; i < value.length; i++) {
        if (!isxdigit((unsigned char)value.data[i])) {
            return false;
        }
    }
    if (value.length != RDB_ID_LENGTH) {
        return false;
    }
    memcpy(position->id, value.data, RDB_ID_LENGTH);
    return true;
}

static bool read_count(struct slice value, int64_t limit, int64_t *count)
{
    return parse_int64(value, count) && *count >= 0 && *count <= limit;
}

bool rdb_position_read(struct rdb_position *position, struct slice name, struct slice value,
                       struct error *error)
{
    bool ok = true;
    if (slice_is(name, ID_PROPERTY)) {
        ok = read_id(position, value);
    } else if (slice_is(name, OFFSET_PROPERTY)) {
        ok = read_count(value, MAX_OFFSET, &position->offset);
    } else if (slice_is(name, STREAM_DB_PROPERTY)) {
        int64_t db = 0;
        position->lacks_stream_db = slice_is(value, "-1");
        ok = position->lacks_stream_db || read_count(value, INT32_MAX, &db);
        position->stream_db = (unsigned)db;
    }
    return ok || error_set(error, "%.*s has an invalid value", SLICE_ARGS(name));
}
