/* The `cjson` table. Lua's library of that name allocates and loops where no limit can see it. */
#pragma once

#include "server/script/encoding.h"

/* As the metatable of a table, {[ARRAY_MARK] = true} makes it an array even when it is empty. */
#define ARRAY_MARK "__is_cjson_array"

enum {
    JSON_DEEPEST = 2000 /* whatever the settings say, as both directions recurse */
};

/* The first two are also the values of a plain switch. */
enum json_switch {
    JSON_OFF,
    JSON_ON,
    JSON_AS_NULL,
};

struct json_settings {
    int converts_sparse_arrays;
    int sparse_ratio;
    int longest_never_sparse;
    int encode_depth;
    int decode_depth;
    int precision;
    int keeps_buffer; /* has no effect */
    int encodes_invalid_numbers;
    int decodes_invalid_numbers;
    int marks_arrays;
};

/* Every function of the table has them as its first upvalue. */
static inline struct json_settings *json_settings_of(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

/* The characters that have an escape of one letter, and those letters. */
#define JSON_ESCAPED "\"\\/\b\f\n\r\t"
#define JSON_ESCAPE_LETTERS "\"\\/bfnrt"

int json_encode(lua_State *lua);
int json_decode(lua_State *lua);
