/* Every write command that a real primary has, sent through a link to lapse-server. */
#include <signal.h>
#include <stdio.h>

#include "base/glob.h"
#include "tests/support/generator.h"
#include "tests/support/process.h"

SHELL_SUITE(writes);

enum {
    COMMANDS = 6000,
    COMMANDS_PER_AUDIT = 300,
};

/* The commands that lapse-server lacks, and so the generator too. Each follows `before`.
 * `stop` is what a replica names as it stops, or NULL if it goes on. */
static const struct lacked {
    const char *name;
    const char *before;
    const char *line;
    const char *stop;
} lacked[] = {
    {"increx", NULL, "INCREX k BYINT 2 EX 1000", NULL},
    {"geoadd", NULL, "GEOADD k 1 1 m", NULL},
    {"georadius", "GEOADD k 1 1 m", "GEORADIUS k 1 1 5 km STORE t", "GEORADIUS"},
    {"georadiusbymember", "GEOADD k 1 1 m", "GEORADIUSBYMEMBER k m 5 km STORE t", "GEORADIUS"},
    {"geosearchstore", "GEOADD k 1 1 m", "GEOSEARCHSTORE t k FROMMEMBER m BYRADIUS 5 km",
     "GEOSEARCHSTORE"},
    {"pfadd", NULL, "PFADD k m", "PFADD"},
    {"pfmerge", NULL, "PFMERGE k", "PFMERGE"},
    {"function", NULL, "FUNCTION FLUSH", "FUNCTION"},
    {"arset", NULL, "ARSET k 0 v", "ARSET"},
    {"armset", NULL, "ARMSET k 0 v", "ARMSET"},
    {"arinsert", NULL, "ARINSERT k v", "ARINSERT"},
    {"arring", NULL, "ARRING k 3 v", "ARRING"},
    {"vadd", NULL, "VADD k VALUES 2 1 1 m", "VADD"},
    {"restore-asking", NULL,
     "RESTORE-ASKING k 0 \"\\x00\\x01v\\t\\x00\\x41\\xfa\\x9f\\x7e\\x4d\\xbe\\xe9\\x7f\"",
     "RESTORE-ASKING"},
};

/* These change only what one of the above has made, or need a Cluster or a third server. */
#define NOT_SENT "pfdebug ardel ardelrange arseek vrem vsetattr trimslots cluster migrate"

/* Real servers fail to stream some changes, so a replica of their own kind shows what to expect. */
struct trio {
    const char *program;
    char version; /* the first digit of redis_version */
    struct process primary;
    struct process twin;
    struct process replica;
};

static void await_replicas(struct trio *trio)
{
    /* Nothing else makes a primary ask for an acknowledgement at once. */
    process_ask(&trio->primary, "INCR marker");
    cr_assert_str_eq(process_ask(&trio->primary, "WAIT 2 60000"), "2", "%s: %s", trio->program,
                     shell("tail -3 replica.log").output);
}

static void follow(struct trio *trio)
{
    const char *order = textf("REPLICAOF 127.0.0.1 %d", trio->primary.port);
    process_ask(&trio->twin, order);
    process_ask(&trio->replica, order);
    process_await_info(&trio->replica, "master_link_status", "up");
    await_replicas(trio);
}

static void start_trio(struct trio *trio, const char *program)
{
    const char *flags = "--hz 500 --repl-diskless-sync no --proto-max-bulk-len 1mb";
    *trio = (struct trio){.program = program};
    process_start(&trio->primary, program, "primary", flags);
    process_start(&trio->twin, program, "twin", flags);
    process_start(&trio->replica, "lapse-server", "replica", "");
    trio->version = info_field(process_ask(&trio->primary, "INFO"), "redis_version")[0];
    follow(trio);
}

static void stop_trio(struct trio *trio)
{
    process_stop(&trio->replica, SIGKILL);
    process_stop(&trio->twin, SIGKILL);
    process_stop(&trio->primary, SIGKILL);
    shell_expecting(0, "rm -r primary* twin* replica*");
}

static void assert_same_data(struct trio *trio, const char *commands)
{
    await_replicas(trio);
    struct shell_result diff =
        shell(textf("lapse diff 127.0.0.1:%d 127.0.0.1:%d", trio->twin.port, trio->replica.port));
    if (diff.status != 0) {
        fputs(commands, stderr);
    }
    cr_expect_eq(diff.status, 0, "%s: %s", trio->program, diff.output);
    cr_expect_str_eq(info_field(process_ask(&trio->replica, "INFO"), "unexpected_error_replies"),
                     "0", "%s: %s", trio->program,
                     shell("grep DIVERGED replica.log | tail -3").output);
    process_ask(&trio->replica, "CONFIG RESETSTAT");
}

