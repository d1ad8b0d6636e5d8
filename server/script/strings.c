/* The functions of the `string` table that Lua's own versions could crash or hang in. */
#include "server/script/limits.h"
#include "server/script/pattern.h"

/* A negative position counts from the end. */
static size_t start_of(lua_State *lua, int argument, struct slice text)
{
    lua_Integer position = luaL_optinteger(lua, argument, 1);
    position += position < 0 ? (lua_Integer)text.length + 1 : 0;
    return position <= 0 ? 0 : MIN((size_t)position - 1, text.length);
}

/* Moves `start` on to the first match, if there is one. */
static bool search(struct matcher *matcher, size_t *start, bool is_anchored)
{
    for (; *start <= matcher->text.length; ++*start) {
        if (matcher_try(matcher, *start) != NO_MATCH) {
            return true;
        }
        if (is_anchored) {
            break;
        }
    }
    return false;
}

static int push_nil(lua_State *lua)
{
    lua_pushnil(lua);
    return 1;
}

static int push_span(lua_State *lua, size_t start, size_t end)
{
    lua_pushinteger(lua, (lua_Integer)start + 1);
    lua_pushinteger(lua, (lua_Integer)end);
    return 2;
}

static int find_pattern(lua_State *lua, bool gives_span)
{
    struct slice text = check_slice(lua, 1);
    struct slice pattern = check_slice(lua, 2);
    size_t start = start_of(lua, 3, text);
    if (gives_span && (lua_toboolean(lua, 4) || strpbrk(pattern.data, "^$*+?.([%-") == NULL)) {
        const char *found =
            memmem(text.data + start, text.length - start, pattern.data, pattern.length);
        start = found == NULL ? 0 : (size_t)(found - text.data);
        return found == NULL ? push_nil(lua) : push_span(lua, start, start + pattern.length);
    }
    bool is_anchored = pattern.data[0] == '^';
    struct matcher matcher;
    matcher_init(&matcher, lua, text, pattern.data + is_anchored);
    if (!search(&matcher, &start, is_anchored)) {
        return push_nil(lua);
    }
    int count = gives_span ? push_span(lua, start, matcher.at) : 0;
    return count + matcher_push_captures(&matcher, !gives_span, start);
}

static int string_find(lua_State *lua)
{
    return find_pattern(lua, true);
}

static int string_match(lua_State *lua)
{
    return find_pattern(lua, false);
}

/* Its upvalues are the text, the pattern and where to go on. */
static int next_match(lua_State *lua)
{
    struct matcher matcher;
    size_t start = (size_t)lua_tointeger(lua, lua_upvalueindex(3));
    matcher_init(&matcher, lua, lua_slice(lua, lua_upvalueindex(1)),
                 lua_tostring(lua, lua_upvalueindex(2)));
    if (!search(&matcher, &start, false)) {
        return 0;
    }
    lua_pushinteger(lua, (lua_Integer)MAX(matcher.at, start + 1));
    lua_replace(lua, lua_upvalueindex(3));
    return matcher_push_captures(&matcher, 1, start);
}

static int string_gmatch(lua_State *lua)
{
    luaL_checkstring(lua, 1);
    luaL_checkstring(lua, 2);
    lua_settop(lua, 2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_match, 3);
    return 1;
}

enum {
    REPLACEMENT = 3 /* gsub's argument */
};

static void add_matched(luaL_Buffer *out, const struct matcher *matcher, size_t start)
{
    luaL_addlstring(out, matcher->text.data + start, matcher->at - start);
}

static void add_template(luaL_Buffer *out, const struct matcher *matcher, size_t start)
{
    struct slice template = lua_slice(matcher->lua, REPLACEMENT);
    limits_spend(matcher->lua, template.length);
    for (size_t i = 0; i < template.length; i++) {
        bool is_escaped = template.data[i] == '%';
        i += is_escaped;
        char c = template.data[i];
        if (!is_escaped || c < '0' || c > '9') {
            luaL_addlstring(out, &c, 1);
        } else if (c == '0') {
            add_matched(out, matcher, start);
        } else {
            matcher_push_capture(matcher, (unsigned)(c - '1'), start);
            luaL_addvalue(out);
        }
    }
}

/* By a function or a table. False or nil keeps what was matched. */
static void add_looked_up(luaL_Buffer *out, const struct matcher *matcher, size_t start)
{
    lua_State *lua = matcher->lua;
    if (lua_isfunction(lua, REPLACEMENT)) {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, matcher_push_captures(matcher, 1, start), 1);
    } else {
        matcher_push_capture(matcher, 0, start);
        lua_gettable(lua, REPLACEMENT);
    }
    limits_spend(lua, 1 + (matcher->at - start) / BYTES_PER_WORK);
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        add_matched(out, matcher, start);
    } else if (lua_isstring(lua, -1)) {
        luaL_addvalue(out);
    } else {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    }
}

static int string_gsub(lua_State *lua)
{
    struct slice text = check_slice(lua, 1);
    const char *pattern = luaL_checkstring(lua, 2);
    lua_Integer most = luaL_optinteger(lua, 4, (lua_Integer)text.length + 1);
    bool is_template = lua_isstring(lua, REPLACEMENT);
    luaL_argcheck(lua,
                  is_template || lua_isfunction(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT),
                  REPLACEMENT, "string/function/table expected");
    bool is_anchored = pattern[0] == '^';
    most = is_anchored ? MIN(most, 1) : most;

    struct matcher matcher;
    luaL_Buffer out;
    matcher_init(&matcher, lua, text, pattern + is_anchored);
    luaL_buffinit(lua, &out);
    lua_Integer count = 0;
    size_t copied = 0;
    for (size_t start = 0; count < most && search(&matcher, &start, is_anchored); count++) {
        luaL_addlstring(&out, text.data + copied, start - copied);
        (is_template ? add_template : add_looked_up)(&out, &matcher, start);
        copied = matcher.at;
        start = MAX(matcher.at, start + 1);
    }
    luaL_addlstring(&out, text.data + copied, text.length - copied);
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

/* Lua's own counts to the end even when the text is empty. */
static int string_rep(lua_State *lua)
{
    struct slice text = check_slice(lua, 1);
    int count = luaL_checkint(lua, 2);
    size_t length = count <= 0 ? 0 : text.length * (size_t)count;
    limits_expect(lua, length);
    char *bytes = lua_newuserdata(lua, length);
    memcpy(bytes, text.data, MIN(text.length, length));
    for (size_t done = text.length; done < length; done *= 2) {
        memcpy(bytes + done, bytes, MIN(done, length - done));
    }
    lua_pushlstring(lua, bytes, length);
    return 1;
}

const luaL_Reg string_replacements[] = {
    {"find", string_find},
    {"match", string_match},
    {"gmatch", string_gmatch},
    {"gfind", string_gmatch},
    {"gsub", string_gsub},
    {"rep", string_rep},
    {NULL, NULL},
};
