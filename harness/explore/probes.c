#include "harness/explore/probes.h"

#include <inttypes.h>

#include "harness/explore/fault_steps.h"

enum {
    DATABASES = 16,
    MOST_ELEMENTS = 160, /* past the batches in which servers pack, rewrite and reap them */
};

/* To a key that no workload touches. */
static void write_marker(struct planner *planner, size_t node)
{
    planner_send(planner, node, "SET marker m%zu", planner->plan->steps.count);
}

/* Changes of role, and pauses */

static void block_client(struct planner *planner, size_t node)
{
    struct step step = planner_command(planner, node, "BLPOP nothing 4");
    step.client = "waiter";
    step.waits = GIVEN(0);
    planner_add(planner, step);
}

/* Leaves a second or two of the stream in the link, which a new connection can overtake. */
static void hold_back(struct planner *planner, size_t primary, size_t replica)
{
    struct link_change slow = {primary, replica, .rate = GIVEN(planner_size(planner, 1600, 3200))};
    struct fill_plan fill = {
        .at = primary, .prefix = "bulk:", .keys = 4, .size = 800, .ttl_us = SECOND};
    planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
    planner_add(planner, (struct step){.kind = STEP_FILL, .fill = fill, .may_fail = true});
    write_marker(planner, primary);
}

/* From a sound cluster, so that it must succeed. A slow link makes the primary wait. */
void probe_failover(struct planner *planner)
{
    planner_converge(planner);
    size_t old = planner->situation.primary;
    size_t heir = planner_pick(planner, planner_followers(planner, old));
    if (planner_maybe(planner, 0.3)) {
        block_client(planner, old);
    }
    if (planner_maybe(planner, 0.4)) {
        hold_back(planner, old, heir);
    } else if (planner_maybe(planner, 0.6)) {
        struct link_change slow = {old, heir,
                                   .delay_us = GIVEN(planner_size(planner, 20, 640) * MILLISECOND)};
        planner_add(planner, (struct step){.kind = STEP_LINK, .link = slow});
        planner_sleep(planner, 100, 1600);
    }
    planner_add(planner,
                (struct step){.kind = STEP_FAILOVER, .nodes = NODE_BIT(heir), .is_planned = true});
    planner_heal_links(planner);
}

/* No replica can have the message, so none can take over. The write waits out the pause. */
void probe_abandoned_failover(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(primary)});
    planner_send(planner, primary, "PUBLISH lapse behind");
    if (planner_maybe(planner, 0.5)) {
        planner_send(planner, primary, "FAILOVER TIMEOUT %" PRId64,
                     planner_size(planner, 100, 1600));
    } else {
        planner_send(planner, primary, "FAILOVER");
        planner_sleep(planner, 100, 1600);
        planner_send(planner, primary, "FAILOVER ABORT");
    }
    write_marker(planner, primary);
    planner_sleep(planner, 100, 800);
    planner_heal_links(planner);
}

void probe_pause(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    bool holds_reads = planner_maybe(planner, 0.25);
    planner_send(planner, node, "CLIENT PAUSE %" PRId64 " %s", planner_size(planner, 100, 3200),
                 holds_reads ? "ALL" : "WRITE");
    if (!holds_reads && planner_maybe(planner, 0.3)) {
        planner_sleep(planner, 50, 1600);
        planner_send(planner, node, "CLIENT UNPAUSE");
    } else if (!holds_reads && planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "CLIENT PAUSE 10 WRITE");
    }
    if (node == planner->situation.primary && planner_maybe(planner, 0.5)) {
        write_marker(planner, node);
    }
}

void probe_min_replicas(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool is_required = planner_has_setting(planner, "min-replicas-to-write");
    if (!is_required) {
        planner_send(planner, node, "CONFIG SET min-replicas-max-lag 2");
        planner_send(planner, node, "CONFIG SET min-replicas-to-write 1");
    }
    if (planner_maybe(planner, 0.7)) {
        planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    }
    planner_sleep(planner, 5000, 10000);
    planner_heal_links(planner);
    if (!is_required) {
        planner_send(planner, node, "CONFIG SET min-replicas-to-write 0");
    }
}

/* Files */

static void crash_after_a_promise(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool appends = planner_has_setting(planner, "appendonly");
    if (appends && planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "CONFIG SET appendonly no");
        planner_sleep(planner, 100, 1600);
        planner_send(planner, node, "CONFIG SET appendonly yes");
    }
    write_marker(planner, node);
    if (planner_maybe(planner, 0.5)) {
        planner_send(planner, node, "%s", appends ? "WAITAOF 1 0 1500" : "SAVE");
    } else {
        if (!appends && planner_maybe(planner, 0.5)) {
            planner_send(planner, node, "BGSAVE");
        }
        planner_sleep(planner, 3000, 6000);
    }
    planner_act(planner, planner_maybe(planner, 0.8) ? STEP_POWER_LOSS : STEP_KILL, node);
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
}