/* Inside a transaction, no command waits. */
static const char *send_unblocked(struct trio *trio, const char *line)
{
    if (line[0] != 'b' && !slice_starts_with(slice_of(line), "xread")) {
        return process_ask(&trio->primary, line);
    }
    process_ask(&trio->primary, "MULTI");
    process_ask(&trio->primary, line);
    return process_ask(&trio->primary, "EXEC");
}

/* docs/differences.md lists each of these. */
static bool is_known_to_differ(const struct trio *trio, const char *line)
{
    return generator_gets_two_replies(line) || generator_has_wide_index(line) ||
           glob_match_nocase(SLICE("z*lex*"), slice_of(line)) ||
           (trio->version == '6' && glob_match(SLICE("x*claim *"), slice_of(line))) ||
           (trio->version == '8' && strstr(line, "ENTRIESREAD") != NULL);
}

static void send_random_writes(struct trio *trio)
{
    struct random random = random_stream(1, "writes");
    struct buffer log = {0};
    for (size_t sent = 0; sent < COMMANDS; sent += COMMANDS_PER_AUDIT) {
        process_ask(&trio->primary, "FLUSHALL");
        for (const char *const *line = generator_stream_setup; *line != NULL; line++) {
            process_ask(&trio->primary, *line);
        }
        for (size_t count = 0; count < COMMANDS_PER_AUDIT;) {
            const struct command *command = generator_pick(&random);
            const char *line = generator_draw(command, &random, false);
            if ((command->flags & COMMAND_WRITE) && !is_known_to_differ(trio, line)) {
                buffer_printf(&log, "%s -> %s\n", line, send_unblocked(trio, line));
                count++;
            }
        }
        assert_same_data(trio, buffer_text(&log));
        buffer_clear(&log);
    }
    buffer_free(&log);
}

Test(writes, those_that_we_have_leave_the_same_data)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        struct trio trio;
        start_trio(&trio, real_server(i));
        send_random_writes(&trio);
        process_ask(&trio.primary, "FLUSHALL");
        process_ask(&trio.primary, "ZADD z 0 a 0 b 0 c");
        process_ask(&trio.primary, "ZRANGESTORE y z [b + BYLEX");
        process_ask(&trio.primary, "ZREMRANGEBYLEX z (a [b");
        assert_same_data(&trio, "");
        stop_trio(&trio);
    }
}

static void send_lacked(struct trio *trio, const struct lacked *row)
{
    if (row->before != NULL) {
        process_ask(&trio->primary, row->before);
    }
    const char *reply = process_ask(&trio->primary, row->line);
    cr_assert_neq(reply[0], '-', "%s gave %s", row->line, reply);
    if (row->stop == NULL) {
        assert_same_data(trio, row->line);
        return;
    }
    process_await_info(&trio->replica, "master_link_status", "down");
    assert_contains(info_field(process_ask(&trio->replica, "INFO"), "master_link_stop_reason"),
                    row->stop);
    process_ask(&trio->primary, "FLUSHALL");
    process_ask(&trio->replica, "CONFIG RESETSTAT");
    follow(trio);
}

static bool has_write_flag(const struct resp_value *row)
{
    for (size_t i = 0; i < row->items[2].count; i++) {
        if (slice_is(row->items[2].items[i].text, "write")) {
            return true;
        }
    }
    for (size_t i = 0; row->count > 9 && i < row->items[9].count; i++) {
        if (has_write_flag(&row->items[9].items[i])) {
            return true;
        }
    }
    return false;
}

static void send_if_lacked(struct trio *trio, const char *name)
{
    if (strcmp(process_ask(&trio->replica, textf("COMMAND INFO %s", name)), "[nil]") != 0 ||
        slice_is_among(slice_of(name), NOT_SENT)) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(lacked); i++) {
        if (slice_is(slice_of(name), lacked[i].name)) {
            send_lacked(trio, &lacked[i]);
            process_ask(&trio->primary, "FLUSHALL");
            return;
        }
    }
    cr_expect_fail("%s has %s, which no row sends", trio->program, name);
}

Test(writes, the_others_are_applied_or_stop_the_replica_by_name)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        struct trio trio;
        struct resp_value table;
        ARRAY(const char *) names = {0};
        start_trio(&trio, real_server(i));
        process_tell(&trio.primary, "COMMAND");
        cr_assert(process_hear(&trio.primary, &table));
        for (const struct resp_value *row = table.items; row < table.items + table.count; row++) {
            if (has_write_flag(row)) {
                ARRAY_PUSH(&names, textf("%.*s", SLICE_ARGS(row->items[0].text)));
            }
        }
        resp_value_free(&table);
        cr_assert_gt(names.count, 90);
        ARRAY_EACH(name, &names) {
            send_if_lacked(&trio, *name);
        }
        ARRAY_FREE(&names);
        stop_trio(&trio);
    }
}
