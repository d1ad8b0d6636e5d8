#include "server/script/encoding.h"

#include <math.h>

#include "server/script/limits.h"

enum {
    SMALLEST_SCRATCH = 256,
};

struct table_shape table_shape(lua_State *lua)
{
    struct table_shape shape = {.has_only_indexes = true};
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        double index = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
        limits_spend(lua, 2);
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

/* Through Lua's allocator, where it counts against the limit. */
static void grow_scratch(lua_State *lua, struct buffer *scratch, size_t more)
{
    size_t old_size = buffer_capacity(scratch);
    size_t size = MAX(scratch->length + more + SMALLEST_SCRATCH, old_size + old_size / 2);
    char *bytes = limits_allocate(interpreter_of(lua), scratch->data, old_size, size);
    if (bytes != NULL) {
        scratch->data = bytes;
        scratch->room = size - scratch->length;
    }
}

void scratch_append(lua_State *lua, struct slice bytes)
{
    struct buffer *scratch = &interpreter_of(lua)->scratch;
    if (bytes.length > scratch->room) {
        grow_scratch(lua, scratch, bytes.length);
    }
    limits_spend(lua, 1 + bytes.length / BYTES_PER_WORK);
    buffer_append(scratch, bytes);
}

void scratch_push(lua_State *lua)
{
    push_slice(lua, buffer_slice(&interpreter_of(lua)->scratch));
}

void scratch_free(struct interpreter *interpreter)
{
    struct buffer *scratch = &interpreter->scratch;
    limits_allocate(interpreter, scratch->data, buffer_capacity(scratch), 0);
    *scratch = (struct buffer){0};
}