/* The second crash finds a file that was mended after the first, and then appended to. */
void probe_durability(struct planner *planner)
{
    crash_after_a_promise(planner);
    if (planner_maybe(planner, 0.3)) {
        crash_after_a_promise(planner);
    }
}

/* It comes back cut off, so that it shows what it has loaded. */
void probe_replica_durability(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary);
    size_t node = planner_pick(planner, followers);
    planner_sleep(planner, 2000, 8000);
    write_marker(planner, primary);
    planner_send(planner, primary, "WAIT %d 1000", __builtin_popcount(followers));
    if (!planner_has_setting(planner, "appendonly")) {
        planner_send(planner, node, "SAVE");
    } else if (planner_maybe(planner, 0.5)) {
        write_marker(planner, primary);
        planner_send(planner, primary, "WAITAOF 0 %d 1500", __builtin_popcount(followers));
    } else {
        planner_sleep(planner, 3000, 6000);
    }
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    planner_take_down(planner, node);
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
    planner_sleep(planner, 100, 1600);
    planner_heal_links(planner);
}

/* Values that no workload makes */

/* On a connection of its own, which may have been lost since its last SELECT. */
static void send_in(struct planner *planner, size_t node, int db, const char *command)
{
    char *select = text_format("SELECT %d", db);
    const char *lines[] = {select, command};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct step step = planner_command(planner, node, lines[i]);
        step.client = "roamer";
        planner_add(planner, step);
    }
    free(select);
}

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
    send_in(planner, planner->situation.primary, db, buffer_text(&command));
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

static const struct large_value {
    const char *write;
    unsigned parts;
    const char *read;
} large_values[] = {
    {"RPUSH large", NAME_FIRST | INTEGER, "LRANGE large 0 -1"},
    {"SADD large", INTEGER, "SMEMBERS large"},
    {"SADD large", NAME_FIRST, "SMEMBERS large"},
    {"ZADD large", INTEGER | NAME_LAST, "ZRANGE large 0 -1 WITHSCORES"},
    {"HSET large", NAME_FIRST | INTEGER, "HGETALL large"},
    {"SETRANGE large 16380 tail", 0, "GET large"},
    {"EVAL \"for i=1,130 do redis.call('xadd',KEYS[1],i..'-1','f'..i%2,i) end\" 1 large", 0,
     "XRANGE large - +"},
};

void probe_large_value(struct planner *planner)
{
    const struct large_value *value =
        &large_values[random_below(&planner->random, COUNT_OF(large_values))];
    size_t node = planner->situation.primary;
    int db = (int)random_below(&planner->random, DATABASES);
    int64_t count = random_between(&planner->random, MOST_ELEMENTS / 3, MOST_ELEMENTS);
    send_in(planner, node, db, "DEL large");
    send_elements(planner, db, value->write, value->parts, count);
    if (slice_starts_with(slice_of(value->write), "HSET")) {
        expire_fields(planner, db, "large", count);
    }
    if (planner_maybe(planner, 0.5)) {
        send_in(planner, node, db, "PEXPIRE large 5000000000"); /* too long for 32 bits */
    }
    planner_send(planner, node, "%s",
                 planner_has_setting(planner, "appendonly") ? "BGREWRITEAOF" : "SAVE");
    planner_sleep(planner, 100, 1600);
    planner_take_down(planner, node);
    planner_bring_back(planner);
    send_in(planner, node, db, value->read);
    send_in(planner, node, db, "PTTL large");
    planner_sleep(planner, 1000, 4000);
    send_in(planner, planner_pick(planner, planner_replicas(planner)), db, value->read);
}

/* The faults that follow may change the primary before they are due. */
void probe_reaping(struct planner *planner)
{
    int db = (int)random_below(&planner->random, DATABASES);
    if (planner_maybe(planner, 0.5)) {
        int64_t count = planner_size(planner, 2, MOST_ELEMENTS);
        send_elements(planner, db, "HSET idle-hash", NAME_FIRST | INTEGER, count);
        expire_fields(planner, db, "idle-hash", count);
    } else {
        char *command = text_format("SET idle m%zu PX %" PRId64, planner->plan->steps.count,
                                    planner_size(planner, 200, 25600));
        send_in(planner, planner->situation.primary, db, command);
        free(command);
    }
}
