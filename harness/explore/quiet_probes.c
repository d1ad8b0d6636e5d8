/* Probes for after the workloads, when no later write comes to cover a mistake. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

#define STRING "SET last 5 PX 600000", "PTTL last; GET last"
#define HASH                                                                                       \
    "HSET last f 1 g 2; HPEXPIRE last 600000 FIELDS 1 f", "HPTTL last FIELDS 2 f g; HGETALL last"
#define GROUP                                                                                      \
    "XADD last 1-1 n 1; XADD last 2-1 n 2; XGROUP CREATE last crew 0; "                            \
    "XREADGROUP GROUP crew ann COUNT 1 STREAMS last >",                                            \
        "XPENDING last crew - + 9; XINFO GROUPS last; XRANGE last - +"

/* Each kind of change that a server might forget to count as one. */
static const struct last_write {
    const char *write;
    const char *before;
    const char *after;
} last_writes[] = {
    {"SET last changed", STRING},
    {"DEL last", STRING},
    {"PERSIST last", STRING},
    {"PEXPIRE last 900000", STRING},
    {"PEXPIRE last 0", STRING},
    {"GETEX last PERSIST", STRING},
    {"INCR last", STRING},
    {"SETRANGE last 0 6", STRING},
    {"RENAME last other", STRING},
    {"MOVE last 5", STRING},
    {"FLUSHDB", STRING},
    {"FLUSHALL", STRING},
    {"SWAPDB 5 15", STRING},
    {"EVAL \"redis.call('incr',KEYS[1])\" 1 last", STRING},
    {"HSET last g 3", HASH},
    {"HPERSIST last FIELDS 1 f", HASH},
    {"HPEXPIRE last 900000 FIELDS 1 g", HASH},
    {"LSET last 0 b", "RPUSH last a", "LRANGE last 0 -1"},
    {"ZADD last 2 a", "ZADD last 1 a", "ZSCORE last a"},
    {"XREADGROUP GROUP crew bob STREAMS last >", GROUP},
    {"XACK last crew 1-1", GROUP},
    {"XCLAIM last crew bob 0 1-1", GROUP},
    {"XDEL last 2-1", GROUP},
};

/* A setting that is changed while it runs counts from then on. */
static void promise_to_keep_each_write(struct planner *planner, size_t node)
{
    if (!planner_has_setting(planner, "appendonly")) {
        if (strstr(plan_setting(planner->plan, "save"), "1 1") == NULL) {
            /* If the last save had failed, the node would now refuse writes. */
            planner_send_each(planner, node, "operator", "SAVE; CONFIG SET save \"1 1\"");
        }
    } else if (strcmp(plan_setting(planner->plan, "appendfsync"), "no") == 0) {
        planner_send(planner, node, "CONFIG SET appendfsync everysec");
    }
}

void probe_last_write(struct planner *planner)
{
    const struct last_write *last = &PLANNER_ONE_OF(planner, last_writes);
    size_t node = planner->situation.primary;
    bool appends = planner_has_setting(planner, "appendonly");
    promise_to_keep_each_write(planner, node);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_send_in(planner, node, 15, "DEL last");
    planner_send_each(planner, node, "roamer", last->before);
    planner_sleep(planner, 1000, 8000);
    if (planner_maybe(planner, 0.5)) {
        planner_send(planner, node, "%s", appends ? "BGREWRITEAOF" : "BGSAVE");
    }
    /* The sync that this one starts is too early for the last. */
    if (appends) {
        planner_write_marker(planner, node);
        planner_sleep(planner, 20, 640);
    }
    planner_send_in(planner, node, 15, last->write);
    /* A rewrite is no save. */
    if (!appends && planner_maybe(planner, 0.2)) {
        planner_send(planner, node, "BGREWRITEAOF");
    }
    planner_sleep(planner, 6000, 12000);
    planner_restart(planner, node);
    planner_send_as(planner, node, "roamer", "SELECT 15");
    planner_send_each(planner, node, "roamer", last->after);
}

/* Older files and a replica that was away still have keys, which must not show through. */
void probe_emptiness(struct planner *planner)
{
    size_t node = planner->situation.primary;
    size_t replica = planner_pick_follower(planner, node);
    planner_write_marker(planner, node);
    planner_send(planner, node, "SAVE");
    if (replica != NODE_NONE && planner_maybe(planner, 0.5)) {
        planner_detach(planner, replica);
    }
    planner_send(planner, node, "FLUSHALL");
    planner_converge(planner);
    size_t victim = planner_maybe(planner, 0.7) ? node : planner_pick_victim(planner);
    planner_reload_from_fresh_file(planner, victim);
    planner_send(planner, victim, "GET marker");
}
