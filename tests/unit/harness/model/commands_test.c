/* One right and one wrong reply for each rule. tests/interop/model_test.c covers the breadth. */
#include "tests/unit/harness/model/plays.h"

Test(model_commands, each_type_keeps_its_elements)
{
    static const struct play plays[] = {
        {"SET k a; APPEND k b; GET k", "ab", "a"},
        {"SET k 1; INCRBY k 2", "3", "2"},
        {"SET k a; INCR k", "'-ERR value is not an integer'", "1"},
        {"SETBIT k 9 1; BITPOS k 1", "9", "8"},
        {"RPUSH l a; GET l", "'-WRONGTYPE Operation'", "nil"},
        {"GET none", "nil", "'-WRONGTYPE Operation'"},
        {"RPUSH l a b; LPOP l -> a; LPOP l", "b", "a"},
        {"RPUSH l a b; LMOVE l m LEFT LEFT; LRANGE m 0 -1", "[ a ]", "[ b ]"},
        {"RPUSH l 3 1 2; SORT l DESC LIMIT 0 2", "[ 3 2 ]", "[ 1 2 ]"},
        {"HSET h a 1 b 2; HGETALL h", "[ b 2 a 1 ]", "[ a 2 b 1 ]"},
        {"SADD s a b; SADD t b c; SINTER s t", "[ b ]", "[ b c ]"},
        {"ZADD z 2 a 1 b; ZADD z GT 0 a; ZRANGE z 0 -1", "[ b a ]", "[ a b ]"},
        {"XADD x 1 f v; XADD x 2 f w; XTRIM x MAXLEN 1; XRANGE x - +", "[ [ 2-0 [ f w ] ] ]",
         "[ [ 1-0 [ f v ] ] ]"},
        {"XADD x 1 f v; XGROUP CREATE x g 0; XREADGROUP GROUP g c STREAMS x >; "
         "XREADGROUP GROUP g d STREAMS x >",
         "nil", "[ [ x [ [ 1-0 [ f v ] ] ] ] ]"},
        {"XADD x 1 f v; XGROUP CREATE x g 0; XREADGROUP GROUP g c NOACK STREAMS x >; XACK x g 1",
         "0", "1"},
        {"XADD x 1 f v; XREAD BLOCK 9 STREAMS x x $ 0", "[ [ x [ [ 1-0 [ f v ] ] ] ] ]",
         "[ [ x [ [ 2-0 [ f v ] ] ] ] ]"},
        {"SET k v; MOVE k 1; EXISTS k", "0", "1"},
        {"SET k v; SWAPDB 0 1; GET k", "nil", "v"},
        {"SET k v; SET j v; KEYS k*", "[ k ]", "[ k j ]"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(model_commands, a_ttl_is_moved_kept_or_cleared)
{
    static const struct play plays[] = {
        {"SET k v EX 9; SET k w; TTL k", "-1", "9"},
        {"SET k v EX 9; SET k w KEEPTTL; TTL k", "9", "-1"},
        {"SET k 1 EX 9; INCR k; TTL k", "9", "-1"},
        {"SET k v EX 9; GETEX k; TTL k", "9", "-1"},
        {"SET k v EX 9; GETEX k PERSIST; TTL k", "-1", "9"},
        {"SET k v EX 9; RENAME k j; TTL j", "9", "-1"},
        {"SET k v; SET j v EX 9; RENAME k j; TTL j", "-1", "9"},
        {"SET k v EX 9; COPY k j; TTL j", "9", "-1"},
        {"SET k v EX 9; MOVE k 1; SWAPDB 0 1; TTL k", "9", "-1"},
        {"SADD s a; EXPIRE s 9; SUNIONSTORE s s; TTL s", "-1", "9"},
        {"RPUSH l a; EXPIRE l 9; LPOP l; RPUSH l b; TTL l", "-1", "9"},
        {"SET k v; EXPIRE k 9 GT", "0", "1"},
        {"SET k v; EXPIRE k -1; EXISTS k", "0", "1"},
        {"HSET h f 1; HEXPIRE h 9 FIELDS 1 f; HSET h f 2; HTTL h FIELDS 1 f", "[ -1 ]", "[ 9 ]"},
        {"HSET h f 1; HEXPIRE h 9 FIELDS 1 f; HINCRBY h f 2; HTTL h FIELDS 1 f", "[ 9 ]", "[ -1 ]"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(model_commands, a_sum_is_known_only_if_no_order_of_its_terms_rounds)
{
    static const struct play exact = {
        "ZADD a 0.5 m; ZADD b -2 m; ZADD c 4 m; ZUNIONSTORE t 3 a b c; ZSCORE t m", "2.5", "2"};
    expect_plays(&exact, 1);
    cr_expect_neq(play("ZADD a 1e17 m; ZADD b -1e17 m; ZADD c 1 m; ZUNIONSTORE t 3 a b c; "
                       "ZSCORE t m -> 0"),
                  RIG_IMPOSSIBLE);
}

Test(model_commands, xadd_rejects_options_that_do_not_go_together)
{
    static const struct play plays[] = {
        {"XADD x MAXLEN 3 LIMIT 1 1-1 f v; XLEN x", "0", "1"},
        {"XADD x IDMPAUTO p 1-1 f v; XLEN x", "0", "1"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(model_commands, chance_may_pick_only_what_is_there)
{
    static const struct play plays[] = {
        {"SADD s a b; SPOP s", "b", "c"},
        {"SADD s a b; SPOP s -> b; SMEMBERS s", "[ a ]", "[ b ]"},
        {"SADD s a b; SPOP s; SMEMBERS s", "[ b ]", "[ a b ]"},
        {"SADD s a b; SRANDMEMBER s 2", "[ b a ]", "[ a a ]"},
        {"SADD s a b; SRANDMEMBER s -2", "[ a a ]", "[ a ]"},
        {"XADD x 5 f v; XADD x * f v", "1000000-0", "5-0"},
        {"XADD x 1 f v; XADD x 2 f v; XTRIM x MAXLEN ~ 1", "0", "2"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

static void list_key(void *context, int db, struct slice key, bool is_written)
{
    buffer_printf(context, "%s%d:%.*s ", is_written ? "+" : "", db, SLICE_ARGS(key));
}

Test(model_commands, the_table_tells_the_keys_of_a_command)
{
    static const char *const cases[][2] = {
        {"MSET a 1 b 2", "+0:a +0:b "},
        {"ZUNIONSTORE t 2 a b WEIGHTS 1 2", "+0:t 0:a 0:b "},
        {"XREAD COUNT 1 STREAMS a b 0 0", "0:a 0:b "},
        {"BLPOP a b 0", "+0:a +0:b "},
        {"PUBLISH a b", ""},
    };
    struct model_rig *rig = model_rig_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer keys = {0};
        struct model_call call = model_rig_call(rig, cases[i][0], NULL);
        model_command_keys(call.command, 0, call.args, call.count, list_key, &keys);
        cr_expect_str_eq(buffer_text(&keys), cases[i][1]);
        buffer_free(&keys);
    }
    model_rig_free(rig);
}
