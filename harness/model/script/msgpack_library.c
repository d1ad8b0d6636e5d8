/* The `cmsgpack` table. What it cannot read, it does not follow. */
#include <math.h>

#include "harness/model/script/session.h"

enum {
    MOST_DEPTH = 15, /* a server packs what lies deeper as nil */
};

/* The first bytes of the values, in MessagePack's specification. */
enum marker {
    SHORT_MAP = 0x80,
    SHORT_ARRAY = 0x90,
    SHORT_STRING = 0xa0,
    NIL = 0xc0,
    FALSE = 0xc2,
    TRUE = 0xc3,
    FLOAT_32 = 0xca,
    FLOAT_64 = 0xcb,
    UNSIGNED_8 = 0xcc,
    SIGNED_8 = 0xd0,
    SIGNED_64 = 0xd3,
    STRING_8 = 0xd9,
    STRING_16 = 0xda,
    STRING_32 = 0xdb,
    ARRAY_16 = 0xdc,
    ARRAY_32 = 0xdd,
    MAP_16 = 0xde,
    MAP_32 = 0xdf,
    SHORT_NEGATIVE = 0xe0,
};

/* It grows in the attempt's memory, so that an error leaks nothing. */
struct packing {
    lua_State *lua;
    char *bytes;
    size_t length;
    size_t capacity;
};

static void put_bytes(struct packing *packing, struct slice bytes)
{
    session_spend(packing->lua, bytes.length);
    if (packing->length + bytes.length > packing->capacity) {
        packing->capacity = 2 * (packing->length + bytes.length);
        char *larger = pool_take(session_of(packing->lua)->run->scratch, packing->capacity);
        packing->bytes = memcpy(larger, packing->bytes, packing->length);
    }
    memcpy(packing->bytes + packing->length, bytes.data, bytes.length);
    packing->length += bytes.length;
}

static void put(struct packing *packing, uint64_t marker, uint64_t number, size_t size)
{
    char bytes[1 + sizeof number] = {(char)marker};
    for (size_t i = 0; i < size; i++) {
        bytes[size - i] = (char)(number >> 8 * i);
    }
    put_bytes(packing, (struct slice){bytes, 1 + size});
}

static void put_integer(struct packing *packing, int64_t number)
{
    if (number >= -32 && number <= INT8_MAX) {
        put(packing, (uint64_t)number, 0, 0);
        return;
    }
    unsigned step = 0;
    while (step < 3 && (number >= 0 ? number >> (8 << step) : ~number >> ((8 << step) - 1)) != 0) {
        step++;
    }
    put(packing, (number >= 0 ? UNSIGNED_8 : SIGNED_8) + step, (uint64_t)number, (size_t)1 << step);
}

static void put_number(struct packing *packing, double number)
{
    union {
        float single;
        uint32_t single_bits;
        double full;
        uint64_t full_bits;
    } as = {.single = (float)number};
    if (fabs(number) < 0x1p63 && number == trunc(number)) {
        put_integer(packing, (int64_t)number);
    } else if (as.single == number) {
        put(packing, FLOAT_32, as.single_bits, sizeof as.single);
    } else {
        as.full = number;
        put(packing, FLOAT_64, as.full_bits, sizeof as.full);
    }
}

static void put_count(struct packing *packing, size_t count, unsigned if_short, unsigned if_16)
{
    if (count < (if_short == SHORT_STRING ? 32U : 16U)) {
        put(packing, if_short | count, 0, 0);
    } else if (if_short == SHORT_STRING && count <= UINT8_MAX) {
        put(packing, STRING_8, count, 1);
    } else {
        put(packing, if_16 + (count > UINT16_MAX), count, count > UINT16_MAX ? 4 : 2);
    }
}

static void put_value(struct packing *packing, int depth);

static void put_table(struct packing *packing, int depth)
{
    lua_State *lua = packing->lua;
    int table = lua_gettop(lua);
    if (depth == MOST_DEPTH) {
        session_give_up(lua);
    }
    luaL_checkstack(lua, LUA_MINSTACK, "table");
    int count = environment_push_keys(lua, table);
    bool is_array = true;
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, table, i);
        is_array &= !lua_isnil(lua, -1);
        lua_pop(lua, 1);
    }
    put_count(packing, (size_t)count, is_array ? SHORT_ARRAY : SHORT_MAP,
              is_array ? ARRAY_16 : MAP_16);
    for (int i = 1; i <= count; i++) {
        if (is_array) {
            lua_pushinteger(lua, i);
        } else {
            lua_rawgeti(lua, table + 1, i);
            lua_pushvalue(lua, -1);
            put_value(packing, depth + 1);
        }
        lua_rawget(lua, table);
        put_value(packing, depth + 1);
    }
    lua_pop(lua, 1);
}

