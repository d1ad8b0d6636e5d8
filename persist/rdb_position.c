#include "persist/rdb_position.h"

#include "base/number.h"
#include "proto/psync.h"

#define ID_PROPERTY "repl-id"
#define OFFSET_PROPERTY "repl-offset"
#define STREAM_DB_PROPERTY "repl-stream-db"

void rdb_put_position(struct rdb_encoder *encoder, const struct replication_position *position)
{
    if (position->id.text[0] != '\0') {
        rdb_put_integer_property(encoder, STREAM_DB_PROPERTY, position->db);
        rdb_put_property(encoder, ID_PROPERTY, slice_of(position->id.text));
        rdb_put_integer_property(encoder, OFFSET_PROPERTY, position->offset);
    }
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
        ok = replication_id_parse(value, &position->at.id);
    } else if (slice_is(name, OFFSET_PROPERTY)) {
        ok = read_count(value, PSYNC_MAX_OFFSET, &position->at.offset);
    } else if (slice_is(name, STREAM_DB_PROPERTY)) {
        int64_t db = 0;
        position->lacks_db = slice_is(value, "-1");
        ok = position->lacks_db || read_count(value, INT32_MAX, &db);
        position->at.db = (unsigned)db;
    }
    return ok || error_set(error, "%.*s has an invalid value", SLICE_ARGS(name));
}
