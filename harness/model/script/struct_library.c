/* The `struct` table, as on a 64-bit little-endian server. Alignment is not followed. */
#include <math.h>

#include "harness/model/script/session.h"

#define LONGEST_FIELD MIB

struct format {
    struct slice rest;
    bool is_big_endian;
    char letter; /* of the field that was last taken, as is `size` */
    size_t size; /* 0 for a string that is as long as it is */
};

static size_t take_size(lua_State *lua, struct format *format, size_t usual)
{
    size_t size = 0;
    size_t digits = 0;
    for (; digits < format->rest.length && format->rest.data[digits] >= '0' &&
           format->rest.data[digits] <= '9' && size <= LONGEST_FIELD;
         digits++) {
        size = size * 10 + (size_t)(format->rest.data[digits] - '0');
    }
    format->rest = slice_skip(format->rest, digits);
    size = digits > 0 ? size : usual;
    if (format->letter == 'c' ? size > LONGEST_FIELD : size == 0 || size > sizeof(uint64_t)) {
        session_give_up(lua);
    }
    return size;
}

static bool take_field(lua_State *lua, struct format *format)
{
    static const char letters[] = "sxbBhHfdlLT";
    static const uint8_t sizes[] = {0, 1, 1, 1, 2, 2, 4, 8, 8, 8, 8};
    while (format->rest.length > 0) {
        format->letter = format->rest.data[0];
        format->rest = slice_skip(format->rest, 1);
        const char *fixed = memchr(letters, format->letter, COUNT_OF(sizes));
        if (fixed != NULL) {
            format->size = sizes[fixed - letters];
            return true;
        }
        if (format->letter == 'c' || ascii_lower(format->letter) == 'i') {
            format->size = take_size(lua, format, format->letter == 'c' ? 1 : sizeof(int));
            return true;
        }
        if (format->letter == '<' || format->letter == '>') {
            format->is_big_endian = format->letter == '>';
        } else if (format->letter != ' ') {
            session_give_up(lua);
        }
    }
    return false;
}

static size_t shift_of(const struct format *format, size_t index)
{
    return 8 * (format->is_big_endian ? format->size - 1 - index : index);
}

union number_bits {
    uint64_t bits;
    uint32_t single_bits;
    double full;
    float single;
};

static uint64_t bits_of(lua_State *lua, char letter, lua_Number number)
{
    if (letter == 'f') {
        return (union number_bits){.single = (float)number}.single_bits;
    }
    if (letter == 'd') {
        return (union number_bits){.full = number}.bits;
    }
    return fabs(number) < 0x1p63 ? (uint64_t)(int64_t)number : (uint64_t)session_give_up(lua);
}

static int pack(lua_State *lua)
{
    struct format format = {.rest = lua_slice(lua, 1)};
    int last = lua_gettop(lua);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (int argument = 2; take_field(lua, &format); argument += format.letter != 'x') {
        luaL_argcheck(lua, format.letter == 'x' || argument <= last, argument, "value expected");
        if (format.letter == 'c' || format.letter == 's') {
            struct slice text = lua_slice(lua, argument);
            luaL_argcheck(lua, text.length >= format.size, argument, "string too short");
            luaL_addlstring(&out, text.data,
                            format.size > 0 ? format.size : text.length + (format.letter == 's'));
            continue;
        }
        uint64_t bits =
            format.letter == 'x' ? 0 : bits_of(lua, format.letter, luaL_checknumber(lua, argument));
        for (size_t i = 0; i < format.size; i++) {
            luaL_addchar(&out, bits >> shift_of(&format, i));
        }
    }
    luaL_pushresult(&out);
    return 1;
}

static lua_Number number_in(const struct format *format, const char *bytes)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < format->size; i++) {
        bits |= (uint64_t)(unsigned char)bytes[i] << shift_of(format, i);
    }
    if (format->letter == 'f') {
        return (union number_bits){.single_bits = (uint32_t)bits}.single;
    }
    if (format->letter == 'd') {
        return (union number_bits){.bits = bits}.full;
    }
    uint64_t sign = UINT64_C(1) << ((8 * format->size - 1) % 64);
    bool is_signed = format->letter == ascii_lower(format->letter);
    return is_signed ? (lua_Number)(int64_t)((bits ^ sign) - sign) : (lua_Number)bits;
}

static int unpack(lua_State *lua)
{
    struct format format = {.rest = lua_slice(lua, 1)};
    struct slice data = lua_slice(lua, 2);
    size_t at = (size_t)luaL_optinteger(lua, 3, 1) - 1;
    luaL_argcheck(lua, at <= data.length, 3, "offset is outside the string");
    lua_settop(lua, 2);
    while (take_field(lua, &format)) {
        if (format.letter == 's') {
            format.size = strnlen(data.data + at, data.length - at) + 1;
        } else if (format.size == 0) {
            luaL_argcheck(lua, lua_gettop(lua) > 2 && lua_isnumber(lua, -1), 1, "c0 needs a size");
            format.size = (size_t)lua_tointeger(lua, -1);
            lua_pop(lua, 1);
        }
        luaL_argcheck(lua, format.size <= data.length - at, 2, "data string too short");
        luaL_checkstack(lua, 2, "too many results");
        if (format.letter == 'c' || format.letter == 's') {
            lua_pushlstring(lua, data.data + at, format.size - (format.letter == 's'));
        } else if (format.letter != 'x') {
            lua_pushnumber(lua, number_in(&format, data.data + at));
        }
        at += format.size;
    }
    lua_pushinteger(lua, (lua_Integer)at + 1);
    return lua_gettop(lua) - 2;
}

static int size(lua_State *lua)
{
    struct format format = {.rest = lua_slice(lua, 1)};
    size_t total = 0;
    while (take_field(lua, &format)) {
        luaL_argcheck(lua, format.size > 0, 1, "an option has no fixed size");
        total += format.size;
    }
    lua_pushinteger(lua, (lua_Integer)total);
    return 1;
}

void struct_library_push(lua_State *lua)
{
    lua_newtable(lua);
    luaL_register(
        lua, NULL,
        (const luaL_Reg[]){{"pack", pack}, {"unpack", unpack}, {"size", size}, {NULL, NULL}});
}
