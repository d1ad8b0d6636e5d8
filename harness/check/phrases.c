/* The parts from which findings' sentences are made. */
#include "base/words.h"
#include "harness/check/checking.h"
#include "harness/history/describe.h"

enum {
    CALLS_SHOWN = 3
};

const char *phrase_keep(struct checking *checking, struct buffer *text)
{
    const char *phrase = arena_copy(&checking->phrases, buffer_slice(text)).data;
    buffer_free(text);
    return phrase;
}

const char *phrase(struct checking *checking, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return phrase_keep(checking, &text);
}

const char *phrase_node(struct checking *checking, int node)
{
    struct buffer text = {0};
    append_printable(&text, slice_of(checking->history->nodes.items[node].name));
    return phrase_keep(checking, &text);
}

const char *phrase_bytes(struct checking *checking, struct slice bytes)
{
    struct buffer text = {0};
    describe_bytes(&text, bytes);
    return phrase_keep(checking, &text);
}

const char *phrase_place(struct checking *checking, int db, struct slice key, struct slice field)
{
    struct buffer text = {0};
    if (field.data != NULL) {
        buffer_printf(&text, "field %s of ", phrase_bytes(checking, field));
    }
    buffer_append_text(&text, "key ");
    describe_bytes(&text, key);
    if (db != 0) {
        buffer_printf(&text, " in database %d", db);
    }
    return phrase_keep(checking, &text);
}

const char *phrase_key(struct checking *checking, int key)
{
    const struct key *named = &checking->facts.keys.all.items[key];
    return phrase_place(checking, named->db, named->name, (struct slice){0});
}

const char *phrase_value(struct checking *checking, const struct model_value *value)
{
    struct buffer text = {0};
    model_value_describe(&text, value);
    return phrase_keep(checking, &text);
}

const char *phrase_reply(struct checking *checking, const struct unit *unit)
{
    struct buffer text = {0};
    for (size_t i = 0; i < MIN(unit->call_count, CALLS_SHOWN); i++) {
        const struct model_call *call = &unit->calls[i];
        buffer_append_text(&text, i > 0 ? ", " : "");
        buffer_append_text(&text, call->reply != NULL ? "replied " : "accepted ");
        if (call->reply != NULL) {
            describe_reply(&text, call->reply);
            buffer_append_text(&text, " to ");
        }
        describe_command(&text, call->args, call->count);
    }
    buffer_append_text(&text, unit->call_count > CALLS_SHOWN ? " and so on" : "");
    buffer_append_text(&text, unit->is_transaction ? " in a transaction" : "");
    if (unit->is_part && !unit->writes) {
        buffer_append_text(&text, ", going by a listing of its keys");
    }
    return phrase_keep(checking, &text);
}

const char *phrase_duration(struct checking *checking, int64_t duration_us)
{
    struct buffer text = {0};
    describe_duration(&text, duration_us);
    return phrase_keep(checking, &text);
}

const char *phrase_time(struct checking *checking, int64_t time)
{
    struct buffer text = {0};
    describe_time(&text, time);
    return phrase_keep(checking, &text);
}

const char *phrase_event(struct checking *checking, size_t event)
{
    struct buffer text = {0};
    describe_event(&text, checking->history, event);
    return phrase_keep(checking, &text);
}
