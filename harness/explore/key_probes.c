/* Probes with keys and values that no workload makes. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

enum {
    MOST_ELEMENTS = 160 /* past the batches in which servers pack, rewrite and reap them */
};

/* Of any width and either sign, as each has an encoding of its own. */
static int64_t draw_integer(struct planner *planner)
{
    int64_t power = INT64_C(1) << random_below(&planner->random, 40);
    int64_t number = power + random_between(&planner->random, -1, 1);
    return planner_maybe(planner, 0.5) ? number : -number;
}

enum element_parts {
    NAME_FIRST = 1 << 0,
    INTEGER = 1 << 1,
    NAME_LAST = 1 << 2,
};

static void send_elements(struct planner *planner, int db, const char *head, unsigned parts,
                          int64_t count)
{
    struct buffer command = {0};
    buffer_append_text(&command, head);
    for (int64_t i = 0; i < count; i++) {
        if (parts & NAME_FIRST) {
            buffer_printf(&command, " e%" PRId64, i);
        }
        if (parts & INTEGER) {
            buffer_printf(&command, " %" PRId64, draw_integer(planner));
        }
        if (parts & NAME_LAST) {
            buffer_printf(&command, " e%" PRId64, i);
        }
    }
    planner_send_in(planner, planner->situation.primary, db, buffer_text(&command));
    buffer_free(&command);
}

static void expire_fields(struct planner *planner, int db, const char *key, int64_t most)
{
    int64_t count = planner_maybe(planner, 0.3) ? most : random_between(&planner->random, 1, most);
    char *head = text_format("HPEXPIRE %s %" PRId64 " FIELDS %" PRId64, key,
                             planner_size(planner, 200, 25600), count);
    send_elements(planner, db, head, NAME_FIRST, count);
    free(head);
}

#define POP_ALL_BUT_TWO                                                                            \
    "EVAL \"return redis.call('spop',KEYS[1],redis.call('scard',KEYS[1])-2)\" 1 large"

static const struct large_value {
    const char *start;
    const char *write;
    unsigned parts;
    const char *read;
    /* A large form may need a way of its own for each. The second leaves little of it. */
    const char *edits[2];
} large_values[] = {
    {"RPUSH large one",
     "RPUSH large",
     NAME_FIRST | INTEGER,
     "LRANGE large 0 -1",
     {"LPOP large 45", "LTRIM large 3 9"}},
    {"SADD large 0", "SADD large", INTEGER, "SMEMBERS large", {"SPOP large 20", POP_ALL_BUT_TWO}},
    {"SADD large 0",
     "SADD large",
     NAME_FIRST,
     "SMEMBERS large",
     {"SPOP large 45", POP_ALL_BUT_TWO}},
    /* A server may stream so many removals in several commands. */
    {"SADD large 0",
     "EVAL \"for i=1,1100 do redis.call('sadd',KEYS[1],i) end\" 1 large",
     0,
     "SMEMBERS large",
     {"SPOP large 1090", "SPOP large 1090"}},
    {"ZADD large 0 one",
     "ZADD large",
     INTEGER | NAME_LAST,
     "ZRANGE large 0 -1 WITHSCORES",
     {"ZPOPMIN large 45", "ZREMRANGEBYRANK large 2 -3"}},
    {"HSET large one 1",
     "HSET large",
     NAME_FIRST | INTEGER,
     "HGETALL large",
     {"HPEXPIRE large 5000000000 FIELDS 2 e0 e52", "HPERSIST large FIELDS 2 e0 e52"}},
    {"SET large head",
     "SETRANGE large 16380 tail",
     0,
     "GET large",
     {"APPEND large more", "SET large short KEEPTTL"}},
    /* The distances between its IDs come in every width. */
    {"XADD large 0-1 f 0",
     "EVAL \"for i=1,130 do redis.call('xadd',KEYS[1],i^3*4000 ..'-1','f'..i%2,i) end\" 1 large",
     0,
     "XRANGE large - +",
     {"XTRIM large MAXLEN ~ 7", "XTRIM large MAXLEN 7"}},
};

