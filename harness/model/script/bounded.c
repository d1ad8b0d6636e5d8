#include "harness/model/script/bounded.h"

#include <math.h>

#include "harness/model/script/session.h"

enum {
    MOST_UNPACKED = 8000,
    MOST_HEX_DIGITS = 8,
    MOST_PATTERN_LENGTH = 1000, /* the matcher recurses */
    COMPARISONS_PER_STEP = 64,  /* few patterns meet their worst case */
};

int bounded_pass_on(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

/* The library's own overflows on a huge range. */
int bounded_unpack(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Number first = luaL_optnumber(lua, 2, 1);
    lua_Number last = luaL_optnumber(lua, 3, (lua_Number)lua_objlen(lua, 1));
    bool is_small = first > -INT32_MAX && last < INT32_MAX && last - first < MOST_UNPACKED;
    return is_small ? bounded_pass_on(lua) : session_give_up(lua);
}

/* The library's own overflows on a huge negative width. */
int bounded_tohex(lua_State *lua)
{
    lua_Number width = luaL_optnumber(lua, 2, MOST_HEX_DIGITS);
    return width >= -MOST_HEX_DIGITS && width <= MOST_HEX_DIGITS ? bounded_pass_on(lua)
                                                                 : session_give_up(lua);
}

static int pass_on_for(lua_State *lua, double steps)
{
    session_spend(lua, (size_t)fmin(fmax(steps, 0), INT32_MAX));
    return bounded_pass_on(lua);
}

/* Even an empty text is copied that many times. */
int bounded_rep(lua_State *lua)
{
    return pass_on_for(lua, fabs(luaL_checknumber(lua, 2)));
}

/* It shifts every place from the given one to the end, those below 1 too. */
int bounded_insert(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    double place = lua_gettop(lua) == 3 ? luaL_checknumber(lua, 2) : INT32_MAX;
    return pass_on_for(lua,
                       fabs(place) > INT32_MAX ? INT32_MAX : (double)lua_objlen(lua, 1) - place);
}

/* The ways in which the pattern's start and its repetitions can share out the text. */
static double worst_case(struct slice pattern, size_t length)
{
    double ways = 1;
    int choices = 0;
    bool is_in_set = false;
    for (size_t i = 0; i < pattern.length; i++) {
        char c = pattern.data[i];
        bool is_choice = i == 0 && c != '^';
        if (c == '%' && ++i < pattern.length) {
            is_choice |=
                pattern.data[i] == 'b' || (pattern.data[i] >= '1' && pattern.data[i] <= '9');
        } else if (is_in_set || c == '[') {
            is_in_set = c != ']';
        } else {
            is_choice |= c == '*' || c == '+' || c == '-';
            ways *= c == '?' ? 2 : 1;
        }
        if (is_choice) {
            choices++;
            ways *= ((double)length + choices) / choices;
        }
    }
    return ways * (double)pattern.length;
}

int bounded_match(lua_State *lua)
{
    struct slice pattern = lua_slice(lua, 2);
    if (pattern.length > MOST_PATTERN_LENGTH) {
        return session_give_up(lua);
    }
    return pass_on_for(lua, worst_case(pattern, lua_slice(lua, 1).length) / COMPARISONS_PER_STEP);
}

/* A fourth argument makes the pattern plain text. */
int bounded_find(lua_State *lua)
{
    double comparisons = (double)lua_slice(lua, 1).length * (double)lua_slice(lua, 2).length;
    return lua_toboolean(lua, 4) ? pass_on_for(lua, comparisons / COMPARISONS_PER_STEP)
                                 : bounded_match(lua);
}
