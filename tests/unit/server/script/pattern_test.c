/* Lua's own library is the oracle for the functions that replace it. */
#include <lualib.h>

#include "proto/encode.h"
#include "server/script/interpreter.h"
#include "tests/support/rig.h"

RIG_SUITE(pattern);

/* Returns a line for each case. Its numbers depend only on `seed`. */
static const char cases[] =
    "local function draw(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end "
    "local function join(parts, most) "
    "  local text = '' for _ = 2, draw(most) do text = text .. parts[draw(#parts)] end return text "
    "end "
    "local letters = {'a', 'a', 'b', 'B', '1', ' ', '(', ')', '-', ']', '^', string.char(0), "
    "  string.char(200)} "
    "local pieces = {'a', 'a', 'b', '.', '.', '*', '*', '+', '-', '?', '(', ')', '()', '(.)', "
    "  '(a*)', '(.-)', '^', '$', '%a', '%W', '%d', '%s', '%z', '%Z', '%u', '%p', '%(', '%', '%1', "
    "  '%2', '%0', '%b()', '%baa', '%b', '%f[%w]', '%f[%z]', '%f', '[ab]', '[^a]', '[a-]', '[]]', "
    "  '[A-a]', '[%d-a]', '[', ']', '[^', string.char(0)} "
    "local replacements = {'x', '%1', '%0%%', '%2', '%', 7, {a = 1, b = false, B = {}}, "
    "  function(a, b) return b end} "
    "local function all(text, pattern) "
    "  local found = {} "
    "  for a, b in string.gmatch(text, pattern) do found[#found + 1] = a .. tostring(b) end "
    "  return table.concat(found, '/') "
    "end "
    "local function edit(f, ...) "
    "  local t = {1, 2, 3} local taken = f(t, ...) "
    "  return taken, unpack(t, -2, 6) "
    "end "
    "local lines = {} "
    "local function note(...) "
    "  local line = '' "
    "  for i = 1, select('#', ...) do line = line .. ' ' .. tostring((select(i, ...))) end "
    "  lines[#lines + 1] = string.format('%q', line) "
    "end "
    "for _ = 1, 2000 do "
    "  local text, pattern = join(letters, 10), join(pieces, 7) "
    "  note(text, pattern, pcall(string.find, text, pattern, draw(16) - 8, draw(8) == 1)) "
    "  note(text, pattern, pcall(string.match, text, pattern)) "
    "  note(text, pattern, pcall(all, text, pattern)) "
    "  note(text, pattern, pcall(string.gsub, text, pattern, replacements[draw(8)], draw(9) - 2)) "
    "  note(text:rep(draw(9) - 2), edit(table.insert, draw(9) - 3, 9)) "
    "  note(edit(table.remove, draw(9) - 3)) "
    "end "
    "return table.concat(lines, '\\n')";

Test(pattern, gives_what_the_functions_of_lua_give)
{
    rig_start(A, "");
    for (int seed = 1; seed <= 10; seed++) {
        const char *script = textf("local seed = %d %s", seed, cases);
        lua_State *lua = luaL_newstate();
        luaL_openlibs(lua);
        cr_assert(luaL_loadbuffer(lua, script, strlen(script), "@user_script") == 0 &&
                      lua_pcall(lua, 0, 1, 0) == 0,
                  "%s", lua_tostring(lua, -1));
        struct buffer request = {0};
        RESP_APPEND_COMMAND(&request, SLICE("EVAL"), slice_of(script), SLICE("0"));
        talker_write(on(A), buffer_slice(&request));
        struct slice ours = slice_of(hear(on(A)));
        for (struct slice theirs = lua_slice(lua, -1); theirs.length > 0;) {
            struct slice expected = slice_take_until(&theirs, '\n');
            struct slice got = slice_take_until(&ours, '\n');
            if (!slice_equal(got, expected)) {
                cr_assert_fail("%.*s, not %.*s", SLICE_ARGS(got), SLICE_ARGS(expected));
            }
        }
        buffer_free(&request);
        lua_close(lua);
    }
}
