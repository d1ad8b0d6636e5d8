#include "server/script/json.h"

#include <limits.h>

struct setting {
    const char *function; /* rows that share one are its arguments, in order */
    size_t offset;
    bool is_switch;
    int least;
    int most;
    int initial;
};

#define SWITCH(field, most) offsetof(struct json_settings, field), true, JSON_OFF, most
#define NUMBER(field, least, most) offsetof(struct json_settings, field), false, least, most

static const struct setting settings[] = {
    {"encode_sparse_array", SWITCH(converts_sparse_arrays, JSON_ON), JSON_OFF},
    {"encode_sparse_array", NUMBER(sparse_ratio, 0, INT_MAX), 2},
    {"encode_sparse_array", NUMBER(longest_never_sparse, 0, INT_MAX), 10},
    {"encode_max_depth", NUMBER(encode_depth, 1, INT_MAX), 1000},
    {"decode_max_depth", NUMBER(decode_depth, 1, INT_MAX), 1000},
    {"encode_number_precision", NUMBER(precision, 1, 14), 14},
    {"encode_keep_buffer", SWITCH(keeps_buffer, JSON_ON), JSON_ON},
    {"encode_invalid_numbers", SWITCH(encodes_invalid_numbers, JSON_AS_NULL), JSON_OFF},
    {"decode_invalid_numbers", SWITCH(decodes_invalid_numbers, JSON_ON), JSON_ON},
    {"decode_array_with_array_mt", SWITCH(marks_arrays, JSON_ON), JSON_OFF},
};

static int *field_of(struct json_settings *values, const struct setting *setting)
{
    return (int *)(void *)((char *)values + setting->offset);
}

static int count_arguments(const struct setting *first)
{
    int count = 1;
    while (first + count < settings + COUNT_OF(settings) &&
           strcmp(first[count].function, first->function) == 0) {
        count++;
    }
    return count;
}

static int read_setting(lua_State *lua, int argument, const struct setting *setting)
{
    if (setting->is_switch) {
        const char *const words[] = {"off", "on", setting->most > JSON_ON ? "null" : NULL, NULL};
        return lua_isboolean(lua, argument) ? lua_toboolean(lua, argument)
                                            : luaL_checkoption(lua, argument, NULL, words);
    }
    lua_Integer value = luaL_checkinteger(lua, argument);
    if (value < setting->least || value > setting->most) {
        luaL_argerror(lua, argument,
                      lua_pushfstring(lua, "expected integer between %d and %d", setting->least,
                                      setting->most));
    }
    return (int)value;
}

/* Stores the arguments that are not nil, and returns the values. Its second upvalue is its row. */
static int configure(lua_State *lua)
{
    const struct setting *first = &settings[lua_tointeger(lua, lua_upvalueindex(2))];
    int count = count_arguments(first);
    luaL_argcheck(lua, lua_gettop(lua) <= count, count + 1, "found too many arguments");
    lua_settop(lua, count);
    for (int i = 0; i < count; i++) {
        int *field = field_of(json_settings_of(lua), &first[i]);
        if (!lua_isnil(lua, i + 1)) {
            *field = read_setting(lua, i + 1, &first[i]);
        }
        if (!first[i].is_switch) {
            lua_pushinteger(lua, *field);
        } else if (*field == JSON_AS_NULL) {
            lua_pushliteral(lua, "null");
        } else {
            lua_pushboolean(lua, *field);
        }
    }
    return count;
}

/* The stack holds the settings and the table. */
static void add_function(lua_State *lua, const char *name, lua_CFunction function, size_t row)
{
    lua_pushvalue(lua, -2);
    lua_pushinteger(lua, (lua_Integer)row);
    lua_pushcclosure(lua, function, 2);
    lua_setfield(lua, -2, name);
}

int json_open(lua_State *lua)
{
    struct json_settings *values = lua_newuserdata(lua, sizeof *values);
    for (size_t row = 0; row < COUNT_OF(settings); row++) {
        *field_of(values, &settings[row]) = settings[row].initial;
    }
    lua_newtable(lua);
    for (size_t row = 0; row < COUNT_OF(settings); row += (size_t)count_arguments(&settings[row])) {
        add_function(lua, settings[row].function, configure, row);
    }
    add_function(lua, "encode", json_encode, 0);
    add_function(lua, "decode", json_decode, 0);
    add_function(lua, "new", json_open, 0);
    lua_pushlightuserdata(lua, NULL);
    lua_setfield(lua, -2, "null");
    lua_pushliteral(lua, "cjson");
    lua_setfield(lua, -2, "_NAME");
    lua_pushliteral(lua, "2.1.0");
    lua_setfield(lua, -2, "_VERSION");
    return 1;
}
