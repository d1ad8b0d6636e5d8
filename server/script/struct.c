/* The `struct` table: values to and from the bytes of a C structure, by a format. */
#include <limits.h>

#include "server/script/encoding.h"
#include "server/script/limits.h"

enum {
    WIDEST_INTEGER = 32,
    NATIVE_ALIGNMENT = 8,
};

enum item_kind {
    ITEM_SIGNED,
    ITEM_UNSIGNED,
    ITEM_FLOAT,
    ITEM_PADDING,
    ITEM_BYTES, /* with a size of 0, as many as there are */
    ITEM_TEXT,  /* ends with a NUL */
};

struct item {
    char letter;
    bool takes_size;
    enum item_kind kind;
    size_t size;
};

static const struct item items[] = {
    {'b', false, ITEM_SIGNED, 1},   {'B', false, ITEM_UNSIGNED, 1}, {'h', false, ITEM_SIGNED, 2},
    {'H', false, ITEM_UNSIGNED, 2}, {'l', false, ITEM_SIGNED, 8},   {'L', false, ITEM_UNSIGNED, 8},
    {'T', false, ITEM_UNSIGNED, 8}, {'i', true, ITEM_SIGNED, 4},    {'I', true, ITEM_UNSIGNED, 4},
    {'f', false, ITEM_FLOAT, 4},    {'d', false, ITEM_FLOAT, 8},    {'x', false, ITEM_PADDING, 1},
    {'c', true, ITEM_BYTES, 1},     {'s', false, ITEM_TEXT, 0},
};

struct format {
    lua_State *lua;
    const char *rest;
    bool is_big_endian;
    size_t alignment;
};

static struct format format_of(lua_State *lua)
{
    return (struct format){.lua = lua, .rest = luaL_checkstring(lua, 1), .alignment = 1};
}

static size_t read_size(struct format *format, size_t otherwise)
{
    const char *start = format->rest;
    size_t size = 0;
    for (; *format->rest >= '0' && *format->rest <= '9'; format->rest++) {
        size = size * 10 + (size_t)(*format->rest - '0');
        if (size > INT_MAX) {
            luaL_error(format->lua, "integral size overflow");
        }
    }
    return format->rest == start ? otherwise : size;
}

static struct item read_item(struct format *format, char letter)
{
    size_t row = 0;
    while (items[row].letter != letter) {
        if (++row == COUNT_OF(items)) {
            luaL_argerror(format->lua, 1,
                          lua_pushfstring(format->lua, "invalid format option '%c'", letter));
            return (struct item){0};
        }
    }
    struct item item = items[row];
    item.size = item.takes_size ? read_size(format, item.size) : item.size;
    if (item.kind != ITEM_BYTES && item.size > WIDEST_INTEGER) {
        luaL_error(format->lua, "integral size %d is larger than limit of %d", (int)item.size,
                   WIDEST_INTEGER);
    }
    return item;
}

/* False at the end of the format. */
static bool next_item(struct format *format, struct item *item)
{
    while (*format->rest != '\0') {
        char letter = *format->rest++;
        limits_spend(format->lua, 1);
        if (letter == '<' || letter == '>') {
            format->is_big_endian = letter == '>';
        } else if (letter == '!') {
            format->alignment = read_size(format, NATIVE_ALIGNMENT);
            if (__builtin_popcountl(format->alignment) != 1) {
                luaL_error(format->lua, "alignment %d is not a power of 2", (int)format->alignment);
            }
        } else if (letter != ' ') {
            *item = read_item(format, letter);
            return true;
        }
    }
    return false;
}

/* The bytes to skip before an item that would start at `offset`. */
static size_t gap_before(const struct format *format, const struct item *item, size_t offset)
{
    if (item->size == 0 || item->kind == ITEM_BYTES) {
        return 0;
    }
    size_t unit = MIN(item->size, format->alignment);
    return (unit - (offset & (unit - 1))) & (unit - 1);
}

/* Where the byte of that significance lies. */
static size_t place_of(const struct format *format, const struct item *item, size_t significance)
{
    return format->is_big_endian ? item->size - 1 - significance : significance;
}

static uint64_t bits_of(const struct item *item, double number)
{
    if (item->kind == ITEM_FLOAT) {
        return item->size == sizeof(float) ? (union float_bits){.number = (float)number}.bits
                                           : (union double_bits){.number = number}.bits;
    }
    if (number >= 0) {
        return number < 0x1p64 ? (uint64_t)number : 0;
    }
    return (uint64_t)(number >= -0x1p63 ? (int64_t)number : INT64_MIN);
}

