#include "tests/support/rig.h"

static void begin(void)
{
    rig_begin();
    rig_start(A, "--busy-reply-threshold 5 --script-time-limit 100 --script-memory-limit 8mb");
}

TestSuite(script, .init = begin, .fini = rig_end);

static const char *eval(const char *script)
{
    return ask(on(A), textf("EVAL \"%s\" 1 k arg", script));
}

Test(script, values_convert_both_ways)
{
    static const char *const cases[][2] = {
        {"return {1, 2.9, 'a', true, false, nil, 3}", "[1, 2, a, 1, nil]"},
        {"return {KEYS[1], ARGV[1]}", "[k, arg]"},
        {"return redis.call('set', KEYS[1], 0.1)", "OK"},
        {"return {redis.call('get', 'k'), type(redis.call('get', 'none'))}", "[0.1, boolean]"},
        {"return redis.pcall('incr', 'k').err", "ERR value is not an integer or out of range"},
        {"return redis.error_reply('MINE no')", "-MINE no"},
        {"return cjson.encode(cjson.decode('[1,2]'))", "[1,2]"},
        {"return bit.band(12, 10) .. ('x'):rep(2)", "8xx"},
        {"return cmsgpack.unpack(cmsgpack.pack({-129, 2^40, 'a', {true}}))",
         "[-129, 1099511627776, a, [1]]"},
        {"return {struct.unpack('>hs', struct.pack('>hs', -2, 'ab'))}", "[-2, ab, 6]"},
        {"return {pcall(redis.call, 'incr', 'k')}",
         "[nil, ERR value is not an integer or out of range]"},
        {"for name in pairs(os) do return {name, type(os), os.clock() > 0} end",
         "[clock, table, 1]"},
        {"return {redis.REDIS_VERSION, redis.REDIS_VERSION_NUM / 2^16}", "[8.0.0, 8]"},
        {"return redis.sha1hex('')", "da39a3ee5e6b4b0d3255bfef95601890afd80709"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *reply = eval(cases[i][0]);
        cr_assert_str_eq(reply, cases[i][1], "%s gave %s", cases[i][0], reply);
    }
}

Test(script, errors_name_their_cause_and_line)
{
    static const char *const cases[][2] = {
        {"local t = {} t[1] = t return t", "reached lua stack limit"},
        {"return +", "-ERR Error compiling script"},
        {"\\nerror('boom')", "on @user_script:2."},
        {"return redis.call('frob')", "Unknown Redis command"},
        {"return redis.call('save')", "not allowed from script"},
        {"return io", "nonexistent global variable 'io'"},
        {"return os.time()", "attempt to call field 'time'"},
        {"rawset(_G, 'x', 1)", "readonly table"},
        {"table.insert(math, 1)", "readonly table"},
        {"redis.set_repl(4)", "Invalid replication flags"},
        {"x = 1", "readonly table"},
        {"redis.call = nil", "readonly table"},
        {"getmetatable('').__index.rep = nil", "attempt to index"},
        {"return loadstring(string.dump(function() end))", "bytecode"},
        {"return string.rep('x', 20000000)", "script-memory-limit"},
        {"while true do pcall(function() while true do end end) end", "script-time-limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(on(A), "CONFIG SET busy-reply-threshold 0", "OK");
        struct talker *talker = rig_connect(A);
        tell(talker, textf("EVAL \"%s\" 0", cases[i][0]));
        assert_contains(hear(talker), cases[i][1]);
        expect(on(A), "EVAL 'return 1' 0", "1");
    }
}

Test(script, is_found_by_its_digest_until_flushed)
{
    const char *name = ask(on(A), "SCRIPT LOAD 'return 7'");
    expect(on(A), textf("EVALSHA %s 0", name), "7");
    expect(on(A), "SCRIPT FLUSH", "OK");
    expect_start(on(A), textf("EVALSHA %s 0", name), "-NOSCRIPT");
    assert_contains(ask(on(A), "EVAL_RO \"redis.call('del', 'k')\" 0"), "read-only scripts");
}

Test(script, is_replicated_as_its_effects)
{
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    eval("redis.call('select', 2) redis.call('set', 'k', math.random(1e9) .. "
         "redis.call('time')[2], 'ex', 9)");
    rig_sync(B, A);
    cr_assert(rig_same_data(A, B));
    assert_contains(info(B, "db2"), "keys=1,expires=1");
    expect_info(B, "cmdstat_eval", "(missing)");
}

Test(script, set_repl_chooses_who_gets_each_write_but_all_hear_of_reaping)
{
    rig_kill(A, SIM_KILL);
    rig_start(A, "--appendonly yes");
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    expect(on(A), "SET dead v PX 1", "OK");
    rig_pass(5 * MILLISECOND);
    eval("redis.call('set', 'all', 1) redis.call('select', 1) "
         "redis.set_repl(redis.REPL_AOF) redis.call('set', 'aof', 1) "
         "redis.set_repl(redis.REPL_REPLICA) redis.call('set', 'replica', 1) redis.call('select', "
         "0) "
         "redis.set_repl(redis.REPL_NONE) redis.call('set', 'none', 1) redis.call('get', 'dead')");
    expect(on(A), "SET later 1", "OK");
    rig_sync(B, A);
    rig_kill(A, SIM_KILL);
    expect(on(B), "DBSIZE", "2");
    expect(on(B), "SELECT 1", "OK");
    expect(on(B), "KEYS *", "[replica]");
    rig_restart(A, SIM_KILL);
    expect(on(A), "MGET all later none", "[1, 1, nil]");
    expect(on(A), "SELECT 1", "OK");
    expect(on(A), "KEYS *", "[aof]");
}

Test(script, a_busy_one_can_be_killed_unless_it_has_written)
{
    struct talker *other = rig_connect(A);
    tell(on(A), "EVAL 'while true do end' 0");
    rig_pass(10 * MILLISECOND);
    expect_start(other, "GET k", "-BUSY");
    expect(other, "SCRIPT KILL", "OK");
    assert_contains(hear(on(A)), "killed by user");

    tell(on(A), "EVAL \"redis.call('set', 'k', 1) for i = 1, 1e7 do end return redis.call('incr', "
                "'k')\" 0");
    rig_pass(10 * MILLISECOND);
    expect_start(other, "SCRIPT KILL", "-UNKILLABLE");
    expect_heard(on(A), "2");
    expect(other, "GET k", "2");
}

static const char *sha1_of(const char *script)
{
    return eval(textf("return redis.sha1hex('%s')", script));
}

Test(script, only_the_500_that_eval_ran_last_are_remembered_beside_the_loaded_ones)
{
    const char *idle = sha1_of("return -1");
    const char *busy = sha1_of("return -2");
    const char *loaded = sha1_of("return -3");
    expect(on(A), "SCRIPT FLUSH", "OK");
    for (int i = -1; i >= -3; i--) {
        eval(textf("return %d", i));
    }
    expect(on(A), "SCRIPT LOAD 'return -3'", loaded);
    for (int i = 0; i < 5000; i++) {
        eval(textf("return %d -- %0100d", i, 0));
        if (i % 400 == 0) {
            expect(on(A), textf("EVALSHA %s 0", busy), "-2");
        }
    }
    expect(on(A), textf("SCRIPT EXISTS %s %s %s", idle, busy, loaded), "[0, 1, 1]");
    expect_info(A, "evicted_scripts", "4502");
    cr_assert_lt(script_memory(rig.nodes[A].node), MIB);
}