void probe_large_value(struct planner *planner)
{
    const struct large_value *value =
        &large_values[random_below(&planner->random, COUNT_OF(large_values))];
    size_t node = planner->situation.primary;
    int db = planner_any_database(planner);
    int64_t count = planner_size(planner, MOST_ELEMENTS / 3, MOST_ELEMENTS);
    planner_send_in(planner, node, db, "DEL large");
    /* The deadline must outlast the change to a larger form. */
    if (planner_maybe(planner, 0.5)) {
        planner_send_in(planner, node, db, value->start);
        planner_send_in(planner, node, db, "PEXPIRE large 600000");
    }
    send_elements(planner, db, value->write, value->parts, count);
    bool is_hash = slice_starts_with(slice_of(value->write), "HSET");
    if (is_hash) {
        expire_fields(planner, db, "large", count);
    }
    if (planner_maybe(planner, 0.5)) {
        planner_send_in(planner, node, db, "PEXPIRE large 5000000000"); /* too long for 32 bits */
    }
    if (planner_maybe(planner, 0.7)) {
        planner_send_in(planner, node, db, PLANNER_ONE_OF(planner, value->edits));
        planner_send_in(planner, node, db, "PTTL large");
    }
    planner_reload_from_fresh_file(planner, node);
    planner_send_in(planner, node, db, value->read);
    planner_send_in(planner, node, db, "PTTL large");
    if (is_hash) {
        planner_send_in(planner, node, db, "HPTTL large FIELDS 3 e0 e1 e52");
    }
    planner_sleep(planner, 1000, 4000);
    planner_send_in(planner, planner_pick(planner, planner_replicas(planner)), db, value->read);
}

/* The faults that follow may change the primary before they are due. */
void probe_reaping(struct planner *planner)
{
    int db = planner_any_database(planner);
    if (planner_maybe(planner, 0.5)) {
        int64_t count = planner_size(planner, 2, MOST_ELEMENTS);
        send_elements(planner, db, "HSET idle-hash", NAME_FIRST | INTEGER, count);
        expire_fields(planner, db, "idle-hash", count);
    } else {
        char *command = text_format("SET idle m%zu PX %" PRId64, planner->plan->steps.count,
                                    planner_size(planner, 200, 25600));
        planner_send_in(planner, planner->situation.primary, db, command);
        free(command);
    }
}

/* Enough to split and merge the nodes of an index, and to outlast a batch or a sample. */
void probe_crowd(struct planner *planner)
{
    static const enum workload_kind kinds[] = {WORKLOAD_SESSION, WORKLOAD_CACHE, WORKLOAD_FIELDS};
    struct workload_plan load = {.kind = PLANNER_ONE_OF(planner, kinds),
                                 .clients = 8,
                                 .keys = 400,
                                 .rate = 5000,
                                 .duration_us = 100 * MILLISECOND};
    load.ttl_us = planner_size(planner, 50, 6400) * MILLISECOND;
    planner_add(planner, (struct step){.kind = STEP_WORKLOAD, .workload = load});
}

/* More than an engine can reap in one turn, with no client to prompt it. */
void probe_mass_expiry(struct planner *planner)
{
    size_t node = planner->situation.primary;
    struct fill_plan fill = {
        .at = node, .prefix = "mass:", .keys = 8000, .size = 1, .ttl_us = SECOND};
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    planner_send(planner, node, "CLIENT KILL TYPE replica");
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_add(planner, (struct step){.kind = STEP_FILL, .fill = fill, .may_fail = true});
    planner_sleep(planner, 1100, 2200);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    planner_sleep(planner, 1500, 3000);
    planner_send(planner, node, "DBSIZE");
}

