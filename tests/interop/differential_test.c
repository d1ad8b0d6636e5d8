/* Sends the same random commands to lapse-server and to a real Redis, and compares all they say. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "base/glob.h"
#include "base/number.h"
#include "tests/support/generator.h"
#include "tests/support/process.h"

SHELL_SUITE(differential);

enum {
    COMMANDS = 12000,
    COMMANDS_PER_AUDIT = 40,
    SHOWN_LINES = 200,
};

#define UNORDERED "smembers sunion sinter sdiff keys hkeys hvals hgetall"
#define BY_CHANCE                                                                                  \
    "spop srandmember hrandfield zrandmember randomkey scan sscan hscan zscan dump "               \
    "memory|usage object|idletime object|refcount object|encoding"
#define TIMED "ttl pttl expiretime pexpiretime httl hpttl hexpiretime hpexpiretime"

/* Patterns of the command, of our reply and of Redis's. docs/differences.md gives the reasons. */
static const struct {
    const char *command;
    const char *ours;
    const char *theirs;
    bool is_only_in_older;
} differences[] = {
    {"*scan *", "-ERR invalid cursor", "*", false},
    {"hsetex * [NX]X*", "*", "-ERR unknown argument: ?X", false},
    {"set * IF*", "-ERR syntax error", "*", false},
    {"sort* [tz]? *BY *", "\\[*", "\\[*", false},
    {"bitfield *SAT*SET * -9223372036854775808*", "*", "*", false},
    {"l[si][en][td]* 4294967296*", "*", "*", false},
    {"x* MINID ~ *", "[^-]*", "[^-]*", false},
    {"z*lex*", "[^-]*", "[^-]*", false},

    {"set * IF*", "*", "-ERR syntax error", true},
    {"hscan * NOVALUES*", "*", "-ERR syntax error", true},
    {"z*rank *", "*", "-ERR wrong number of arguments*", true},
    {"bitcount *", "-ERR *", "0", true},
    {"sort*", "-ERR One or more scores*", "*", true},
    {"bitpos *", "-ERR *", "*", true},
    {"bitop *", "*", "-ERR syntax error", true},
    {"z* AGGREGATE COUNT*", "*", "-ERR syntax error", true},
    {"b*", "*timeout is out of range*", "*timeout is negative*", true},
    {"lrem * -9223372036854775808 *", "-ERR value is out of range*", "*", true},
    {"z*", "*92233720368547760*", "*9.2233720368547758e+18*", true},
    {"x* *REF*", "*", "*", true},
    {"x* ACKED*", "*", "*", true},
    {"xadd * IDMP*", "*", "*", true},
    {"xinfo *", "[^-]*", "[^-]*", true},
    {"xread* +*", "*", "*-ERR Invalid stream ID*", true},
    {"xread*", "*-ERR Unbalanced*", "*-ERR Unbalanced*", true},
    {"xgroup createconsumer *", "0", "1", true}, /* after a claim of nothing */
    {"xsetid *", "-ERR The ID specified*", "-ERR The ID specified*", true},
    {"dbsize*", "*", "*", true},
};

struct duel {
    struct process ours;
    struct process theirs;
    bool is_older;
    size_t mismatches;
    struct buffer log; /* since they last started afresh */
};

static time_t started;

static int compare_texts(const void *a, const void *b)
{
    return slice_compare(((const struct resp_value *)a)->text,
                         ((const struct resp_value *)b)->text);
}

/* Times, and the shape of the storage. */
static void normalize_stream(struct resp_value *reply, struct slice name)
{
    for (size_t i = 0; i < reply->count; i++) {
        struct resp_value *item = &reply->items[i];
        bool is_idle_time = slice_is(name, "xpending") && i == 2;
        if (item->type == RESP_INTEGER && item->integer >= 0 &&
            (is_idle_time || item->integer / 1000 > started - 1000000 ||
             (i > 0 &&
              slice_is_among(item[-1].text, "idle inactive radix-tree-keys radix-tree-nodes "
                                            "pids-tracked iids-tracked")))) {
            item->text = SLICE("some");
        }
    }
}

/* Takes out what may rightly differ. */
static void normalize(struct resp_value *reply, struct slice name)
{
    size_t group = slice_is(name, "hgetall") ? 2 : 1;
    if (slice_is_among(name, UNORDERED) && reply->count > 0) {
        qsort(reply->items, reply->count / group, group * sizeof *reply->items, compare_texts);
    } else if (slice_is_among(name, TIMED) && reply->type == RESP_INTEGER && reply->integer > 0) {
        int64_t unit = strchr(name.data, 'p') == name.data + (name.data[0] == 'h') ? 1000 : 1;
        /* Generated TTLs are whole thousands of seconds. */
        int64_t base =
            strstr(name.data, "time") != NULL && reply->integer / unit < 4000000000 ? started : 0;
        reply->text =
            slice_of(textf("about %ld", (long)((reply->integer / unit - base + 500) / 1000)));
    } else if (slice_is_among(name, BY_CHANCE) && reply->type != RESP_ERROR &&
               reply->type != RESP_NULL) {
        reply->text = SLICE("some");
    } else if (name.data[0] == 'x') {
        normalize_stream(reply, name);
    }
    for (size_t i = 0; i < reply->count && !slice_is_among(name, UNORDERED); i++) {
        normalize(&reply->items[i], name);
    }
}

