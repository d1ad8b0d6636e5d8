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

void effects_rewind(struct effects *effects, struct effects_mark mark)
{
    buffer_truncate(&effects->commands, mark.length);
    effects->count = mark.count;
    effects->last_db = mark.db;
    while (effects->withholdings.count > 0 &&
           ARRAY_LAST(&effects->withholdings)->from.count >= mark.count) {
        effects->withholdings.count--;
    }
}

void effects_copy(struct effects *effects, const struct effects *source, struct effects_mark from,
                  struct effects_mark to)
{
    if (to.count > from.count) {
        struct slice bytes = slice_head(buffer_slice(&source->commands), to.length);
        buffer_append(effects_add(effects, from.count == 0 ? source->first_db : from.db),
                      slice_skip(bytes, from.length));
        effects->count += to.count - from.count - 1;
        effects->last_db = to.db;
    }
}

void effects_withhold(struct effects *effects, unsigned readers)
{
    bool has_any = effects->withholdings.count > 0;
    if (readers != (has_any ? ARRAY_LAST(&effects->withholdings)->readers : 0)) {
        struct withholding withholding = {effects_mark(effects), readers};
        ARRAY_PUSH(&effects->withholdings, withholding);
    }
}

struct effects effects_select(const struct effects *effects, enum effects_reader reader)
{
    struct effects selected = {0};
    struct withholding current = {0};
    for (size_t i = 0; i <= effects->withholdings.count; i++) {
        struct withholding next = i < effects->withholdings.count
                                      ? effects->withholdings.items[i]
                                      : (struct withholding){.from = effects_mark(effects)};
        if (!(current.readers & reader)) {
            effects_copy(&selected, effects, current.from, next.from);
        }
        current = next;
    }
    return selected;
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
    effects_rewind(effects, (struct effects_mark){0});
    buffer_shrink(&effects->commands, MIB);
}

void effects_free(struct effects *effects)
{
    buffer_free(&effects->commands);
    ARRAY_FREE(&effects->withholdings);
}

void effects_propagate(struct effects *effects, struct stream *stream)
{
    if (stream->must_select || stream->db != effects->first_db) {
        struct buffer select = {0};
        effects_append_select(&select, effects->first_db);
        backlog_append(&stream->backlog, buffer_slice(&select));
        buffer_free(&select);
    }
    backlog_take(&stream->backlog, &effects->commands);
    stream->db = effects->last_db;
    stream->must_select = false;
}
