/* Runs the same scripts on lapse-server and on a real Redis. */
#include <signal.h>
#include <unistd.h>

#include "proto/encode.h"
#include "tests/support/process.h"

SHELL_SUITE(scripts);

static const char *const scripts[] = {
    "return {type(redis), type(rawget(redis, 'call')), type(next(math)), type(_G.KEYS)}",
    "local names = {} for _, library in ipairs{bit, coroutine, math, string, struct, table} do "
    "for name in pairs(library) do names[#names + 1] = name end end table.sort(names) return names",
    "return {redis.REPL_NONE, redis.REPL_AOF, redis.REPL_REPLICA, redis.REPL_SLAVE, "
    "redis.REPL_ALL}",
    "redis.call('set', 'k', 'v') return {pcall(redis.call, 'incr', 'k')}",
    "return {xpcall(function() redis.call('incr', 'k') end, type)}",
    "return {select(2, pcall(error, {err = 'x y'})), type(select(2, pcall(error, {})))}",
    "return {bit.tohex(255), bit.tohex(255, -3), bit.tohex(255, 2^32 + 2), bit.tohex(-1, 99)}",
    "return {cjson.encode_max_depth(), cjson.encode_number_precision(), "
    "cjson.encode_sparse_array()}",
    "local out = {} for i, value in ipairs{{}, {1, {2}}, {[1] = 1, [5] = 2}, {[1] = 1, [20] = 2}, "
    "{[1.5] = 1}, {[true] = 1}, {a = cjson.null}, {type}, 0/0, 1e15, 2^53, -0.1, false, "
    "'a/\\0\\1\\127\\200\"\\\\\\b\\f\\n\\r\\t'} do out[i] = {pcall(cjson.encode, value)} end "
    "return out",
    "local json = cjson.new() json.encode_invalid_numbers('null') json.encode_sparse_array(true) "
    "json.encode_number_precision(3) return {json.encode{1/0, math.pi}, json.encode{[99] = 1}}",
    "return {select(2, pcall(cjson.decode, ('['):rep(1001)))}",
    /* Random texts, with and without the numbers that JSON lacks. */
    "local seed, out, json = 1, {}, cjson.new() "
    "local function draw(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end "
    "local parts = {'[', '[', ']', ']', '{', '}', '{\"a\":', ':', ',', ',', ' ', '\"', '\"', "
    "'\"b\"', "
    "'1', '0', '-', '+', '.5', 'e', '0x', 'true', 'false', 'null', 'inf', 'NaN', 'n', '\\\\', "
    "'\\\\n', '\\\\u00e9', '\\\\ud83d', '\\\\ude00', '\\\\u12', '\"\\\\ud83d\\\\ude00\\\\u20AC\"'} "
    "json.encode_invalid_numbers('null') "
    "for i = 1, 20000 do local text = '' "
    "for _ = 1, draw(6) do text = text .. parts[draw(#parts)] end "
    "json.decode_invalid_numbers(i % 2 == 0) local ok, value = pcall(json.decode, text) "
    "out[i] = text .. ' gives ' .. (ok and json.encode(value) or value) end return out",
};

static struct resp_value run(struct process *server, const char *script)
{
    struct buffer request = {0};
    struct resp_value reply;
    RESP_APPEND_COMMAND(&request, SLICE("EVAL"), slice_of(script), SLICE("0"));
    cr_assert_eq(write(server->connection, request.data, request.length), (ssize_t)request.length);
    buffer_free(&request);
    cr_assert(process_hear(server, &reply));
    cr_assert_eq(reply.type, RESP_ARRAY, "%s gave %.*s", script, SLICE_ARGS(reply.text));
    return reply;
}

static void compare(const struct resp_value *ours, const struct resp_value *theirs)
{
    struct buffer texts[2] = {0};
    render_reply(&texts[0], ours);
    render_reply(&texts[1], theirs);
    if (!slice_equal(buffer_slice(&texts[0]), buffer_slice(&texts[1]))) {
        cr_assert_fail("%s, not %s", buffer_text(&texts[0]), buffer_text(&texts[1]));
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

Test(scripts, give_what_they_give_on_redis)
{
    struct process ours = {0};
    struct process theirs = {0};
    process_start(&ours, "lapse-server", "ours", "");
    process_start(&theirs, real_redis(), "theirs", "");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct resp_value got = run(&ours, scripts[i]);
        struct resp_value expected = run(&theirs, scripts[i]);
        cr_assert_eq(got.count, expected.count, "%s", scripts[i]);
        for (size_t item = 0; item < got.count; item++) {
            compare(&got.items[item], &expected.items[item]);
        }
        resp_value_free(&got);
        resp_value_free(&expected);
    }
    process_stop(&ours, SIGTERM);
    process_stop(&theirs, SIGTERM);
}
