#include "tests/unit/harness/model/plays.h"

#define RELEASE                                                                                    \
    "EVAL \"if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end "  \
    "return 0\" 1 lock"
#define SCORE "EVAL \"return 'is' .. redis.call('zscore', 'z', 'm')\" 0"

Test(model_scripts, a_script_is_judged_by_what_it_calls)
{
    static const struct play plays[] = {
        {"SET lock me; " RELEASE " me", "1", "0"},
        {"SET lock me; " RELEASE " you; GET lock", "me", "nil"},
        {"EVAL \"redis.call('set', 'k', 'v') error('no')\" 0; GET k", "v", "nil"},
        {"RPUSH l a; EVAL \"return type(redis.pcall('get', 'l').err)\" 0", "string", "table"},
        {"SET k v PX 50; EVAL \"return redis.call('pttl', 'k') * 2\" 0", "100", "102"},
        {"EVAL \"return cmsgpack.unpack(cmsgpack.pack({7, 'a'}))\" 0", "[ 7 a ]", "[ 7 ]"},
        {"EVAL \"return struct.unpack('>h', struct.pack('>h', -2)) + 0\" 0", "-2", "65534"},
        {"EVAL \"return ARGV[1]:match('^[a-z]+:(.*):%d+$')\" 0 bull:mail:17", "mail", "bull"},
        {"EVAL \"local t = {'b'} table.insert(t, 1, 'a') return t\" 0", "[ a b ]", "[ b a ]"},
        {"ZADD z -0 m; " SCORE, "is-0", "is1"},
        {"ZADD z -0 m; " SCORE, "is0", "is1"},
        {"ZADD z 0 m; " SCORE, "is0", "is-0"},
        {"ZADD y 0 m; ZUNIONSTORE z 1 y WEIGHTS -1; " SCORE, "is-0", "is1"},
        {"ZADD y 0 m; ZUNIONSTORE z 1 y WEIGHTS -1; " SCORE, "is0", "is1"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(model_scripts, one_that_cannot_be_followed_is_not_judged)
{
    static const char *const lines[] = {
        "EVALSHA 0123456789012345678901234567890123456789 0 -> 1",
        "EVAL 'return math.random(9)' 0 -> 1",
        "EVAL \"redis.call('del', 'k') redis.call('xgroup', 'x')\" 0 -> '-ERR unknown subcommand'",
        "EVAL 'while true do end' 0 -> 1",
        "EVAL 'for name in pairs(string) do end return 1' 0 -> 1",
        "EVAL 'return next(cjson) and 1' 0 -> 1",
        "EVAL 'return rawget(math, 1) or 1' 0 -> 1",
        "EVAL 'return type(redis)' 0 -> table",
        "EVAL 'return #bit' 0 -> 0",
        "EVAL 'return table.getn(bit)' 0 -> 0",
        "EVAL \"return string.find(string.rep('a', 9999), '.-.-.-.-.-b')\" 0 -> nil",
        "EVAL \"return string.rep('a', 40):match(string.rep('a*', 20) .. 'b')\" 0 -> nil",
        "EVAL \"return string.gsub(string.rep('a', 3e5), string.rep('a?', 3e5), '')\" 0 -> nil",
        "EVAL \"while true do string.rep('', 2e9) end\" 0 -> 1",
        "EVAL 'table.insert({}, -2e9, 1)' 0 -> nil",
        "SADD s a b c; EVAL \"return redis.call('smembers', 's')[1]\" 0 -> a",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        cr_expect_eq(play(lines[i]), RIG_NOT_UNDERSTOOD, "%s", lines[i]);
    }
}
