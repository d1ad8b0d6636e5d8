#include "tests/support/rig.h"

RIG_SUITE(limits);

#define LIMITS "--busy-reply-threshold 2 --script-time-limit 20 --script-memory-limit 8mb "
#define FOREVER "while true do end"
#define HOARD "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end"

static const char *eval(const char *script)
{
    return textf("EVAL \"%s\" 0", script);
}

static const char *const runaways[] = {
    FOREVER,
    "while true do pcall(function() " FOREVER " end) end",
    "local function f() " FOREVER " end return f()",
    "xpcall(function() " FOREVER " end, function() " FOREVER " end)",
    "xpcall(error, function() " FOREVER " end)",
    "coroutine.wrap(function() " FOREVER " end)()",
    "local function f(n) for i = 1, n > 0 and 2 or 0 do coroutine.wrap(f)(n - 1) end end f(60)",
    "for _ in function() " FOREVER " end do end",
    "return setmetatable({}, {__index = function() " FOREVER " end}).x",
    "table.sort({1, 2}, function() " FOREVER " end)",
    "string.gsub('a', 'a', function() " FOREVER " end)",
    "string.find(string.rep('a', 40), string.rep('a*', 20) .. 'b')",
    "string.rep('(', 1e6):match('%b()')",
    "table.insert({}, -2^31, 1)",
    "while true do redis.call('ping') end",
};

Test(limits, any_endless_script_gives_busy_and_can_be_killed_or_else_times_out)
{
    rig_start(A, LIMITS);
    struct talker *other = rig_connect(A);
    for (size_t i = 0; i < COUNT_OF(runaways); i++) {
        assert_contains(ask(on(A), eval(runaways[i])), "script-time-limit");
        expect(on(A), "CONFIG SET script-time-limit 60000", "OK");
        tell(on(A), eval(runaways[i]));
        rig_pass(5 * MILLISECOND);
        expect_start(other, "GET k", "-BUSY");
        expect(other, "SCRIPT KILL", "OK");
        assert_contains(hear(on(A)), "killed by user");
        expect(on(A), "CONFIG SET script-time-limit 20", "OK");
    }
}

Test(limits, one_in_a_transaction_gives_busy_too_and_the_transaction_stays_one_unit)
{
    rig_start(A, LIMITS "--script-time-limit 60000");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    talker_write(on(A), SLICE("MULTI\nINCR n\nEVAL '" FOREVER "' 0\nINCR n\nEXEC\n"));
    rig_pass(100 * MILLISECOND);
    struct talker *other = rig_connect(A);
    expect_start(other, "GET n", "-BUSY");
    expect(on(B), "GET n", "nil");
    expect(other, "SCRIPT KILL", "OK");
    for (int i = 0; i < 4; i++) {
        hear(on(A));
    }
    const char *reply = hear(on(A));
    assert_contains(reply, "[1, -ERR Script killed");
    assert_contains(reply, ", 2]");
    rig_sync(B, A);
    expect(on(B), "GET n", "2");
}

Test(limits, memory_is_bounded_wherever_it_is_taken_and_pcall_cannot_catch_that)
{
    static const char *const hoarders[] = {
        "pcall(function() " HOARD " end) return 1",
        "local s, t = ('x'):rep(1e6), {} for i = 1, 99 do t[i] = s end return #cjson.encode(t)",
        "local s, t = ('x'):rep(1e6), {} for i = 1, 99 do t[i] = s end return #cmsgpack.pack(t)",
        "return #cjson.decode('[' .. ('[],'):rep(1e6) .. '0]')",
        "local t = {} for i = 1, 1e9 do t[i] = coroutine.create(function(...) coroutine.yield() "
        "end) coroutine.resume(t[i], unpack(t, 1, 7000)) end",
        "for i = 1, 1e9 do redis.call('set', 'k', ('x'):rep(5000)) end",
    };
    rig_start(A, LIMITS "--script-time-limit 60000 --appendonly yes");
    for (size_t i = 0; i < COUNT_OF(hoarders); i++) {
        assert_contains(ask(on(A), eval(hoarders[i])), "script-memory-limit");
        cr_assert_lt(script_memory(rig.nodes[A].node), MIB, "%s", hoarders[i]);
    }
}