static void pack_value(const struct format *format, const struct item *item, int argument)
{
    lua_State *lua = format->lua;
    if (item->kind == ITEM_BYTES || item->kind == ITEM_TEXT) {
        struct slice text = check_slice(lua, argument);
        luaL_argcheck(lua, text.length >= item->size, argument, "string too short");
        /* Lua keeps a NUL after every string. */
        text.length = item->size > 0 ? item->size : text.length + (item->kind == ITEM_TEXT);
        scratch_append(lua, text);
        return;
    }
    char bytes[WIDEST_INTEGER];
    uint64_t bits = bits_of(item, luaL_checknumber(lua, argument));
    for (size_t i = 0; i < item->size; i++, bits >>= 8) {
        bytes[place_of(format, item, i)] = (char)bits;
    }
    scratch_append(lua, (struct slice){bytes, item->size});
}

static int struct_pack(lua_State *lua)
{
    static const char zeroes[WIDEST_INTEGER];
    struct format format = format_of(lua);
    const struct buffer *packed = scratch_begin(lua);
    int argument = 2;
    for (struct item item; next_item(&format, &item);) {
        scratch_append(lua, (struct slice){zeroes, gap_before(&format, &item, packed->length)});
        if (item.kind == ITEM_PADDING) {
            scratch_append(lua, (struct slice){zeroes, 1});
        } else {
            pack_value(&format, &item, argument++);
        }
    }
    scratch_push(lua);
    return 1;
}

static double number_in(const struct format *format, const struct item *item, const char *bytes)
{
    size_t width = MIN(item->size, sizeof(uint64_t));
    uint64_t bits = 0;
    for (size_t i = 0; i < width; i++) {
        bits |= (uint64_t)(unsigned char)bytes[place_of(format, item, i)] << (8 * i);
    }
    if (item->kind == ITEM_FLOAT) {
        return width == sizeof(float) ? (union float_bits){.bits = (uint32_t)bits}.number
                                      : (union double_bits){.bits = bits}.number;
    }
    return item->kind == ITEM_SIGNED && width > 0 ? (double)sign_extend(bits, width) : (double)bits;
}

static void require_bytes(lua_State *lua, bool are_there)
{
    luaL_argcheck(lua, are_there, 2, "data string too short");
}

/* Pushes the value, if the item has one, and returns how many bytes it took. */
static size_t unpack_value(const struct format *format, const struct item *item, struct slice rest)
{
    lua_State *lua = format->lua;
    struct slice bytes = slice_head(rest, item->size);
    if (item->kind == ITEM_TEXT) {
        bytes.length = strnlen(rest.data, rest.length);
        if (bytes.length == rest.length) {
            luaL_error(lua, "unfinished string in data");
        }
    } else if (item->kind == ITEM_BYTES && item->size == 0) {
        if (lua_gettop(lua) == 2 || !lua_isnumber(lua, -1)) {
            luaL_error(lua, "format 'c0' needs a previous size");
        }
        bytes.length = (size_t)lua_tointeger(lua, -1);
        require_bytes(lua, bytes.length <= rest.length);
        lua_pop(lua, 1);
    }
    if (item->kind == ITEM_TEXT || item->kind == ITEM_BYTES) {
        push_slice(lua, bytes);
    } else if (item->kind != ITEM_PADDING) {
        lua_pushnumber(lua, number_in(format, item, rest.data));
    }
    return bytes.length + (item->kind == ITEM_TEXT);
}

/* The last result is the position after what was read. */
static int struct_unpack(lua_State *lua)
{
    struct format format = format_of(lua);
    struct slice data = check_slice(lua, 2);
    size_t offset = (size_t)luaL_optinteger(lua, 3, 1);
    luaL_argcheck(lua, offset-- != 0, 3, "offset must be 1 or greater");
    lua_settop(lua, 2);
    for (struct item item; next_item(&format, &item);) {
        require_bytes(lua, offset <= data.length);
        offset += gap_before(&format, &item, offset);
        require_bytes(lua, offset + item.size <= data.length);
        luaL_checkstack(lua, 2, "too many results");
        offset += unpack_value(&format, &item, slice_skip(data, offset));
    }
    lua_pushnumber(lua, (lua_Number)offset + 1);
    return lua_gettop(lua) - 2;
}

static int struct_size(lua_State *lua)
{
    struct format format = format_of(lua);
    size_t size = 0;
    for (struct item item; next_item(&format, &item);) {
        luaL_argcheck(lua, item.kind != ITEM_TEXT, 1, "option 's' has no fixed size");
        luaL_argcheck(lua, item.kind != ITEM_BYTES || item.size > 0, 1,
                      "option 'c0' has no fixed size");
        size += gap_before(&format, &item, size) + item.size;
    }
    lua_pushnumber(lua, (lua_Number)size);
    return 1;
}

int struct_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"pack", struct_pack}, {"unpack", struct_unpack}, {"size", struct_size}, {NULL, NULL}};
    lua_newtable(lua);
    luaL_register(lua, NULL, functions);
    return 1;
}