/* Inside a transaction, no command waits. */
static const char *put_to(struct process *process, const char *name, const char *line)
{
    struct resp_value replies[3];
    struct buffer text = {0};
    bool is_wrapped =
        (name[0] == 'b' && name[1] != 'i') || slice_starts_with(slice_of(name), "xread");
    const char *lines[] = {"MULTI", line, "EXEC"};
    for (size_t i = !is_wrapped; i < 2U + is_wrapped; i++) {
        process_tell(process, lines[i]);
        cr_assert(process_hear(process, &replies[i]), "%s ended the connection", line);
        normalize(&replies[i], slice_of(name));
        render_reply(&text, &replies[i]);
        if (strstr(name, "scan") != NULL && replies[i].type != RESP_ERROR) {
            buffer_truncate(&text, 1); /* a page may have any length */
        }
        resp_value_free(&replies[i]);
    }
    const char *kept = textf("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static bool is_listed(const struct duel *duel, const char *line, const char *ours,
                      const char *theirs)
{
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if ((duel->is_older || !differences[i].is_only_in_older) &&
            glob_match_nocase(slice_of(differences[i].command), slice_of(line)) &&
            glob_match(slice_of(differences[i].ours), slice_of(ours)) &&
            glob_match(slice_of(differences[i].theirs), slice_of(theirs))) {
            return true;
        }
    }
    return false;
}

static void start_afresh(struct duel *duel)
{
    buffer_clear(&duel->log);
    process_ask(&duel->ours, "FLUSHALL");
    process_ask(&duel->theirs, "FLUSHALL");
    for (const char *const *setup = generator_stream_setup; *setup != NULL; setup++) {
        process_ask(&duel->ours, *setup);
        process_ask(&duel->theirs, *setup);
    }
}

/* As opposed to a negative number. */
static bool is_error(const char *reply)
{
    return glob_match(SLICE("-[A-Z]*"), slice_of(reply));
}

static void compare(struct duel *duel, const char *name, const char *line)
{
    const char *ours = put_to(&duel->ours, name, line);
    const char *theirs = put_to(&duel->theirs, name, line);
    bool is_same = strcmp(ours, theirs) == 0;
    buffer_printf(&duel->log, "%s -> %.300s\n", line, ours);
    if (!is_same && !is_listed(duel, line, ours, theirs)) {
        fprintf(stderr, "%.*s",
                SLICE_ARGS(slice_last_lines(buffer_slice(&duel->log), SHOWN_LINES)));
        cr_expect_fail("%s | ours: %.300s | theirs: %.300s", line, ours, theirs);
        cr_assert_lt(++duel->mismatches, 300);
    }
    if ((!is_same && (!is_error(ours) || !is_error(theirs))) || strcmp(name, "spop") == 0) {
        start_afresh(duel);
    }
}

static void compare_data(struct duel *duel)
{
    static const char *const readings[][2] = {
        {"get", ""},
        {"lrange", "0 -1"},
        {"hgetall", ""},
        {"smembers", ""},
        {"zrange", "0 -1 WITHSCORES"},
        {"ttl", ""},
        {"xrange", "- +"},
        {"xpending", "g - + 99"},
    };
    compare(duel, "dbsize", "DBSIZE");
    for (struct slice keys = SLICE(GENERATOR_KEYS); keys.length > 0;) {
        struct slice key = slice_take_until(&keys, ' ');
        for (size_t i = 0; i < COUNT_OF(readings); i++) {
            compare(duel, readings[i][0],
                    textf("%s %.*s %s", readings[i][0], SLICE_ARGS(key), readings[i][1]));
        }
    }
}

static void run_duel(const char *server, int protocol)
{
    static const char small[] =
        "--hash-max-ziplist-entries 4 --zset-max-ziplist-entries 4 --set-max-intset-entries 3 "
        "--list-max-ziplist-size 3 --stream-node-max-entries 3 --proto-max-bulk-len 1mb";
    struct duel duel = {0};
    started = time(NULL);
    process_start(&duel.ours, "lapse-server", "ours", small);
    process_start(&duel.theirs, server, "theirs", small);
    const char *version = process_ask(&duel.theirs, "INFO server");
    duel.is_older = strstr(version, "redis_version:7.0") != NULL;
    bool is_oracle = duel.is_older || (strstr(version, "redis_version:8") != NULL &&
                                       strstr(version, "valkey_version") == NULL);
    process_ask(&duel.ours, textf("HELLO %d", protocol));
    process_ask(&duel.theirs, textf("HELLO %d", protocol));
    struct random random = random_stream(protocol, "differential");
    for (size_t i = 1; is_oracle && i <= COMMANDS; i++) {
        const struct command *command = generator_pick(&random);
        const char *line = generator_draw(command, &random, false);
        if (strcmp(process_ask(&duel.theirs, textf("COMMAND INFO %s", command->name)), "[nil]") !=
            0) {
            compare(&duel, command->name, line);
        }
        if (i % COMMANDS_PER_AUDIT == 0) {
            compare_data(&duel);
        }
    }
    buffer_free(&duel.log);
    process_stop(&duel.ours, SIGTERM);
    process_stop(&duel.theirs, SIGKILL);
}

Test(differential, in_resp2)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        run_duel(real_server(i), 2);
    }
}

Test(differential, in_resp3)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        run_duel(real_server(i), 3);
    }
}