void probe_reaping_when_full(struct planner *planner)
{
    size_t node = planner->situation.primary;
    if (planner_has_setting(planner, "maxmemory")) {
        return;
    }
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    planner_send_in(planner, node, 6, "SET unread own PX 900");
    planner_send(planner, node, "CONFIG SET maxmemory 1");
    planner_sleep(planner, 6000, 12000);
    planner_send_in(planner, node, 6, "DBSIZE");
    planner_send(planner, node, "CONFIG SET maxmemory 0");
}

void probe_many_due_fields(struct planner *planner)
{
    static const char *const looks[] = {"HDEL crowd", "HMGET crowd"};
    size_t node = planner->situation.primary;
    int64_t count = random_between(&planner->random, MOST_ELEMENTS / 3, MOST_ELEMENTS);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    send_elements(planner, 8, "HSET crowd lasting 1", NAME_FIRST | INTEGER, count);
    char *head = text_format("HPEXPIRE crowd 5 FIELDS %" PRId64, count);
    send_elements(planner, 8, head, NAME_FIRST, count);
    free(head);
    planner_sleep(planner, 10, 40);
    send_elements(planner, 8, PLANNER_ONE_OF(planner, looks), NAME_FIRST, count);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
}

void probe_eviction(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    for (int64_t count = random_between(&planner->random, 1, 6); count > 0; count--) {
        char *command = text_format("EVAL \"redis.call('setrange',KEYS[1],8000,'tail') "
                                    "redis.call('pexpire',KEYS[1],9000)\" 1 ballast:%" PRId64,
                                    count);
        planner_send_in(planner, primary, planner_any_database(planner), command);
        free(command);
    }
    if (planner_maybe(planner, 0.3)) {
        planner_send_each(planner, primary, "operator",
                          "SET spare kept; CONFIG SET maxmemory 1; PEXPIRE spare 9000; DEL spare");
        planner_send(planner, primary, "CONFIG SET maxmemory %s",
                     plan_setting(planner->plan, "maxmemory"));
    }
    /* Neither a replica nor a primary that is paused may evict, however low the limit. */
    size_t node = planner_pick_victim(planner);
    if (node == primary) {
        /* Only just long enough, as each write that it holds back multiplies the orders to try. */
        planner_send(planner, node, "CLIENT PAUSE 1100 WRITE");
        planner_sleep(planner, 550, 600);
    }
    planner_send(planner, node, "CONFIG SET maxmemory 1");
    planner_sleep(planner, 100, 400);
    planner_send(planner, node, "CONFIG SET maxmemory %s",
                 plan_setting(planner->plan, "maxmemory"));
}

