/* Probes of settings that are changed while a node runs. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* A tool that keeps settings in line sends them again and again. A CONFIG SET that is refused sets
 * none of its pairs. */
void probe_idle_config(struct planner *planner)
{
    static const char *const refused[] = {"appendonly no", "save \"\"", "repl-backlog-size 16kb",
                                          "maxmemory 1", "notify-keyspace-events \"\""};
    size_t node = planner->situation.primary;
    planner_write_marker(planner, node);
    ARRAY_EACH(setting, &planner->plan->config) {
        if (slice_is_among(slice_of(setting->name),
                           "appendonly appendfsync repl-backlog-size requirepass masteruser") &&
            planner_maybe(planner, 0.7)) {
            planner_send(planner, node, "CONFIG SET %s \"%s\"", setting->name, setting->value);
        }
    }
    if (planner_maybe(planner, 0.4)) {
        planner_send(planner, node, "CONFIG SET %s hz nonsense", PLANNER_ONE_OF(planner, refused));
    }
    planner_write_marker(planner, node);
    if (planner_maybe(planner, 0.3)) {
        planner_sleep(planner, 3000, 6000);
    }
    planner_restart(planner, node);
    planner_send(planner, node, "GET marker");
}

/* The new period may be shorter than the time since the last ping. */
void probe_ping_period(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "CONFIG SET repl-ping-replica-period 1");
    planner_sleep(planner, 6000, 12000);
}

void probe_corrected_password(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_detach(planner, node);
    planner_send(planner, node, "CONFIG SET masterauth wrong");
    planner_follow(planner, node, primary);
    planner_sleep(planner, 100, 3200);
    planner_send(planner, node, "CONFIG SET masterauth \"%s\"",
                 plan_setting(planner->plan, "requirepass"));
}

void probe_automatic_snapshots(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "CONFIG SET auto-aof-rewrite-min-size %s",
                 planner_maybe(planner, 0.25) ? "8mb" : "64");
    planner_send(planner, node, "CONFIG SET auto-aof-rewrite-percentage %d",
                 planner_maybe(planner, 0.4) ? 0 : 100);
    for (int reports = 0; reports < 3; reports++) {
        planner_sleep(planner, 7000, 9000);
        planner_send(planner, node, "INFO");
        if (reports == 0) {
            planner_send(planner, node,
                         "EVAL \"redis.call('set',KEYS[1],string.rep('x',60000)) "
                         "redis.call('del',KEYS[1])\" 1 filler");
        }
    }
    planner_send(planner, node, "CONFIG SET auto-aof-rewrite-min-size 16kb");
}
