/* Whose deadline it is decides who reaps a key on a replica that takes writes. */
#include "tests/support/rig.h"

/* The replica's clock is an hour ahead, so it hides all that the primary gives a short TTL. */
static void begin(void)
{
    rig_begin();
    rig_set_clock(B, 3600 * SECOND);
    rig_start(A, "");
    rig_start(B, "--replicaof " AT_A " --replica-read-only no");
    rig_sync(B, A);
}

TestSuite(writable_replica, .init = begin, .fini = rig_end);

static void on_primary(const char *command)
{
    cr_assert_neq(ask(on(A), command)[0], '-');
    rig_sync(B, A);
}

Test(writable_replica, reaps_its_own_keys_and_fields_and_only_hides_those_of_its_primary)
{
    on_primary("SET theirs v EX 600");
    expect(on(B), "SET mine v EX 1", "OK");
    expect(on(B), "RENAME mine renamed", "OK");
    expect(on(B), "HSETEX hash EX 2 FIELDS 1 f v", "1");
    expect(on(B), "SET kept v EX 1", "OK");
    expect(on(B), "PERSIST kept", "1");
    expect_info(B, "slave_expires_tracked_keys", "2");
    expect(on(B), "CONFIG SET replica-read-only yes", "OK");
    expect_start(on(B), "DEL kept", "-READONLY");
    rig_pass(3 * SECOND);
    expect(on(B), "DBSIZE", "2");
    expect(on(B), "MGET theirs kept", "[nil, v]");
    expect_info(B, "slave_expires_tracked_keys", "0");
    expect_info(B, "master_repl_offset", info(A, "master_repl_offset"));
}

Test(writable_replica, takes_an_expired_source_as_missing_and_still_keeps_it)
{
    on_primary("SADD source m");
    on_primary("EXPIRE source 600");
    expect(on(B), "SUNIONSTORE copy source", "0");
    expect(on(B), "COPY source copy", "0");
    expect(on(B), "SORT source ALPHA STORE copy", "0");
    expect(on(B), "RENAME source copy", "-ERR no such key");
    on_primary("PERSIST source");
    expect(on(B), "SMEMBERS source", "[m]");
}

Test(writable_replica, starts_afresh_when_it_writes_over_what_it_hides)
{
    on_primary("SET n 41 EX 600");
    on_primary("HSET h old 41 live 1");
    on_primary("HEXPIRE h 600 FIELDS 1 old");
    expect(on(B), "INCR n", "1");
    expect(on(B), "TTL n", "-1");
    expect(on(B), "HSET h old 1", "1");
    expect(on(B), "HLEN h", "2");
}

Test(writable_replica, replays_a_write_over_what_it_hides_as_it_ran)
{
    expect(on(B), "CONFIG SET appendonly yes appendfsync always", "OK");
    rig_pass(2 * SECOND);
    on_primary("RPUSH list theirs");
    on_primary("EXPIRE list 600");
    expect(on(B), "RPUSH list mine", "1");
    expect(on(B), "DEBUG LOADAOF", "OK");
    expect(on(B), "LRANGE list 0 -1", "[mine]");
}

Test(writable_replica, gives_a_key_back_when_the_primary_sets_its_deadline)
{
    expect(on(B), "SET k mine EX 1", "OK");
    expect(on(B), "SET n 1 EX 1", "OK");
    on_primary("SET k theirs EX 600");
    on_primary("INCRBYFLOAT n 1");
    rig_pass(2 * SECOND);
    expect(on(B), "DBSIZE", "1");
    on_primary("PERSIST k");
    expect(on(B), "GET k", "theirs");
}

Test(writable_replica, gives_a_key_back_also_when_both_set_the_same_deadline)
{
    expect(on(B), "SET k mine PXAT 4102444800000", "OK");
    expect_info(B, "slave_expires_tracked_keys", "1");
    on_primary("SET k theirs PXAT 4102444800000");
    expect_info(B, "slave_expires_tracked_keys", "0");
}

Test(writable_replica, remembers_its_own_keys_through_a_restart_but_not_a_promotion)
{
    expect(on(B), "SET soon v EX 30", "OK");
    expect(on(B), "SET late v EX 90", "OK");
    expect(on(B), "SAVE", "OK");
    rig_restart(B, SIM_KILL);
    rig_sync(B, A);
    expect_info(A, "sync_full", "1");
    rig_pass(60 * SECOND);
    expect(on(B), "DBSIZE", "1");
    expect(on(B), "REPLICAOF NO ONE", "OK");
    expect_info(B, "slave_expires_tracked_keys", "0");
    rig_pass(60 * SECOND);
    expect(on(B), "DBSIZE", "0");
}