/* Each leaves a mark on the group that only its reports, and a dump, can show. */
static const char *const group_moves[] = {
    "XREADGROUP GROUP crew ann COUNT 2 STREAMS jobs >",
    "XREADGROUP GROUP crew bob COUNT 1 NOACK STREAMS jobs >",
    "XREADGROUP GROUP crew ann STREAMS jobs 0",
    "XREADGROUP GROUP crew cy STREAMS jobs 0",
    "XCLAIM jobs crew bob 0 1-1",
    "XCLAIM jobs crew bob 0 2-1 JUSTID",
    "XAUTOCLAIM jobs crew bob 0 0 COUNT 2",
    "XACK jobs crew 1-1",
    "XDEL jobs 2-1",
    "XDEL jobs 5-1",
    "XTRIM jobs MAXLEN 2",
    "XGROUP SETID jobs crew 1-1",
    "XGROUP CREATECONSUMER jobs crew dee",
    "XGROUP DELCONSUMER jobs crew ann",
    "XGROUP CREATECONSUMER jobs crew dee; XGROUP DELCONSUMER jobs crew dee",
    "XGROUP SETID jobs crew 3-1 ENTRIESREAD 3",
    "XGROUP CREATE jobs late $",
    "XCLAIM jobs crew bob 0 1-1 IDLE 5000 RETRYCOUNT 7",
    "XCLAIM jobs crew bob 0 4-1 FORCE LASTID 4-1",
    "XCLAIM jobs crew bob 3 1-1 2-1",
    "XDEL jobs 1-1; XAUTOCLAIM jobs crew bob 3 0",
    "XNACK jobs crew SILENT IDS 1 1-1",
    "XNACK jobs crew FAIL IDS 2 2-1 1-1",
    "XNACK jobs crew FAIL IDS 2 1-1 4-1 RETRYCOUNT 7 FORCE",
    "XACKDEL jobs crew DELREF IDS 1 1-1",
    "XDELEX jobs DELREF IDS 1 2-1",
    "XDEL jobs 2-1; XDELEX jobs DELREF IDS 1 2-1",
    "XTRIM jobs MINID 3-1 ACKED",
    "XSETID jobs 5-9 ENTRIESADDED 9 MAXDELETEDID 1-0",
    "XCFGSET jobs IDMP-DURATION 50 IDMP-MAXSIZE 7",
    "XADD jobs 5-* n 7",
    "XADD jobs MAXLEN ~ 3 5-* n 8",
    "XTRIM jobs MAXLEN ~ 1 LIMIT 2",
    "COPY jobs spare REPLACE; RENAME spare jobs",
};

void probe_consumer_group(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send_each(
        planner, node, "roamer",
        "SELECT 9; DEL jobs; XADD jobs 1-1 n 1; XADD jobs 2-1 n 2; XADD jobs 3-1 n 3; "
        "XADD jobs 4-1 n 4; XADD jobs 5-1 n 5; XGROUP CREATE jobs crew 0; "
        "XREADGROUP GROUP crew ann COUNT 2 STREAMS jobs >");
    if (planner_maybe(planner, 0.3)) {
        planner_send_each(planner, node, "worker",
                          "SELECT 9; XREADGROUP GROUP crew cy STREAMS jobs >");
        planner_send_ahead(planner, node, "worker",
                           "XREADGROUP GROUP crew cy BLOCK 900 STREAMS jobs >");
        planner_sleep(planner, 5, 40);
        planner_send_as(planner, node, "roamer", "XADD jobs 5-2 n 6");
    }
    for (int moves = 0; moves < 5; moves++) {
        planner_sleep(planner, 5, 40);
        planner_send_each(planner, node, "roamer", PLANNER_ONE_OF(planner, group_moves));
    }
    if (planner_maybe(planner, 0.4)) {
        planner_reload_from_fresh_file(planner, node);
    }
    planner_send_each(planner, node, "roamer",
                      "SELECT 9; XPENDING jobs crew - + 9; XINFO GROUPS jobs; "
                      "XINFO CONSUMERS jobs crew; XINFO STREAM jobs; XADD jobs 5-1 n 6; "
                      "XRANGE jobs - +");
}

void probe_idempotent_add(struct planner *planner)
{
    size_t node = planner->situation.primary;
    size_t heir =
        planner_pick(planner, planner_followers(planner, node) & planner_running(planner));
    const char *adds = "XADD sent IDMP p1 m1 * n 1; XADD sent IDMP p2 m1 * n 2; XRANGE sent - +";
    planner_send_in(planner, node, 9, "DEL sent");
    planner_send_each(planner, node, "roamer", adds);
    if (planner_maybe(planner, 0.5)) {
        planner_reload_from_fresh_file(planner, node);
    } else if (heir != NODE_NONE && planner_maybe(planner, 0.6)) {
        planner_sleep(planner, 10, 640);
        planner_act(planner, STEP_PROMOTE, heir);
        planner_reunite(planner);
    } else {
        planner_restart(planner, node);
    }
    planner_send_as(planner, planner->situation.primary, "roamer", "SELECT 9");
    planner_send_each(planner, planner->situation.primary, "roamer", adds);
}
