/* cjson.encode. */
#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "server/script/json.h"

static void refuse(lua_State *lua, int index, const char *reason)
{
    luaL_error(lua, "Cannot serialise %s: %s", luaL_typename(lua, index), reason);
}

static bool needs_escape(unsigned char c)
{
    return c < ' ' || c == '"' || c == '\\' || c == '/' || c == 0x7f;
}

static void encode_escape(lua_State *lua, char c)
{
    static const char escaped[] = JSON_ESCAPED;
    static const char digits[] = "0123456789abcdef";
    const char *named = memchr(escaped, c, sizeof escaped - 1);
    char escape[] = {'\\', 'u', '0', '0', digits[c / 16], digits[c % 16]};
    if (named != NULL) {
        escape[1] = JSON_ESCAPE_LETTERS[named - escaped];
    }
    scratch_append(lua, (struct slice){escape, named != NULL ? 2 : sizeof escape});
}

static void encode_string(lua_State *lua, struct slice text)
{
    scratch_append(lua, SLICE("\""));
    size_t copied = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (needs_escape((unsigned char)text.data[i])) {
            scratch_append(lua, (struct slice){text.data + copied, i - copied});
            encode_escape(lua, text.data[i]);
            copied = i + 1;
        }
    }
    scratch_append(lua, slice_skip(text, copied));
    scratch_append(lua, SLICE("\""));
}

static void encode_number(lua_State *lua, int index)
{
    const struct json_settings *settings = json_settings_of(lua);
    double number = lua_tonumber(lua, index);
    char text[NUMBER_TEXT_SIZE];
    if (!isfinite(number) && settings->encodes_invalid_numbers == JSON_OFF) {
        refuse(lua, index, "must not be NaN or Inf");
    } else if (!isfinite(number) && settings->encodes_invalid_numbers == JSON_AS_NULL) {
        scratch_append(lua, SLICE("null"));
    } else if (isnan(number)) {
        scratch_append(lua, SLICE("nan"));
    } else {
        snprintf(text, sizeof text, "%.*g", MIN(settings->precision, 14), number);
        scratch_append(lua, slice_of(text));
    }
}

static bool is_marked_as_array(lua_State *lua)
{
    if (!luaL_getmetafield(lua, -1, ARRAY_MARK)) {
        return false;
    }
    bool is_marked = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return is_marked;
}

/* Of the table on top, or -1 if it is to be an object. */
static int array_length(lua_State *lua)
{
    const struct json_settings *settings = json_settings_of(lua);
    if (is_marked_as_array(lua)) {
        return (int)MIN(lua_objlen(lua, -1), (size_t)INT_MAX);
    }
    struct table_shape shape = table_shape(lua);
    if (shape.count == 0 || !shape.has_only_indexes || shape.last_index > INT_MAX) {
        return -1;
    }
    bool is_sparse = settings->sparse_ratio > 0 &&
                     shape.last_index > (double)shape.count * settings->sparse_ratio &&
                     shape.last_index > settings->longest_never_sparse;
    if (is_sparse && !settings->converts_sparse_arrays) {
        refuse(lua, -1, "excessively sparse array");
    }
    return is_sparse ? -1 : (int)shape.last_index;
}

static void encode_top(lua_State *lua, int depth);

static void encode_array(lua_State *lua, int length, int depth)
{
    scratch_append(lua, SLICE("["));
    for (int i = 0; i < length; i++) {
        scratch_append(lua, i > 0 ? SLICE(",") : SLICE(""));
        lua_rawgeti(lua, -1, i + 1);
        encode_top(lua, depth);
    }
    scratch_append(lua, SLICE("]"));
}

static void encode_object(lua_State *lua, int depth)
{
    scratch_append(lua, SLICE("{"));
    struct slice separator = SLICE("");
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; separator = SLICE(",")) {
        scratch_append(lua, separator);
        if (lua_type(lua, -2) == LUA_TSTRING) {
            encode_string(lua, lua_slice(lua, -2));
        } else if (lua_type(lua, -2) == LUA_TNUMBER) {
            scratch_append(lua, SLICE("\""));
            encode_number(lua, -2);
            scratch_append(lua, SLICE("\""));
        } else {
            refuse(lua, -2, "table key must be a number or string");
        }
        scratch_append(lua, SLICE(":"));
        encode_top(lua, depth);
    }
    scratch_append(lua, SLICE("}"));
}

static void encode_table(lua_State *lua, int depth)
{
    if (depth > MIN(json_settings_of(lua)->encode_depth, JSON_DEEPEST) || !lua_checkstack(lua, 4)) {
        luaL_error(lua, "Cannot serialise, excessive nesting (%d)", depth);
    }
    int length = array_length(lua);
    if (length >= 0) {
        encode_array(lua, length, depth);
    } else {
        encode_object(lua, depth);
    }
}

/* Pops the value. `depth` counts the tables around it. */
static void encode_top(lua_State *lua, int depth)
{
    int type = lua_type(lua, -1);
    if (type == LUA_TSTRING) {
        encode_string(lua, lua_slice(lua, -1));
    } else if (type == LUA_TNUMBER) {
        encode_number(lua, -1);
    } else if (type == LUA_TBOOLEAN) {
        scratch_append(lua, lua_toboolean(lua, -1) ? SLICE("true") : SLICE("false"));
    } else if (type == LUA_TTABLE) {
        encode_table(lua, depth + 1);
    } else if (type == LUA_TNIL || type == LUA_TLIGHTUSERDATA) {
        scratch_append(lua, SLICE("null"));
    } else {
        refuse(lua, -1, "type not supported");
    }
    lua_pop(lua, 1);
}

int json_encode(lua_State *lua)
{
    luaL_argcheck(lua, lua_gettop(lua) == 1, 1, "expected 1 argument");
    scratch_begin(lua);
    encode_top(lua, 0);
    scratch_push(lua);
    return 1;
}