/* Pops it. */
static void put_value(struct packing *packing, int depth)
{
    lua_State *lua = packing->lua;
    switch (lua_type(lua, -1)) {
    case LUA_TSTRING:
        put_count(packing, lua_objlen(lua, -1), SHORT_STRING, STRING_16);
        put_bytes(packing, lua_slice(lua, -1));
        break;
    case LUA_TNUMBER:
        put_number(packing, lua_tonumber(lua, -1));
        break;
    case LUA_TBOOLEAN:
        put(packing, lua_toboolean(lua, -1) ? TRUE : FALSE, 0, 0);
        break;
    case LUA_TTABLE:
        put_table(packing, depth);
        break;
    default:
        put(packing, NIL, 0, 0);
    }
    lua_pop(lua, 1);
}

static int pack(lua_State *lua)
{
    char first[64];
    struct packing packing = {lua, first, 0, sizeof first};
    luaL_checkany(lua, 1);
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        lua_pushvalue(lua, i);
        put_value(&packing, 0);
    }
    lua_pushlstring(lua, packing.bytes, packing.length);
    return 1;
}

static struct slice read_bytes(lua_State *lua, struct slice *rest, uint64_t count)
{
    if (count > rest->length) {
        luaL_error(lua, "Missing bytes in input.");
    }
    struct slice bytes = slice_head(*rest, count);
    *rest = slice_skip(*rest, bytes.length);
    return bytes;
}

static uint64_t read_number(lua_State *lua, struct slice *rest, size_t size)
{
    struct slice bytes = read_bytes(lua, rest, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        number = number << 8 | (unsigned char)bytes.data[i];
    }
    return number;
}

static void push_value(lua_State *lua, struct slice *rest, int depth);

static void push_table(lua_State *lua, struct slice *rest, uint64_t count, bool is_map, int depth)
{
    lua_newtable(lua);
    for (uint64_t i = 1; i <= count; i++) {
        if (is_map) {
            push_value(lua, rest, depth + 1);
        } else {
            lua_pushnumber(lua, (lua_Number)i);
        }
        push_value(lua, rest, depth + 1);
        lua_rawset(lua, -3);
    }
}

static lua_Number read_marked_number(lua_State *lua, struct slice *rest, uint64_t marker)
{
    if (marker >= UNSIGNED_8) {
        size_t size = (size_t)1 << (marker & 3);
        uint64_t bits = read_number(lua, rest, size);
        uint64_t sign = UINT64_C(0x80) << (8 * (size - 1) % 64);
        return marker >= SIGNED_8 ? (lua_Number)(int64_t)((bits ^ sign) - sign) : (lua_Number)bits;
    }
    union {
        uint32_t single_bits;
        float single;
        uint64_t full_bits;
        double full;
    } as;
    if (marker == FLOAT_32) {
        as.single_bits = (uint32_t)read_number(lua, rest, sizeof as.single);
        return as.single;
    }
    as.full_bits = read_number(lua, rest, sizeof as.full);
    return as.full;
}

static void push_value(lua_State *lua, struct slice *rest, int depth)
{
    if (depth == RESP_MAX_DEPTH || !lua_checkstack(lua, LUA_MINSTACK)) {
        session_give_up(lua);
    }
    uint64_t marker = read_number(lua, rest, 1);
    if (marker < SHORT_MAP || marker >= SHORT_NEGATIVE) {
        lua_pushinteger(lua, (int8_t)marker);
    } else if (marker < SHORT_STRING) {
        push_table(lua, rest, marker & 0x0f, marker < SHORT_ARRAY, depth);
    } else if (marker < NIL) {
        lua_push_slice(lua, read_bytes(lua, rest, marker & 0x1f));
    } else if (marker == NIL) {
        lua_pushnil(lua);
    } else if (marker == FALSE || marker == TRUE) {
        lua_pushboolean(lua, marker == TRUE);
    } else if (marker >= FLOAT_32 && marker <= SIGNED_64) {
        lua_pushnumber(lua, read_marked_number(lua, rest, marker));
    } else if (marker >= STRING_8 && marker <= STRING_32) {
        uint64_t length = read_number(lua, rest, (size_t)1 << (marker - STRING_8));
        lua_push_slice(lua, read_bytes(lua, rest, length));
    } else if (marker >= ARRAY_16) {
        uint64_t count = read_number(lua, rest, marker == ARRAY_32 || marker == MAP_32 ? 4 : 2);
        push_table(lua, rest, count, marker >= MAP_16, depth);
    } else {
        session_give_up(lua);
    }
}

static int unpack(lua_State *lua)
{
    struct slice rest = lua_slice(lua, 1);
    int count = 0;
    for (; rest.length > 0; count++) {
        push_value(lua, &rest, 0);
    }
    return count;
}

void msgpack_library_push(lua_State *lua)
{
    lua_newtable(lua);
    luaL_register(lua, NULL, (const luaL_Reg[]){{"pack", pack}, {"unpack", unpack}, {NULL, NULL}});
}
