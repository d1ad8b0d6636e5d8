/*
 * Replays random runs of one client on real servers through the model, which must allow them all.
 * LAPSE_MODEL_SEED and LAPSE_MODEL_REQUESTS give other and longer runs.
 */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "tests/support/generator.h"
#include "tests/support/model_rig.h"
#include "tests/support/process.h"

SHELL_SUITE(model);

enum {
    USUAL_REQUESTS = 6000,
    SHOWN_LINES = 200,
    MOST_SHOWN_FAILURES = 10,
    MOST_CALLS = 4,
    MOST_KEYSPACES = 32,
    CLOCK_SLACK_MS = 2, /* a server reads its clock about once a millisecond */
};

struct replay {
    const char *server;
    bool is_ours;
    bool is_redis_6;
    bool is_redis_8;
    struct process process;
    struct model_rig *rig;
    struct random random;
    struct buffer log; /* since the databases were last emptied */
    size_t verdicts[RIG_CHECKED + 1];
    size_t lies;
    size_t lies_caught;
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static const char *pick(struct replay *replay, const char *choices)
{
    struct slice rest = slice_of(choices);
    struct slice chosen = {0};
    for (uint64_t seen = 1; rest.length > 0; seen++) {
        struct slice choice = slice_take_until(&rest, ' ');
        chosen = random_below(&replay->random, seen) == 0 ? choice : chosen;
    }
    return textf("%.*s", SLICE_ARGS(chosen));
}

/* Some deadlines are so near that later commands meet them. */
static const char *draw(struct replay *replay)
{
    int soon_ms = (int)random_between(&replay->random, 1, 12);
    switch (random_below(&replay->random, 60)) {
    case 0:
    case 1:
        return textf("PEXPIRE %s %d", pick(replay, GENERATOR_KEYS), soon_ms);
    case 2:
    case 3:
        return textf("HPEXPIRE %s %d FIELDS 3 %s %s %s", pick(replay, "h1 h2"), soon_ms,
                     pick(replay, "a b c"), pick(replay, "d 1 2"), pick(replay, "3 10 -5"));
    case 4:
        return textf("XADD x2 MAXLEN ~ %s * f v", pick(replay, "2 5 100"));
    default:
        break;
    }
    const char *line = generator_draw(generator_pick(&replay->random), &replay->random, false);
    return generator_gets_two_replies(line) ? draw(replay) : line;
}

static const char *draw_within_one_key_set(struct replay *replay)
{
    for (;;) {
        const char *line = draw(replay);
        if (!(model_rig_call(replay->rig, line, NULL).command->flags & MODEL_DATABASE)) {
            return line;
        }
    }
}

/* A script that returns what the commands give. */
static const char *draw_script(struct replay *replay)
{
    struct buffer calls = {0};
    struct buffer args = {0};
    size_t count = 0;
    for (int64_t left = random_between(&replay->random, 1, 3); left > 0; left--) {
        const char *line = draw_within_one_key_set(replay);
        size_t words = model_rig_call(replay->rig, line, NULL).count;
        buffer_printf(&calls, "redis.call(unpack(ARGV, %zu, %zu)), ", count + 1, count + words);
        buffer_printf(&args, " %s", line);
        count += words;
    }
    const char *line = textf("EVAL 'return {%s}' 0%s", buffer_text(&calls), buffer_text(&args));
    buffer_free(&calls);
    buffer_free(&args);
    return line;
}

static void start_afresh(struct replay *replay)
{
    process_ask(&replay->process, "FLUSHALL");
    model_rig_empty(replay->rig);
    buffer_clear(&replay->log);
}

static bool has_logged(const struct replay *replay, const char *text)
{
    return memmem(replay->log.data, replay->log.length, text, strlen(text)) != NULL;
}

/* What the model rightly calls impossible. */
static bool is_servers_fault(const struct replay *replay, const char *line)
{
    /* Redis 8 counts and revives fields that are due, until it has reaped them. */
    bool meets_due_fields = false;
    for (struct slice rest = slice_of(line); rest.length > 0;) {
        meets_due_fields |=
            slice_is_among(slice_take_until(&rest, ' '),
                           "hset hdel hexpire hpexpire hexpireat hpexpireat hpersist");
    }
    if (replay->is_redis_8 && meets_due_fields && has_logged(replay, "HPEXPIRE")) {
        return true;
    }
    /* Redis 8 and Valkey cut the index of a list to 32 bits. */
    return !replay->is_ours && generator_has_wide_index(line);
}

/* Faults of a server that only a later command would show. */
static bool has_hidden_damage(const struct replay *replay)
{
    /* Redis 6.2 leaves an empty hash behind when HINCRBYFLOAT gives this error. Redis 8 gives a new
     * field the TTL of one that is due. */
    return (replay->is_redis_6 && has_logged(replay, "would produce NaN")) ||
           (replay->is_redis_8 && has_logged(replay, "KEEPTTL FIELDS") &&
            has_logged(replay, "HPEXPIRE"));
}

/* Makes the last scalar in the reply wrong. False if there is none. */
static bool falsify(struct resp_value *reply)
{
    if (resp_is_aggregate(reply->type)) {
        return reply->count > 0 && falsify(&reply->items[reply->count - 1]);
    }
    bool is_number = reply->type == RESP_INTEGER;
    *reply = (struct resp_value){is_number ? RESP_INTEGER : RESP_BULK, SLICE("lie"),
                                 .integer = reply->integer ^ 1};
    return true;
}

/* A model that allowed everything would pass the replay, so it is also told lies. */
static void tell_lie(struct replay *replay, const char *line, struct resp_value *reply)
{
    if (reply->type != RESP_ERROR && falsify(reply)) {
        struct model_call lie = model_rig_call(replay->rig, line, reply);
        replay->rig->only_asks = true;
        replay->lies++;
        replay->lies_caught += model_rig_run(replay->rig, &lie, 1) == RIG_IMPOSSIBLE;
        replay->rig->only_asks = false;
    }
}

/* Sends the lines, in a transaction if there are several. Returns how many of them ran. */
static size_t exchange(struct replay *replay, const char **lines, size_t count,
                       struct model_call *calls)
{
    struct resp_value reply;
    replay->rig->request.wall.low = now_ms() - CLOCK_SLACK_MS;
    for (size_t i = 0; count > 1 && i <= count; i++) {
        process_ask(&replay->process, i == 0 ? "MULTI" : lines[i - 1]);
    }
    process_tell(&replay->process, count > 1 ? "EXEC" : lines[0]);
    cr_assert(process_hear(&replay->process, &reply), "%s ended the connection", lines[0]);
    replay->rig->request.wall.high = now_ms() + CLOCK_SLACK_MS;
    size_t ran = count > 1 ? reply.count : 1;
    for (size_t i = 0; i < ran; i++) {
        calls[i] = model_rig_call(replay->rig, lines[i], count > 1 ? &reply.items[i] : &reply);
        buffer_printf(&replay->log, "%s%s -> ", i > 0 ? "  + " : "", lines[i]);
        render_reply(&replay->log, calls[i].reply);
        buffer_append_byte(&replay->log, '\n');
    }
    if (count == 1 && !(calls[0].command->flags & MODEL_DATABASE)) {
        tell_lie(replay, lines[0], &reply);
    }
    resp_value_free(&reply);
    return ran;
}

static void replay_request(struct replay *replay, const char **lines, size_t count)
{
    struct model_call calls[MOST_CALLS];
    count = exchange(replay, lines, count, calls);
    if (count == 0) {
        return;
    }
    if (has_hidden_damage(replay)) {
        start_afresh(replay);
        return;
    }
    /* As if the connection had broken. */
    bool loses_replies =
        random_chance(&replay->random, 0.03) && calls[count - 1].reply->type != RESP_ERROR;
    for (size_t i = 0; loses_replies && i < count; i++) {
        calls[i].reply = calls[i].reply->type == RESP_ERROR ? calls[i].reply : NULL;
    }
    buffer_append_text(&replay->log, loses_replies ? "  (lost)\n" : "");
    enum rig_verdict verdict = model_rig_run(replay->rig, calls, count);
    for (size_t i = 0; verdict == RIG_IMPOSSIBLE && i < count; i++) {
        if (is_servers_fault(replay, lines[i])) {
            start_afresh(replay);
            return;
        }
    }
    replay->verdicts[verdict]++;
    if (verdict == RIG_IMPOSSIBLE) {
        /* Too long for a message of Criterion's. */
        fprintf(stderr, "%.*s",
                SLICE_ARGS(slice_last_lines(buffer_slice(&replay->log), SHOWN_LINES)));
        cr_expect_fail("%s: the model expects %s", replay->server, model_rig_expected(replay->rig));
    }
    cr_assert_lt(replay->verdicts[RIG_IMPOSSIBLE], MOST_SHOWN_FAILURES);
    if (verdict < RIG_GUESSED || replay->rig->keyspaces.count > MOST_KEYSPACES) {
        start_afresh(replay);
    }
}

static void replay_one(struct replay *replay)
{
    const char *lines[MOST_CALLS] = {draw(replay)};
    size_t count = 1;
    uint64_t kind = random_below(&replay->random, 100);
    if (kind == 0) {
        for (const char *const *line = generator_stream_setup; *line != NULL; line++) {
            replay_request(replay, (const char *[]){*line}, 1);
        }
        return;
    }
    if (kind < 8) {
        lines[0] = draw_script(replay);
    } else if (kind < 16 ||
               (model_rig_call(replay->rig, lines[0], NULL).command->flags & MODEL_BLOCKS)) {
        /* Inside a transaction, no command waits. */
        count = (size_t)random_between(&replay->random, 2, MOST_CALLS);
        for (size_t i = kind < 16 ? 0 : 1; i < count; i++) {
            lines[i] = draw_within_one_key_set(replay);
        }
    }
    replay_request(replay, lines, count);
}

static size_t setting(const char *name, size_t usual)
{
    const char *text = getenv(name);
    return text != NULL ? strtoul(text, NULL, 10) : usual;
}

static void replay_on(const char *server, int protocol)
{
    struct replay replay = {
        .server = server,
        .rig = model_rig_new(),
        .random = random_stream(setting("LAPSE_MODEL_SEED", 0) + protocol, "model"),
    };
    process_start(&replay.process, server, "server",
                  "--hash-max-ziplist-entries 4 --zset-max-ziplist-entries 4 "
                  "--stream-node-max-entries 2 --proto-max-bulk-len 1mb");
    replay.is_ours = strcmp(server, "lapse-server") == 0;
    const char *version = info_field(process_ask(&replay.process, "INFO server"), "redis_version");
    replay.is_redis_6 = version[0] == '6';
    replay.is_redis_8 = version[0] == '8' && !replay.is_ours;
    process_ask(&replay.process, textf("HELLO %d", protocol));
    replay.rig->request.is_strict = replay.is_ours;
    size_t requests = setting("LAPSE_MODEL_REQUESTS", USUAL_REQUESTS);
    for (size_t i = 0; i < requests; i++) {
        replay_one(&replay);
    }
    const char *summary =
        textf("%s: %zu checked, %zu guessed, %zu not understood; %zu of %zu lies caught", server,
              replay.verdicts[RIG_CHECKED], replay.verdicts[RIG_GUESSED],
              replay.verdicts[RIG_NOT_UNDERSTOOD], replay.lies_caught, replay.lies);
    cr_log_info("%s", summary);
    cr_expect(replay.verdicts[RIG_CHECKED] > requests * 3 / 4 &&
                  replay.lies_caught > replay.lies * 3 / 4,
              "%s", summary);
    process_stop(&replay.process, SIGKILL);
    model_rig_free(replay.rig);
    buffer_free(&replay.log);
}

Test(model, allows_what_real_servers_reply_in_resp2)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        replay_on(real_server(i), 2);
    }
}

Test(model, allows_what_real_servers_reply_in_resp3)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        replay_on(real_server(i), 3);
    }
}

Test(model, allows_what_lapse_server_replies)
{
    replay_on("lapse-server", 2);
}
