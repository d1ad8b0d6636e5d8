#include "harness/wire/tap.h"
#include "tests/support/rig.h"

#define ID "0123456789012345678901234567890123456789"
#define MARKER "abcdefghijabcdefghijabcdefghijabcdefghij"
#define SET "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\n"
#define SET_SIZE ((int64_t)strlen(SET))

static struct history history;
static struct stage stage;
static struct tap tap;

static void begin(void)
{
    rig_begin();
    stage = (struct stage){.host = rig.clients, .history = &history};
    tap = tap_make(&stage, A, B, true);
}

static void end(void)
{
    tap_close(&tap);
    history_free(&history);
    rig_end();
}

TestSuite(tap, .init = begin, .fini = end);

static void replica_says(struct tap *on, const char *line)
{
    struct buffer command = {0};
    render_command(&command, line);
    tap_from_replica(on, buffer_slice(&command));
    buffer_free(&command);
}

/* A byte at a time, as no boundary between reads may matter. */
static void primary_says(struct tap *on, const char *bytes)
{
    for (; *bytes != '\0'; bytes++) {
        tap_from_primary(on, (struct slice){bytes, 1});
    }
}

static void assert_one_set_after(int64_t offset, bool is_full)
{
    cr_assert_eq(history.links.count, 1);
    const struct history_link *link = history.links.items;
    cr_assert(link->full == is_full && link->offset == offset);
    cr_assert_str_eq(link->id, ID);
    cr_assert_eq(link->commands.count, 1);
    cr_assert(slice_is(link->commands.items[0].args[0], "set"));
    cr_assert_eq(link->commands.items[0].offset, offset + SET_SIZE);
}

Test(tap, a_snapshot_of_a_given_size_is_skipped_whatever_it_holds)
{
    replica_says(&tap, "PSYNC ? -1");
    primary_says(&tap, "+PONG\r\n\n+FULLRESYNC " ID " 100\r\n\n\n$27\r\n" SET SET);
    assert_one_set_after(100, true);
}

Test(tap, a_snapshot_between_markers_is_skipped)
{
    replica_says(&tap, "PSYNC ? -1");
    primary_says(&tap, "+FULLRESYNC " ID " 5\r\n$EOF:" MARKER "\r\n" SET MARKER SET);
    assert_one_set_after(5, true);
}

Test(tap, a_replica_that_falls_back_on_sync_has_a_link_that_is_not_recorded)
{
    replica_says(&tap, "PSYNC " ID " 51");
    primary_says(&tap, "-MASTERDOWN no link\r\n");
    tap_from_replica(&tap, SLICE("\n"));
    replica_says(&tap, "SYNC");
    primary_says(&tap, "$0\r\n" SET);
    cr_assert_eq(history.links.count, 1);
    const struct history_link *link = history.links.items;
    cr_assert(link->full && link->unrecorded_from == link->start);
    cr_assert_eq(link->commands.count, 0);
}

Test(tap, a_sync_that_is_refused_is_no_link)
{
    replica_says(&tap, "SYNC");
    primary_says(&tap, "-NOAUTH Authentication required.\r\n");
    cr_assert_eq(history.links.count, 0);
}

Test(tap, a_partial_sync_starts_before_the_byte_that_was_asked_for)
{
    replica_says(&tap, "PSYNC " ID " 51");
    primary_says(&tap, "+CONTINUE\r\n" SET);
    replica_says(&tap, "REPLCONF ACK 77");
    assert_one_set_after(50, false);
    cr_assert_eq(history.links.items[0].acks.items[0].offset, 77);
}

Test(tap, a_command_is_delivered_with_its_last_byte)
{
    replica_says(&tap, "PSYNC " ID " 1");
    primary_says(&tap, "+CONTINUE\r\n" SET);
    const struct history_command *command = history.links.items[0].commands.items;
    tap_deliver(&tap, tap.replies.taken - 1);
    cr_assert_eq(command->delivered, TIME_NEVER);
    tap_deliver(&tap, tap.replies.taken);
    cr_assert_neq(command->delivered, TIME_NEVER);
}

static void send_snapshot_apart(const char *header)
{
    struct tap snapshot = tap_make(&stage, A, B, true);
    replica_says(&snapshot, "REPLCONF capa eof rdb-only 1 rdb-channel 1");
    replica_says(&snapshot, "SYNC");
    primary_says(&snapshot, header);
    cr_assert_eq(snapshot.state, TAP_HAS_POSITION);
    tap_take_position(&tap, &snapshot);
    tap_close(&snapshot);
}

Test(tap, the_stream_beside_an_rdb_channel_waits_until_its_place_is_known)
{
    const char *answer = "+RDBCHANNELSYNC 7\r\n";
    replica_says(&tap, "PSYNC ? -1");
    primary_says(&tap, textf("%s" SET, answer));
    cr_assert_eq(tap_deliver(&tap, 1000), (int64_t)strlen(answer));
    send_snapshot_apart("+OK\r\n+FULLRESYNC " ID " 300\r\n");
    assert_one_set_after(300, true);
}

Test(tap, a_dual_channel_sync_is_one_full_sync)
{
    replica_says(&tap, "PSYNC ? -1");
    primary_says(&tap, "+DUALCHANNELSYNC\r\n");
    send_snapshot_apart("+OK\r\n$ENDOFF:300 " ID " 0 7\r\n");
    replica_says(&tap, "PSYNC " ID " 301");
    primary_says(&tap, "+CONTINUE " ID "\r\n" SET);
    assert_one_set_after(300, true);
}

Test(tap, another_protocol_records_nothing_and_holds_nothing_back)
{
    replica_says(&tap, "PSYNC 3");
    primary_says(&tap, "+OK\r\n$3\r\nabc\r\n");
    cr_assert_eq(history.links.count, 0);
    cr_assert_eq(tap_deliver(&tap, 14), 14);
}
