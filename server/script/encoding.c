#include "server/script/encoding.h"

#include <math.h>

struct table_shape table_shape(lua_State *lua)
{
    struct table_shape shape = {.has_only_indexes = true};
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        double index = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
        shape.count++;
        shape.has_only_indexes &= index >= 1 && index == floor(index);
        shape.last_index = MAX(shape.last_index, index);
    }
    return shape;
}

const struct buffer *scratch_begin(lua_State *lua)
{
    struct buffer *scratch = &interpreter_of(lua)->scratch;
    buffer_clear(scratch);
    return scratch;
}

void scratch_append(lua_State *lua, struct slice bytes)
{
    struct interpreter *interpreter = interpreter_of(lua);
    if (interpreter->scratch.length + bytes.length >
        (size_t)interpreter->node->config->script_max_bytes) {
        luaL_error(lua, "Script used more than script-memory-limit");
    }
    buffer_append(&interpreter->scratch, bytes);
}

void scratch_push(lua_State *lua)
{
    struct buffer *scratch = &interpreter_of(lua)->scratch;
    push_slice(lua, buffer_slice(scratch));
    buffer_clear(scratch);
    buffer_shrink(scratch, 64 * KIB);
}
