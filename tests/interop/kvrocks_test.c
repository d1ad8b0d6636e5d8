/* A server that shares only its commands with Redis. `make test-kvrocks` runs these. */
#include "tests/support/shell.h"

static void begin(void)
{
    shell_begin();
    if (getenv("LAPSE_KVROCKS") == NULL) {
        cr_skip_test("LAPSE_KVROCKS is not set");
    }
}

TestSuite(kvrocks, .init = begin, .fini = shell_end);

#define ON_KVROCKS " --server \"$LAPSE_KVROCKS\""

Test(kvrocks, shows_the_double_lock_and_says_what_was_not_recorded)
{
    const char *output = shell_expecting(0, "lapse run lock-fast-clock" ON_KVROCKS);
    assert_contains(output, "because b's clock was set 5 s fast");
    assert_contains(output, "Not recorded: the replication streams of Kvrocks");
}

Test(kvrocks, passes_or_is_skipped_for_a_named_lack)
{
    assert_contains(shell_expecting(0, "lapse run extension-in-flight set-eats-ttl" ON_KVROCKS),
                    "pass, showing");
    assert_contains(shell_expecting(2, "lapse run aof-on-replica" ON_KVROCKS),
                    "it needs the directive appendonly");
    assert_contains(shell_expecting(2, "lapse run sentinel-fast-replica" ON_KVROCKS),
                    "it needs Redis's name for the directive replica-priority");
    write_file("s.yaml", "nodes: {a: {}}\nsteps:\n  - {at: a, send: CONFIG SET timeout 0 hz 20}\n");
    assert_contains(shell_expecting(2, "lapse run s.yaml" ON_KVROCKS), "it needs the directive hz");
}

Test(kvrocks, has_its_replicas_compared_after_a_failover)
{
    write_file("s.yaml", "nodes: {a: {}, b: {replicaof: a}, c: {replicaof: a}}\nsteps:\n"
                         "  - {at: a, send: HSET h f v}\n  - sync: all\n  - failover: b\n"
                         "  - {at: b, send: SET k v EX 100}\n  - sync: [c]\n"
                         "  - {at: c, send: GET k, expect: v}\nanomalies: []\n");
    assert_contains(shell_expecting(0, "lapse run s.yaml" ON_KVROCKS), "divergence (3)");
}
