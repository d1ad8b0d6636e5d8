/* Probes with keys and values at the edges of what the formats can hold. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* Repeats a block of random bytes. LZF can compress that only if the block fits its window. */
#define LZF_WINDOW 8192
#define MAKE_HUGE                                                                                  \
    "local t,x={},%zu for i=1,%d do x=(x*75+74)%%65537 t[i]=string.char(x%%256) end "              \
    "local v=string.rep(table.concat(t),%d) "

#define SET_HUGE(ttl) "redis.call('set',KEYS[1],v,'px'," #ttl ") "

/* The limits for clients, which are lower elsewhere, do not apply to a stream or a file. */
static void allow_huge_values(struct planner *planner, size_t node)
{
    if (planner_has_setting(planner, "proto-max-bulk-len")) {
        planner_send(planner, node, "CONFIG SET proto-max-bulk-len 8mb");
    }
}

/* Past the sizes at which servers read, write and buffer in one piece. */
static void write_huge_value(struct planner *planner, size_t node, int db)
{
    static const int blocks[] = {17, 40, 130, 130, 130, 130, 270};
    static const char *const writes[] = {
        SET_HUGE(60000),
        SET_HUGE(60000),
        "redis.call('append',KEYS[2],'a') " SET_HUGE(60000) "redis.call('append',KEYS[2],'b')",
    };
    int count = PLANNER_ONE_OF(planner, blocks);
    char *script = text_format("EVAL \"" MAKE_HUGE "%s\" 2 huge beside", planner->plan->steps.count,
                               LZF_WINDOW + (int)random_between(&planner->random, 0, 3), count,
                               PLANNER_ONE_OF(planner, writes));
    allow_huge_values(planner, node);
    planner_send_in(planner, node, db, "SET beside a");
    planner_write_marker(planner, node);
    if (planner_maybe(planner, 0.5)) {
        planner_send_ahead(planner, node, "roamer", "SET huge small");
    }
    planner_send_ahead(planner, node, "roamer", script);
    free(script);
}

void probe_huge_value(struct planner *planner)
{
    size_t node = planner->situation.primary;
    size_t replica = planner_pick_follower(planner, node);
    int db = planner_any_database(planner);
    write_huge_value(planner, node, db);
    if (planner_maybe(planner, 0.4)) {
        planner_send_ahead(planner, node, "roamer", "APPEND beside c");
        planner_send_ahead(planner, node, "roamer", "APPEND huge tail");
    }
    /* Nothing else comes to push the rest of it down the link. */
    if (planner_maybe(planner, 0.5)) {
        planner_send_as(planner, node, "roamer", "WAIT 1 900");
    }
    planner_sleep(planner, 2, 64);
    if (replica != NODE_NONE && planner_maybe(planner, 0.3)) {
        planner_add(planner,
                    (struct step){.kind = STEP_LINK, .link = {node, replica, .reset = true}});
    }
    planner_sleep(planner, 100, 6400);
    planner_converge(planner);
    planner_send_in(planner, replica, db, "GETRANGE huge -16 -1");
    /* It may be due by the time that the file is loaded. */
    if (planner_maybe(planner, 0.25)) {
        planner_send_in(planner, node, db, "PEXPIRE huge 1000");
    }
    if (planner_maybe(planner, planner_has_setting(planner, "appendonly") ? 0.25 : 0.9)) {
        planner_reload_from_fresh_file(planner, node);
    } else {
        planner_restart(planner, node);
    }
    planner_converge(planner);
    const size_t readers[] = {node, replica};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        planner_send_in(planner, readers[i], db, "PTTL huge");
        planner_send_each(
            planner, readers[i], "roamer",
            "STRLEN huge; GETRANGE huge 65530 65545; GETRANGE huge -16 -1; GET beside");
    }
    planner_send_in(planner, node, db, "DEL huge");
}

