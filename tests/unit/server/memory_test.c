#include "tests/support/rig.h"

RIG_SUITE(memory);

static void fill(const char *prefix, int count, const char *options)
{
    for (int i = 0; i < count; i++) {
        tell(on(A), textf("SET %s%d %0200d %s", prefix, i, i, options));
    }
    for (int i = 0; i < count; i++) {
        hear(on(A));
    }
}

static long number(int node, const char *field)
{
    return strtol(info(node, field), NULL, 10);
}

Test(memory, every_evicting_policy_keeps_the_limit_and_the_replica_in_step)
{
    static const char *const policies[] = {"allkeys-lru",  "allkeys-lfu",  "allkeys-random",
                                           "volatile-lru", "volatile-lfu", "volatile-random",
                                           "volatile-ttl"};
    rig_start(A, "--maxmemory 100kb");
    rig_start(B, "--maxmemory 1kb --maxmemory-policy allkeys-random --replicaof " AT_A);
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        expect(on(A), "FLUSHALL", "OK");
        expect(on(A), textf("CONFIG SET maxmemory-policy %s", policies[i]), "OK");
        fill("lasting", 50, "");
        fill("cached", 1000, "EX 1000");
        cr_assert_leq(number(A, "used_memory_dataset"), 100 * 1024);
        cr_assert(policies[i][0] == 'a' ||
                  strcmp(ask(on(A), "EXISTS lasting0 lasting49"), "2") == 0);
        rig_sync(B, A);
        cr_assert(rig_same_data(A, B));
    }
    cr_assert_gt(number(A, "evicted_keys"), 3500);
    expect_info(B, "evicted_keys", "0");
}

Test(memory, with_nothing_to_evict_writes_are_refused_but_deletes_are_not)
{
    rig_start(A, "--maxmemory 50kb");
    fill("k", 400, "EX 1000");
    expect_start(on(A), "SET more v", "-OOM");
    expect(on(A), "DEL k0", "1");
    expect(on(A), "FLUSHALL", "OK");
    expect(on(A), "SET more v", "OK");
}

Test(memory, lru_and_lfu_spare_the_keys_that_are_used)
{
    rig_start(A, "--maxmemory 100kb");
    for (int is_lfu = 0; is_lfu < 2; is_lfu++) {
        expect(on(A), textf("CONFIG SET maxmemory-policy allkeys-%s", is_lfu ? "lfu" : "lru"),
               "OK");
        fill("hot", 5, "");
        for (int round = 0; round < 20; round++) {
            rig_pass(2 * SECOND);
            expect(on(A), "TOUCH hot0 hot1 hot2 hot3 hot4", "5");
            fill(textf("cold%d:", round), 60, "");
        }
    }
    cr_assert_gt(strtol(ask(on(A), "OBJECT FREQ hot0"), NULL, 10), 5);
}

Test(memory, a_large_value_is_freed_off_the_loop_only_where_that_is_asked)
{
    static const char *const big =
        "EVAL \"for i = 1, 1000 do redis.call('hset', 'h', i, i) end\" 0";
    rig_start(A, "");
    ask(on(A), big);
    expect(on(A), "DEL h", "1");
    expect_info(A, "lazyfreed_objects", "0");
    ask(on(A), big);
    expect(on(A), "UNLINK h", "1");
    await_info(A, "lazyfreed_objects", "1");
    ask(on(A), big);
    expect(on(A), "PEXPIRE h 1", "1");
    await_info(A, "lazyfreed_objects", "2");
    expect_info(A, "lazyfree_pending_objects", "0");
}

Test(memory, held_keys_are_counted_exactly_and_the_engine_can_change_at_run_time)
{
    rig_start(A, "--expire-engine sampling");
    fill("long", 5000, "EX 100000");
    fill("short", 100, "EX 10");
    rig_pass(11 * SECOND);
    long held = number(A, "expired_held_keys");
    cr_assert(held > 70 && held + number(A, "expired_keys") == 100, "%ld are held", held);
    cr_assert_geq(number(A, "expired_held_bytes"), held * 200);
    expect(on(A), "CONFIG SET expire-engine exact", "OK");
    expect_info(A, "expired_held_keys", "0");
    cr_assert_geq(number(A, "reap_lag_max_ms"), 900);
}

Test(memory, slowlog_and_latency_note_a_stall)
{
    rig_start(A, "--latency-monitor-threshold 10");
    expect(on(A), "GET k", "nil");
    expect(on(A), "DEBUG SLEEP 0.05", "OK");
    expect(on(A), "SLOWLOG LEN", "1");
    assert_contains(ask(on(A), "SLOWLOG GET"), "[DEBUG, SLEEP, 0.05]");
    assert_contains(ask(on(A), "LATENCY LATEST"), ", 50, 50]");
}
