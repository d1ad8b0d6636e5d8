/* What a client that caches keys is told, and when. */
#include "tests/support/rig.h"

RIG_SUITE(tracking);

static struct talker *start_caching(int node, const char *options)
{
    struct talker *cache = rig_connect(node);
    ask(cache, "HELLO 3");
    expect(cache, textf("CLIENT TRACKING ON %s", options), "OK");
    return cache;
}

static void expect_no_news(struct talker *cache)
{
    expect(cache, "PING", "PONG");
}

Test(tracking, a_key_that_was_read_is_invalidated_once_and_after_the_reply)
{
    rig_start(A, "");
    struct talker *cache = start_caching(A, "");
    expect(cache, "MGET a b", "[nil, nil]");
    expect(cache, "EVAL \"return redis.call('get', 'c')\" 0", "nil");
    expect(on(A), "MSET a 1 c 1 unread 1", "OK");
    expect(on(A), "SET a 2", "OK");
    expect_heard(cache, ">[invalidate, [a]]");
    expect_heard(cache, ">[invalidate, [c]]");
    expect(cache, "SET b 1", "OK");
    expect_heard(cache, ">[invalidate, [b]]");
    expect(on(A), "FLUSHALL", "OK");
    expect_heard(cache, ">[invalidate, nil]");
    expect_no_news(cache);
}

Test(tracking, expiry_is_told_when_the_key_is_reaped_on_either_role)
{
    rig_start(A, "");
    rig_start(B, "--replicaof " AT_A);
    expect(on(A), "DEBUG SET-ACTIVE-EXPIRE 0", "OK");
    expect(on(A), "SET k v EX 10", "OK");
    rig_sync(B, A);
    struct talker *caches[] = {start_caching(A, "NOLOOP"), start_caching(B, "")};
    expect(caches[0], "GET k", "v");
    expect(caches[1], "GET k", "v");
    rig_pass(20 * SECOND);
    expect_no_news(caches[0]);
    expect_no_news(caches[1]);
    expect(caches[0], "EXISTS k", "0");
    expect_heard(caches[0], ">[invalidate, [k]]");
    expect_heard(caches[1], ">[invalidate, [k]]");
}

Test(tracking, eviction_and_a_full_table_and_a_full_sync_invalidate)
{
    rig_start(A, "--tracking-table-max-keys 1 --maxmemory-policy allkeys-lru");
    rig_start(B, "");
    struct talker *cache = start_caching(A, "");
    expect(on(A), "SET k v", "OK");
    expect(cache, "GET k", "v");
    expect(on(A), "CONFIG SET maxmemory 1", "OK");
    expect_heard(cache, ">[invalidate, [k]]");
    expect(cache, "MGET a b", "[nil, nil]");
    assert_contains(hear(cache), "invalidate");
    expect_info(A, "tracking_total_keys", "1");
    expect(on(A), "REPLICAOF " AT_B, "OK");
    expect_heard(cache, ">[invalidate, nil]");
}

Test(tracking, follows_prefixes_and_choices)
{
    rig_start(A, "");
    struct talker *by_prefix = start_caching(A, "BCAST PREFIX user: NOLOOP");
    struct talker *choosy = start_caching(A, "OPTIN");
    expect(choosy, "CLIENT CACHING YES", "OK");
    expect(choosy, "GET chosen", "nil");
    expect(choosy, "GET other", "nil");
    expect(by_prefix, "MSET user:1 a other b chosen c", "OK");
    expect(on(A), "SET user:2 a", "OK");
    expect_heard(by_prefix, ">[invalidate, [user:2]]");
    expect_heard(choosy, ">[invalidate, [chosen]]");
    expect_no_news(choosy);
    expect_start(by_prefix, "CLIENT TRACKING ON BCAST PREFIX us", "-ERR Prefix 'us' overlaps");
    expect(by_prefix, "CLIENT TRACKINGINFO",
           "{flags, [on, bcast, noloop], redirect, 0, prefixes, [user:]}");
}

Test(tracking, can_tell_a_subscriber_instead_and_says_when_that_is_gone)
{
    rig_start(A, "");
    struct talker *listener = rig_connect(A);
    const char *id = ask(listener, "CLIENT ID");
    ask(listener, "SUBSCRIBE __redis__:invalidate");
    struct talker *cache = start_caching(A, textf("REDIRECT %s", id));
    expect(cache, "MGET a b", "[nil, nil]");
    expect(on(A), "SET a 1", "OK");
    expect_heard(listener, "[message, __redis__:invalidate, [a]]");
    expect(on(A), textf("CLIENT KILL ID %s", id), "1");
    expect(on(A), "SET b 1", "OK");
    expect_heard(cache, textf(">[tracking-redir-broken, %s]", id));
}
