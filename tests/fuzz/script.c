/* Calls the functions that scripts can reach. The input picks each one, and its arguments. */
#include "base/contract.h"
#include "proto/encode.h"
#include "server/script/interpreter.h"
#include "tests/fuzz/targets.h"
#include "tests/support/rig.h"

#define LIMITS                                                                                     \
    "--script-time-limit 20 --script-memory-limit 16mb --busy-reply-threshold 2 "                  \
    "--proto-max-bulk-len 1mb --loglevel warning"

enum {
    MOST_CALLS = 8,
    MOST_ARGUMENTS = 5,
};

/* It finds the functions by itself, so that none can be forgotten. */
static const char prelude[] =
    "local functions, names, last = {}, {}, nil\n"
    "local function add(name, value)\n"
    "  if type(value) == 'function' then functions[name] = value names[#names + 1] = name end\n"
    "end\n"
    "for name, value in pairs(_G) do\n"
    "  add(name, value)\n"
    "  if type(value) == 'table' and value ~= _G and name ~= 'server' then\n"
    "    for field, inner in pairs(value) do add(name .. '.' .. field, inner) end\n"
    "  end\n"
    "end\n"
    "table.sort(names)\n"
    "local function pick(n) return functions[names[n % #names + 1]] end\n"
    "local function try(n, ...)\n"
    "  last = select(2, pcall(pick(n), ...))\n"
    "  if type(last) == 'function' then pcall(last, ...) end\n"
    "end\n"
    "local function nest(n, width)\n"
    "  local t = {}\n"
    "  for _ = 1, n do t = {t, width and t} end\n"
    "  return t\n"
    "end\n"
    "local function cycle() local t = {} t[1], t.map, t[t] = t, t, t return t end\n"
    "local function sparse()\n"
    "  local items = {}\n"
    "  for i = 0, 30 do items[#items + 1] = '[2^' .. i .. '] = 1' end\n"
    "  return loadstring('return {' .. table.concat(items, ',') .. '}')()\n"
    "end\n"
    "local function forever() while true do end end\n"
    "local function deeper() return 1 + deeper() end\n"
    "local function trap(f)\n"
    "  return setmetatable({}, {__index = f, __lt = f, __call = f, __tostring = f, __concat = f})\n"
    "end\n";

static const char *const extremes[] = {
    "nil",
    "true",
    "false",
    "last",
    "0",
    "1",
    "-1",
    "2",
    "0.5",
    "255",
    "8000",
    "2^24",
    "2^31 - 1",
    "2^31",
    "-2^31",
    "-2^31 - 1",
    "2^32",
    "2^53",
    "2^63",
    "-2^63",
    "1e308",
    "1/0",
    "-1/0",
    "0/0",
    "''",
    "'\\0'",
    "'a'",
    "'k'",
    "'set'",
    "'get'",
    "'stop'",
    "'setpause'",
    "'setstepmul'",
    "'#'",
    "'%'",
    "'%b'",
    "'%f['",
    "'%1%2%0'",
    "'%99.99f%s%q%c'",
    "'!8i32c0sx'",
    "'c2147483647'",
    "'\\27Lua'",
    "'\\221\\255\\255\\255\\255'",
    "('a'):rep(40)",
    "('a'):rep(300000)",
    "('a?'):rep(300000)",
    "('a*'):rep(20) .. 'b'",
    "('.-'):rep(99) .. 'b'",
    "('('):rep(99999)",
    "('['):rep(99999)",
    "('\\145'):rep(99999)",
    "('\\1'):rep(2^20)",
    "('%s'):rep(9999)",
    "('9'):rep(9999)",
    "'return ' .. ('{'):rep(9999)",
    "{}",
    "{3, 1, 2}",
    "{err = 'x'}",
    "{ok = 1, double = 0/0}",
    "{[2^31] = 1}",
    "nest(9999)",
    "nest(60, true)",
    "cycle()",
    "sparse()",
    "trap(forever)",
    "trap(deeper)",
    "trap(error)",
    "setmetatable(sparse(), {__is_cjson_array = true})",
    "redis",
    "_G",
    "cjson.null",
    "forever",
    "deeper",
    "coroutine.create(forever)",
    "coroutine.running()",
    "unpack({}, 1, 7900)",
};

/* Zeroes follow the input. */
static unsigned take_byte(struct slice *input)
{
    struct slice byte = slice_head(*input, 1);
    *input = slice_skip(*input, byte.length);
    return byte.length == 0 ? 0 : (unsigned char)byte.data[0];
}

static void append_argument(struct buffer *script, struct slice *input)
{
    unsigned choice = take_byte(input);
    if (choice < 3 * COUNT_OF(extremes)) {
        buffer_append_text(script, extremes[choice % COUNT_OF(extremes)]);
    } else if (choice % 4 == 0) {
        buffer_printf(script, "pick(%u)", take_byte(input));
    } else {
        buffer_append_byte(script, '\'');
        for (unsigned length = take_byte(input); length > 0 && input->length > 0; length--) {
            buffer_printf(script, "\\%03u", take_byte(input));
        }
        buffer_append_byte(script, '\'');
    }
}

_Static_assert(3 * COUNT_OF(extremes) < 240, "a byte must have values left for other arguments");

static void append_script(struct buffer *script, struct slice input)
{
    buffer_append_text(script, prelude);
    for (int call = 0; call < MOST_CALLS && input.length > 0; call++) {
        buffer_printf(script, "try(%u", take_byte(&input));
        for (unsigned count = take_byte(&input) % (MOST_ARGUMENTS + 1); count > 0; count--) {
            buffer_append_text(script, ", ");
            append_argument(script, &input);
        }
        buffer_append_text(script, ")\n");
    }
    buffer_append_text(script, "return last");
}

/* The script ends, unless its writes are final. If a limit ends it, it has written nothing. */
void fuzz_script(struct slice input)
{
    struct buffer script = {0};
    struct buffer request = {0};
    append_script(&script, input);
    RESP_APPEND_COMMAND(&request, SLICE("EVAL"), buffer_slice(&script), SLICE("0"));
    rig_begin();
    REQUIRE(rig_try_start(A, LIMITS));
    rig_pass(MILLISECOND);
    talker_write(on(A), buffer_slice(&request));
    const char *reply = hear_within(on(A), 100 * MILLISECOND);
    const struct node *node = rig.nodes[A].node;
    REQUIRE(!slice_starts_with(slice_of(reply), "-ERR Error compiling"));
    REQUIRE(!script_is_running(node) || node->scripts.run->undo.is_final);
    REQUIRE(!slice_starts_with(slice_of(reply), "-ERR Script ") ||
            dataset_key_count(node->dataset) == 0);
    rig_end();
    buffer_free(&request);
    buffer_free(&script);
}
