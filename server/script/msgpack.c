/* The `cmsgpack` table: MessagePack as Redis's scripts know it, with no binary or extension types.
 */
#include <float.h>
#include <math.h>

#include "server/script/encoding.h"
#include "server/script/limits.h"

enum {
    DEEPEST_PACKED = 16, /* a table below that is packed as nil, which also ends a cycle */
    DEEPEST_UNPACKED = 1000,
};

/* In a run of sized tags, each has twice the bytes of the one before. */
enum tag {
    TAG_SHORT_MAP = 0x80,
    TAG_SHORT_ARRAY = 0x90,
    TAG_SHORT_STRING = 0xa0,
    TAG_NIL = 0xc0,
    TAG_FALSE = 0xc2,
    TAG_TRUE = 0xc3,
    TAG_FLOAT = 0xca,
    TAG_DOUBLE = 0xcb,
    TAG_UNSIGNED_8 = 0xcc,
    TAG_SIGNED_8 = 0xd0,
    TAG_SIGNED_64 = 0xd3,
    TAG_STRING_8 = 0xd9,
    TAG_ARRAY_16 = 0xdc,
    TAG_MAP_16 = 0xde,
    TAG_SMALL_NEGATIVE = 0xe0,
};

static void put(lua_State *lua, unsigned tag, uint64_t number, unsigned width)
{
    char bytes[1 + sizeof number] = {(char)tag};
    for (unsigned i = 0; i < width; i++) {
        bytes[width - i] = (char)(number >> (8 * i));
    }
    scratch_append(lua, (struct slice){bytes, 1 + width});
}

/* With the first tag of the run whose width holds `magnitude`. */
static void put_sized(lua_State *lua, unsigned tag, unsigned width, uint64_t magnitude,
                      uint64_t number)
{
    for (; width < sizeof number && magnitude >> (8 * width) != 0; width *= 2) {
        tag++;
    }
    put(lua, tag, number, width);
}

static void pack_integer(lua_State *lua, int64_t number)
{
    uint64_t bits = (uint64_t)number;
    if (number >= -32 && number <= INT8_MAX) {
        put(lua, bits & UINT8_MAX, 0, 0);
    } else if (number >= 0) {
        put_sized(lua, TAG_UNSIGNED_8, 1, bits, bits);
    } else {
        put_sized(lua, TAG_SIGNED_8, 1, ~bits << 1, bits);
    }
}

static void pack_number(lua_State *lua, double number)
{
    if (number >= -0x1p63 && number < 0x1p63 && number == floor(number)) {
        pack_integer(lua, (int64_t)number);
    } else if (isinf(number) || (fabs(number) <= FLT_MAX && (float)number == number)) {
        put(lua, TAG_FLOAT, (union float_bits){.number = (float)number}.bits, sizeof(float));
    } else {
        put(lua, TAG_DOUBLE, (union double_bits){.number = number}.bits, sizeof(double));
    }
}

static void pack_string(lua_State *lua, struct slice text)
{
    if (text.length < 32) {
        put(lua, TAG_SHORT_STRING + (unsigned)text.length, 0, 0);
    } else {
        put_sized(lua, TAG_STRING_8, 1, text.length, text.length);
    }
    scratch_append(lua, text);
}

static void pack_top(lua_State *lua, int depth);

static void pack_table(lua_State *lua, int depth)
{
    luaL_checkstack(lua, 3, "the table is too deep");
    struct table_shape shape = table_shape(lua);
    bool is_array = shape.has_only_indexes && shape.last_index == (double)shape.count;
    if (shape.count < 16) {
        put(lua, (is_array ? TAG_SHORT_ARRAY : TAG_SHORT_MAP) + (unsigned)shape.count, 0, 0);
    } else {
        put_sized(lua, is_array ? TAG_ARRAY_16 : TAG_MAP_16, 2, shape.count, shape.count);
    }
    if (is_array) {
        for (size_t i = 1; i <= shape.count; i++) {
            lua_rawgeti(lua, -1, (int)i);
            pack_top(lua, depth + 1);
        }
        return;
    }
    for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
        lua_pushvalue(lua, -2);
        pack_top(lua, depth + 1);
        pack_top(lua, depth + 1);
    }
}

/* Pops the value. */
static void pack_top(lua_State *lua, int depth)
{
    int type = lua_type(lua, -1);
    if (type == LUA_TSTRING) {
        pack_string(lua, lua_slice(lua, -1));
    } else if (type == LUA_TNUMBER) {
        pack_number(lua, lua_tonumber(lua, -1));
    } else if (type == LUA_TBOOLEAN) {
        put(lua, lua_toboolean(lua, -1) ? TAG_TRUE : TAG_FALSE, 0, 0);
    } else if (type == LUA_TTABLE && depth < DEEPEST_PACKED) {
        pack_table(lua, depth);
    } else {
        put(lua, TAG_NIL, 0, 0);
    }
    lua_pop(lua, 1);
}

static int msgpack_pack(lua_State *lua)
{
    int count = lua_gettop(lua);
    luaL_argcheck(lua, count > 0, 0, "MessagePack pack needs input.");
    scratch_begin(lua);
    for (int i = 1; i <= count; i++) {
        lua_pushvalue(lua, i);
        pack_top(lua, 0);
    }
    scratch_push(lua);
    return 1;
}