Test(limits, a_script_that_they_end_is_undone_here_on_the_replica_and_in_the_aof)
{
    static const char writes[] =
        "redis.call('set', 'new', 1) redis.call('get', 'dead') redis.call('set', 'revived', 1) "
        "redis.call('persist', 'lease') redis.call('hdel', 'hash', 'f') "
        "redis.call('rename', 'list', 'other') redis.call('select', 1) redis.call('incr', 'new') ";
    static const char *const endings[] = {FOREVER, HOARD};
    rig_start(A, LIMITS "--appendonly yes");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    expect(on(A), "SET lease v EX 1000", "OK");
    expect(on(A), "HSET hash f v", "1");
    expect(on(A), "RPUSH list a b", "2");
    const char *deadline = ask(on(A), "PEXPIRETIME lease");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        expect(on(A), "SET dead v PX 1", "OK");
        expect(on(A), "SET revived v PX 1", "OK");
        rig_pass(5 * MILLISECOND);
        expect(on(A), "MULTI", "OK");
        expect(on(A), "INCR before", "QUEUED");
        expect(on(A), eval(textf("%s %s", writes, endings[i])), "QUEUED");
        expect(on(A), "INCR after", "QUEUED");
        assert_contains(ask(on(A), "EXEC"), "-limit");
        rig_sync(B, A);
        cr_assert(rig_same_data(A, B));
        expect(on(A), "EXISTS new other dead revived", "0");
    }
    rig_restart(A, SIM_KILL);
    expect(on(A), "MGET before after new other", "[2, 2, nil, nil]");
    expect(on(A), "PEXPIRETIME lease", deadline);
    expect(on(B), "HGET hash f", "v");
    expect(on(B), "LRANGE list 0 -1", "[a, b]");
    expect_info(B, "db1", "(missing)");
}

Test(limits, a_script_whose_writes_cannot_be_undone_runs_to_its_end)
{
    static const char *const finals[] = {
        "redis.call('append', 'large', 'x')",
        "redis.call('publish', 'news', 1)",
        "redis.call('move', 'first', 1)",
        "redis.call('flushall')",
    };
    rig_start(A, LIMITS);
    expect(on(A), "SETRANGE large 99999 x", "100000");
    for (size_t i = 0; i < COUNT_OF(finals); i++) {
        expect(on(A),
               eval(textf("redis.call('set', 'first', 1) %s for i = 1, 5e6 do end "
                          "return redis.call('set', 'last', #('x'):rep(2e7))",
                          finals[i])),
               "OK");
    }
}

Test(limits, a_replica_that_falls_silent_does_not_stop_a_script_between_two_writes)
{
    rig_start(A, "--min-replicas-to-write 1 --min-replicas-max-lag 1 --busy-reply-threshold 2");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    tell(on(A), eval("redis.call('set', 'k', 1) local s = redis.call('info', 'replication') "
                     "while s:find('slave0') do s = redis.call('info', 'replication') end "
                     "return redis.call('incr', 'k')"));
    rig_pass(5 * MILLISECOND);
    rig_kill(B, SIM_KILL);
    expect_heard(on(A), "2");
}

Test(limits, one_that_can_neither_go_on_nor_be_undone_is_held_and_nothing_of_it_is_kept)
{
    rig_start(A, LIMITS "--appendonly yes");
    expect(on(A), "SET k whole", "OK");
    expect(on(A), eval("redis.call('flushall') return #('x'):rep(2^31 - 1)"), "(silence)");
    struct talker *other = rig_connect(A);
    expect_start(other, "GET k", "-BUSY");
    tell(other, "SHUTDOWN NOSAVE");
    rig_await_exit(A);
    rig_restart(A, SIM_KILL);
    expect(on(A), "GET k", "whole");
}

Test(limits, a_reply_that_only_repeats_the_data_is_refused)
{
    static const char *const commands[] = {
        "SRANDMEMBER set -5000000",
        "HRANDFIELD hash -5000 WITHVALUES",
        "EVAL \"local t = {} for i = 1, 5000 do t[i] = 'text' end return "
        "redis.call('mget', unpack(t))\" 0",
        "EVAL \"local t = {} for i = 1, 30 do t = {t, t} end return t\" 0",
    };
    rig_start(A, "--proto-max-bulk-len 1mb");
    expect(on(A), textf("SADD set %01000d", 1), "1");
    expect(on(A), textf("HSET hash f %01000d", 1), "1");
    expect(on(A), textf("SET text %01000d", 1), "OK");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_start(on(A), commands[i], "-ERR the reply would be longer");
    }
    expect(on(A),
           eval("for i = 1, 9 do redis.call('rpush', 'list', ('x'):rep(1e6)) end "
                "return #redis.call('lrange', 'list', 0, -1)"),
           "9");
}

Test(limits, they_hold_while_a_script_is_compiled)
{
    rig_start(A, "--script-memory-limit 1mb");
    struct buffer script = {0};
    for (int i = 0; i < 100000; i++) {
        buffer_printf(&script, "%d,", i);
    }
    assert_contains(ask(on(A), textf("SCRIPT LOAD 'return {%s}'", buffer_text(&script))),
                    "script-memory-limit while it was being compiled");
    cr_assert_lt(script_memory(rig.nodes[A].node), 200 * KIB);
    buffer_free(&script);
}
