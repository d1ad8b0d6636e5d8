/* Probes with keys and values at the edges of what the formats can hold. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* The block is longer than LZF's window, so that the value cannot be compressed. */
#define MAKE_HUGE                                                                                  \
    "local t,x={},%zu for i=1,8300 do x=(x*75+74)%%65537 t[i]=string.char(x%%256) end "            \
    "local v=string.rep(table.concat(t),%d) "

/* Past the sizes at which servers read, write and buffer in one piece. */
void probe_huge_value(struct planner *planner)
{
    static const int blocks[] = {17, 40, 130, 130, 130, 270};
    static const char *const writes[] = {
        "redis.call('set',KEYS[1],v,'px',60000)",
        "redis.call('set',KEYS[1],v,'px',60000)",
        "redis.call('append',KEYS[2],'a') redis.call('set',KEYS[1],v,'px',60000) "
        "redis.call('append',KEYS[2],'b')",
    };
    size_t node = planner->situation.primary;
    size_t replica = planner_pick_follower(planner, node);
    int count = PLANNER_ONE_OF(planner, blocks);
    char *script = text_format("EVAL \"" MAKE_HUGE "%s\" 2 huge beside", planner->plan->steps.count,
                               count, PLANNER_ONE_OF(planner, writes));
    /* The limits for clients, which are lower elsewhere, do not apply to a stream or a file. */
    if (planner_has_setting(planner, "proto-max-bulk-len")) {
        planner_send(planner, node, "CONFIG SET proto-max-bulk-len 8mb");
    }
    planner_send_ahead(planner, node, "loader", "SET huge small");
    planner_send_ahead(planner, node, "loader", script);
    free(script);
    if (planner_maybe(planner, 0.6)) {
        planner_send_ahead(planner, node, "loader", "APPEND beside c");
        planner_send_ahead(planner, node, "loader", "APPEND huge tail");
    }
    planner_sleep(planner, 2, 64);
    if (replica != NODE_NONE && planner_maybe(planner, 0.4)) {
        planner_add(planner,
                    (struct step){.kind = STEP_LINK, .link = {node, replica, .reset = true}});
    }
    planner_sleep(planner, 100, 6400);
    if (planner_maybe(planner, planner_has_setting(planner, "appendonly") ? 0.35 : 0.8)) {
        planner_reload_from_fresh_file(planner, node);
    } else {
        planner_restart(planner, node);
    }
    planner_converge(planner);
    const size_t readers[] = {node, replica};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        planner_send_each(
            planner, readers[i], "reader",
            "PTTL huge; STRLEN huge; GETRANGE huge 65530 65545; GETRANGE huge -16 -1; GET beside");
    }
    planner_send(planner, node, "DEL huge");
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
        planner_send_about(planner, node, db, "PTTL %s", keys[i], "");
    }
    free(long_key);
}