static struct slice take(lua_State *lua, struct slice *rest, uint64_t length)
{
    if (length > rest->length) {
        luaL_error(lua, "Missing bytes in input.");
    }
    struct slice taken = slice_head(*rest, length);
    *rest = slice_skip(*rest, length);
    return taken;
}

static uint64_t take_number(lua_State *lua, struct slice *rest, unsigned width)
{
    struct slice bytes = take(lua, rest, width);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        number = number << 8 | (unsigned char)bytes.data[i];
    }
    return number;
}

static void unpack_value(lua_State *lua, struct slice *rest, int depth);

static void unpack_table(lua_State *lua, struct slice *rest, int depth, uint64_t count, bool is_map)
{
    lua_newtable(lua);
    for (uint64_t i = 1; i <= count; i++) {
        if (is_map) {
            unpack_value(lua, rest, depth + 1);
        } else {
            lua_pushnumber(lua, (lua_Number)i);
        }
        unpack_value(lua, rest, depth + 1);
        lua_rawset(lua, -3);
    }
}

/* As in Redis, an unsigned number of 64 bits is read as a signed one. */
static double unpack_number(lua_State *lua, struct slice *rest, unsigned tag)
{
    unsigned width = 1U << (tag % 4);
    uint64_t bits = take_number(lua, rest, width);
    if (tag == TAG_FLOAT) {
        return (union float_bits){.bits = (uint32_t)bits}.number;
    }
    if (tag == TAG_DOUBLE) {
        return (union double_bits){.bits = bits}.number;
    }
    return (double)(tag >= TAG_SIGNED_8 ? sign_extend(bits, width) : (int64_t)bits);
}

static void unpack_value(lua_State *lua, struct slice *rest, int depth)
{
    if (depth > DEEPEST_UNPACKED || !lua_checkstack(lua, 3)) {
        luaL_error(lua, "The input has too many values, or is nested too deeply.");
    }
    limits_spend(lua, 2);
    unsigned tag = (unsigned)take_number(lua, rest, 1);
    if (tag < TAG_SHORT_MAP || tag >= TAG_SMALL_NEGATIVE) {
        lua_pushnumber(lua, (lua_Number)sign_extend(tag, 1));
    } else if (tag < TAG_SHORT_STRING) {
        unpack_table(lua, rest, depth, tag % 16, tag < TAG_SHORT_ARRAY);
    } else if (tag < TAG_NIL) {
        push_slice(lua, take(lua, rest, tag - TAG_SHORT_STRING));
    } else if (tag == TAG_NIL) {
        lua_pushnil(lua);
    } else if (tag == TAG_FALSE || tag == TAG_TRUE) {
        lua_pushboolean(lua, tag == TAG_TRUE);
    } else if (tag >= TAG_FLOAT && tag <= TAG_SIGNED_64) {
        lua_pushnumber(lua, unpack_number(lua, rest, tag));
    } else if (tag >= TAG_ARRAY_16) {
        unpack_table(lua, rest, depth, take_number(lua, rest, 2U << (tag % 2)), tag >= TAG_MAP_16);
    } else if (tag >= TAG_STRING_8) {
        push_slice(lua, take(lua, rest, take_number(lua, rest, 1U << (tag - TAG_STRING_8))));
    } else {
        luaL_error(lua, "Bad data format in input.");
    }
}

/* With a limit, the first result is the offset of the next value, or -1 at the end. */
static int unpack_some(lua_State *lua, lua_Integer limit, lua_Integer offset)
{
    struct slice input = check_slice(lua, 1);
    if (limit < 0 || offset < 0) {
        return luaL_error(lua, "Invalid request to unpack with offset of %f and limit of %f.",
                          (lua_Number)offset, (lua_Number)limit);
    }
    if ((size_t)offset > input.length) {
        return luaL_error(lua, "Start offset %f greater than input length %f.", (lua_Number)offset,
                          (lua_Number)input.length);
    }
    struct slice rest = slice_skip(input, (size_t)offset);
    int count = 0;
    for (; rest.length > 0 && (limit == 0 || count < limit); count++) {
        unpack_value(lua, &rest, 0);
    }
    if (limit == 0) {
        return count;
    }
    lua_pushinteger(lua, rest.length == 0 ? -1 : rest.data - input.data);
    lua_insert(lua, -count - 1);
    return count + 1;
}

static int msgpack_unpack(lua_State *lua)
{
    return unpack_some(lua, 0, 0);
}

static int msgpack_unpack_one(lua_State *lua)
{
    return unpack_some(lua, 1, luaL_optinteger(lua, 2, 0));
}

static int msgpack_unpack_limit(lua_State *lua)
{
    return unpack_some(lua, luaL_checkinteger(lua, 2), luaL_optinteger(lua, 3, 0));
}

int msgpack_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"pack", msgpack_pack},
        {"unpack", msgpack_unpack},
        {"unpack_one", msgpack_unpack_one},
        {"unpack_limit", msgpack_unpack_limit},
        {NULL, NULL},
    };
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    return 1;
}
