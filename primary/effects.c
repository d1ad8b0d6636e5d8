#include "primary/effects.h"

#include "proto/encode.h"

void effects_append_select(struct buffer *out, unsigned db)
{
    char text[NUMBER_TEXT_SIZE];
    RESP_APPEND_COMMAND(out, SLICE("SELECT"), format_int64(text, db));
}

struct buffer *effects_add(struct effects *effects, unsigned db)
{
    if (effects->count++ == 0) {
        effects->first_db = db;
    } else if (db != effects->last_db) {
        effects_append_select(&effects->commands, db);
    }
    effects->last_db = db;
    return &effects->commands;
}

void effects_seal(struct effects *effects)
{
    if (effects->count > 1) {
        buffer_insert(&effects->commands, 0, SLICE("*1\r\n$5\r\nMULTI\r\n"));
        buffer_append(&effects->commands, SLICE("*1\r\n$4\r\nEXEC\r\n"));
    }
}

void effects_clear(struct effects *effects)
{
    effects->count = 0;
    buffer_clear(&effects->commands);
    buffer_shrink(&effects->commands, MIB);
}

void effects_propagate(const struct effects *effects, struct stream *stream)
{
    if (stream->must_select || stream->db != effects->first_db) {
        struct buffer select = {0};
        effects_append_select(&select, effects->first_db);
        backlog_append(&stream->backlog, buffer_slice(&select));
        buffer_free(&select);
    }
    backlog_append(&stream->backlog, buffer_slice(&effects->commands));
    stream->db = effects->last_db;
    stream->must_select = false;
}
