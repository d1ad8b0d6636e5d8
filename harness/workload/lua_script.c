#include "harness/workload/lua_script.h"

static void append_string(struct buffer *out, struct slice text)
{
    buffer_append_byte(out, '\'');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
        buffer_printf(out, is_plain ? "%c" : "\\%03d", byte);
    }
    buffer_append_byte(out, '\'');
}

static void append_key(struct lua_script *script, struct slice key)
{
    size_t index = 0;
    while (index < script->keys.count && !slice_equal(slice_of(script->keys.items[index]), key)) {
        index++;
    }
    if (index == script->keys.count) {
        ARRAY_PUSH(&script->keys, slice_to_text(key));
    }
    buffer_printf(&script->calls, "KEYS[%zu]", index + 1);
}

void lua_script_add_call(struct lua_script *script, const struct turn_command *call,
                         bool is_protected)
{
    buffer_printf(&script->calls, "%sredis.%s(", script->calls.length > 0 ? "," : "",
                  is_protected ? "pcall" : "call");
    for (size_t i = 0; i < call->count; i++) {
        buffer_append_text(&script->calls, i > 0 ? "," : "");
        if (call->keys & UINT64_C(1) << i) {
            append_key(script, call->args[i]);
        } else {
            append_string(&script->calls, call->args[i]);
        }
    }
    buffer_append_byte(&script->calls, ')');
}

void lua_script_finish(struct lua_script *script, struct slice verb, struct turn_command *out)
{
    turn_command_begin(out);
    turn_command_add(out, verb);
    buffer_printf(&out->storage, "return {%s}", buffer_text(&script->calls));
    turn_command_end_word(out);
    buffer_printf(&out->storage, "%zu", script->keys.count);
    turn_command_end_word(out);
    ARRAY_EACH(key, &script->keys) {
        turn_command_add(out, slice_of(*key));
        free(*key);
    }
    turn_command_finish(out);
    ARRAY_FREE(&script->keys);
    buffer_free(&script->calls);
}
