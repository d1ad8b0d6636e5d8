/* Streams where time, waiting, replicas and files come in. Replies are compared with Redis's
 * elsewhere. */
#include "tests/support/rig.h"

RIG_SUITE(stream);

static void start_pair(const char *flags)
{
    rig_start(A, flags);
    rig_start(B, "--replicaof " AT_A);
    rig_sync(B, A);
}

static struct talker *leave_waiting(int node, const char *command)
{
    struct talker *talker = rig_connect(node);
    tell(talker, command);
    cr_assert_str_eq(hear_within(talker, SECOND), "(silence)");
    return talker;
}

Test(stream, ids_go_on_rising_when_the_clock_steps_back_and_on_a_slow_heir)
{
    rig_set_clock(B, -3600 * SECOND);
    start_pair("");
    const char *first = ask(on(A), "XADD s * f v");
    int digits = (int)strcspn(first, "-");
    rig_set_clock(A, -60 * SECOND);
    expect(on(A), "XADD s * f v", textf("%.*s-1", digits, first));
    expect(on(A), "XTRIM s MAXLEN 0", "2");
    rig_sync(B, A);
    expect(on(B), "REPLICAOF NO ONE", "OK");
    expect(on(B), "XADD s * f v", textf("%.*s-2", digits, first));
}

Test(stream, every_reader_is_woken_on_both_roles_but_only_one_consumer_of_a_group)
{
    start_pair("");
    expect(on(A), "XADD s 1 f old", "1-0");
    expect(on(A), "XGROUP CREATE s g $", "OK");
    rig_sync(B, A);
    struct talker *far = leave_waiting(A, "XREAD BLOCK 0 STREAMS s 2");
    struct talker *ann = leave_waiting(A, "XREADGROUP BLOCK 0 GROUP g ann STREAMS s >");
    struct talker *bob = leave_waiting(A, "XREADGROUP GROUP g bob BLOCK 0 STREAMS s >");
    struct talker *here = leave_waiting(A, "XREAD BLOCK 0 STREAMS other s $ $");
    struct talker *there = leave_waiting(B, "XREAD BLOCK 0 STREAMS s $");
    expect(on(A), "XADD s 2 f v", "2-0");
    expect_heard(ann, "[[s, [[2-0, [f, v]]]]]");
    expect_heard(here, "[[s, [[2-0, [f, v]]]]]");
    expect_heard(there, "[[s, [[2-0, [f, v]]]]]");
    expect(on(A), "XADD s 3 f w", "3-0");
    expect_heard(bob, "[[s, [[3-0, [f, w]]]]]");
    expect_heard(far, "[[s, [[3-0, [f, w]]]]]");
    expect(on(A), "XREAD BLOCK 50 STREAMS s $", "nil");
    rig_sync(B, A);
    expect(on(B), "XPENDING s g", "[2, 2-0, 3-0, [[ann, 1], [bob, 1]]]");
}

Test(stream, a_waiting_consumer_is_told_when_its_group_goes)
{
    static const char *const endings[][2] = {
        {"XGROUP DESTROY s g", "-NOGROUP"}, {"PEXPIRE s 500", "-NOGROUP"}, {"FLUSHALL", "-NOGROUP"},
        {"SWAPDB 0 1", "-NOGROUP"},         {"SET s v", "-WRONGTYPE"},
    };
    rig_start(A, "");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        expect(on(A), "XGROUP CREATE s g $ MKSTREAM", "OK");
        struct talker *ann = leave_waiting(A, "XREADGROUP GROUP g ann BLOCK 0 STREAMS s >");
        ask(on(A), endings[i][0]);
        assert_contains(hear(ann), endings[i][1]);
    }
}

Test(stream, a_replica_wakes_no_reader_for_a_stream_that_it_hides)
{
    rig_set_clock(B, 3600 * SECOND);
    start_pair("");
    expect(on(A), "XADD s 1 f v", "1-0");
    expect(on(A), "EXPIRE s 600", "1");
    rig_sync(B, A);
    struct talker *reader = leave_waiting(B, "XREAD BLOCK 5000 STREAMS s 0");
    expect(on(A), "XADD s 2 f v", "2-0");
    expect_heard(reader, "nil");
}

Test(stream, idleness_is_judged_by_the_clock_of_the_primary)
{
    rig_set_clock(B, -3600 * SECOND);
    start_pair("");
    expect(on(A), "XADD s 1 f v", "1-0");
    expect(on(A), "XGROUP CREATE s g 0", "OK");
    expect_start(on(A), "XREADGROUP GROUP g ann STREAMS s >", "[[s");
    expect(on(A), "XAUTOCLAIM s g bob 5000 0 JUSTID", "[0-0, [], []]");
    rig_pass(6 * SECOND);
    expect(on(A), "XAUTOCLAIM s g bob 5000 0 JUSTID", "[0-0, [1-0], []]");
    rig_sync(B, A);
    cr_assert(rig_same_data(A, B));
    expect(on(B), "XPENDING s g - + 1", "[[1-0, bob, 0, 1]]");
}

Test(stream, a_replayed_claim_restores_a_deleted_entry_as_pending_or_else_ends_that)
{
    struct buffer claim = {0};
    render_command(&claim, "XCLAIM s g ann 0 1-0 TIME 5 RETRYCOUNT 1 JUSTID FORCE");
    start_pair("");
    expect(on(A), "XGROUP CREATE s g 0 MKSTREAM", "OK");
    for (int round = 0; round < 2; round++) {
        backlog_append(&rig.nodes[A].node->stream.backlog, buffer_slice(&claim));
        expect(on(A), "SET k v", "OK");
        rig_sync(B, A);
        expect_start(on(B), "XPENDING s g", round == 0 ? "[1, 1-0" : "[0, nil");
    }
    buffer_free(&claim);
}

Test(stream, a_duplicate_is_known_within_its_window_on_the_heir_too)
{
    start_pair("");
    const char *id = ask(on(A), "XADD s IDMPAUTO shop * a 1 b 2");
    rig_sync(B, A);
    expect(on(B), "REPLICAOF NO ONE", "OK");
    expect(on(B), "XADD s IDMPAUTO shop * b 2 a 1", id);
    rig_pass(101 * SECOND);
    cr_assert_str_neq(ask(on(B), "XADD s IDMPAUTO shop * a 1 b 2"), id);
}

Test(stream, comes_back_whole_from_each_version_of_rdb_and_each_form_of_aof)
{
    static const char *const commands[] = {
        "XGROUP CREATE s g 0 MKSTREAM",
        "XADD s 1 f v",
        "XADD s 2 e '' f 7",
        "XADD s 3 f w",
        "XREADGROUP GROUP g ann COUNT 2 STREAMS s >",
        "XDEL s 1",
        "HSETEX h EX 9999 FIELDS 1 f v",
        "XNACK s g FAIL IDS 1 2",
        "XADD s IDMP shop order * f v",
    };
    start_pair("--appendonly yes --aof-use-rdb-preamble no");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        cr_assert_neq(ask(on(A), commands[i])[0], '-');
        const char *digest = ask(on(A), "DEBUG DIGEST");
        const char *whole = ask(on(A), "XINFO STREAM s FULL");
        expect(on(A), "DEBUG RELOAD", "OK");
        expect(on(A), "XINFO STREAM s FULL", whole);
        ask(on(A), "BGREWRITEAOF");
        rig_pass(SECOND);
        expect(on(A), "DEBUG LOADAOF", "OK");
        expect(on(A), "DEBUG DIGEST", digest);
    }
}