void probe_huge_sync(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary);
    for (uint32_t rest = followers; rest != 0; rest &= rest - 1) {
        planner_detach(planner, (size_t)__builtin_ctz(rest));
    }
    allow_huge_values(planner, primary);
    planner_send(planner, primary, "CONFIG SET rdbcompression no");
    planner_send(planner, primary, "SETRANGE ballast %" PRId64 " tail",
                 planner_size(planner, 1600000, 3200000));
    for (uint32_t rest = followers; rest != 0; rest &= rest - 1) {
        size_t node = (size_t)__builtin_ctz(rest);
        struct link_change slow = {
            primary, node, .rate = GIVEN(planner_size(planner, AMPLE_RATE, 4 * AMPLE_RATE))};
        planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
        planner_follow(planner, node, primary);
        planner_send_in(planner, primary, 6, "SET unread own PX 200");
        planner_sleep(planner, 400, 3200);
        planner_send_in(planner, primary, 6, "DBSIZE");
    }
    planner_converge(planner);
    planner_add(planner, (struct step){.kind = STEP_HEAL});
    planner_send(planner, primary, "DEL ballast");
    planner_send(planner, primary, "CONFIG SET rdbcompression yes");
}

/* Each is spelled as redis-cli takes it. */
static const char *const odd_texts[] = {
    "\"\"", "\"\\x00\\xff\"", "\"a b\\r\\n*1\\r\\n\"", "007", "-0", "-128", "32768", "-32769",
    "EXEC", "2147483648",     "-9223372036854775808",  "1.0", "+1", "#",    "MULTI",
};

static const struct {
    const char *write; /* takes one text */
    const char *read;
} odd_values[] = {
    {"SET %s %s", "GET %s"},
    {"RPUSH %s one %s", "LRANGE %s 0 -1"},
    {"SADD %s 1 %s", "SMEMBERS %s"},
    {"HSET %s %s 1", "HGETALL %s"},
    {"HSET %s f %s", "HGETALL %s"},
    {"ZADD %s 0.30000000000000004 %s", "ZRANGE %s 0 -1 WITHSCORES"},
    {"XADD %s 18446744073709551615-1 f %s", "XRANGE %s - +"},
};

/* Each overflows some width, in seconds or in milliseconds. */
static const char *const far_deadlines[] = {
    "2147483648000", "4294967296001", "281474976710657", "9007199254740993", "9223372036854775807",
};

static char *text_near_power_of_two(struct planner *planner, int lowest, int highest)
{
    int length = 1 << random_between(&planner->random, lowest, highest);
    return text_format("%0*d", length + (int)random_between(&planner->random, -2, 1), 0);
}

void probe_odd_keys(struct planner *planner)
{
    static const char *const looks[] = {"PTTL %s", "PTTL %s", "TTL %s", "EXPIRETIME %s"};
    size_t node = planner->situation.primary;
    int db = planner_last_database(planner) - 1;
    char *long_key = text_near_power_of_two(planner, 8, 8);
    const char *keys[] = {long_key, PLANNER_ONE_OF(planner, odd_texts),
                          PLANNER_ONE_OF(planner, odd_texts), "odd"};
    const char *reads[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        size_t row = random_below(&planner->random, COUNT_OF(odd_values));
        reads[i] = odd_values[row].read;
        planner_send_about(planner, node, db, "DEL %s", keys[i], "");
        char *text = planner_maybe(planner, 0.3) ? text_near_power_of_two(planner, 6, 12)
                                                 : text_copy(PLANNER_ONE_OF(planner, odd_texts));
        planner_send_about(planner, node, db, odd_values[row].write, keys[i], text);
        free(text);
        if (planner_maybe(planner, 0.4)) {
            planner_send_about(planner, node, db, "PEXPIRE %s %s", keys[i], "9000");
        } else {
            planner_send_about(planner, node, db, "PEXPIREAT %s %s", keys[i],
                               PLANNER_ONE_OF(planner, far_deadlines));
        }
    }
    planner_reload_from_fresh_file(planner, node);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        planner_send_about(planner, node, db, reads[i], keys[i], "");
        planner_send_about(planner, node, db, PLANNER_ONE_OF(planner, looks), keys[i], "");
    }
    free(long_key);
}
