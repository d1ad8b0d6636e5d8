/* Probes of saves and rewrites that meet each other, or a shutdown. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

static const char *const snapshot_orders[] = {
    "BGSAVE",       "BGSAVE", "BGSAVE SCHEDULE",          "BGSAVE SCHEDULE", "BGREWRITEAOF",
    "BGREWRITEAOF", "SAVE",   "CLIENT KILL TYPE replica",
};

void probe_overlapping_snapshots(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool appends = planner_has_setting(planner, "appendonly");
    for (int64_t count = random_between(&planner->random, 2, 4); count > 0; count--) {
        planner_write_marker(planner, node);
        planner_send_each(planner, node, "archivist",
                          appends && planner_maybe(planner, 0.2)
                              ? "CONFIG SET appendonly no; INCR unlogged; CONFIG SET appendonly yes"
                              : PLANNER_ONE_OF(planner, snapshot_orders));
        if (planner_maybe(planner, 0.5)) {
            planner_sleep(planner, 1, 256);
        }
    }
    /* The next process has its AOF on again, and loads what is left of it. */
    if (appends && planner_maybe(planner, 0.25)) {
        planner_send_ahead(planner, node, "archivist", "INCR unlogged");
        planner_send_ahead(planner, node, "archivist", "INCR unlogged");
        planner_send_ahead(planner, node, "archivist", "CONFIG SET appendonly no");
        planner_sleep(planner, 10, 640);
        if (planner_maybe(planner, 0.5)) {
            planner_send(planner, node, "BGREWRITEAOF");
        }
    }
    if (planner_maybe(planner, 0.5)) {
        planner_write_marker(planner, node);
    }
    /* Redis and Valkey refuse to stop while they write their first AOF. */
    if (planner_has_real_aof(planner) || planner_maybe(planner, 0.6)) {
        planner_sleep(planner, 3000, 9000);
    }
    planner_restart(planner, node);
    planner_send(planner, node, "MGET marker unlogged");
}

void probe_scheduled_rewrite(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send_each(planner, node, "archivist", "INFO persistence; BGSAVE; BGREWRITEAOF");
    planner_sleep(planner, 7000, 9000);
    planner_send(planner, node, "INFO persistence");
}

void probe_unsaved_stop(struct planner *planner)
{
    size_t node = planner->situation.primary;
    if (planner_has_setting(planner, "appendonly")) {
        return;
    }
    planner_send(planner, node, "SAVE");
    planner_sleep(planner, 7000, 9000);
    planner_write_marker(planner, node);
    planner_send_as(planner, node, "operator", "SHUTDOWN NOSAVE");
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
}

void probe_staggered_syncs(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary) & planner_running(planner);
    for (uint32_t rest = followers; rest != 0; rest &= rest - 1) {
        planner_act(planner, STEP_PROMOTE, (size_t)__builtin_ctz(rest));
    }
    planner_act(planner, STEP_PROMOTE, primary);
    for (uint32_t rest = followers; rest != 0; rest &= rest - 1) {
        planner_add(planner, (struct step){.kind = STEP_FOLLOW,
                                           .node = (size_t)__builtin_ctz(rest),
                                           .upstream = primary});
        planner_sleep(planner, 2, 128);
        planner_send(planner, primary, "RPUSH arrivals %d", __builtin_ctz(rest));
    }
}

void probe_failing_sync(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE || planner_has_real_aof(planner) ||
        (planner->venue != VENUE_SIMULATOR && planner_has_setting(planner, "save"))) {
        return;
    }
    planner_detach(planner, node);
    planner_write_marker(planner, primary);
    planner_add(planner,
                (struct step){.kind = STEP_DISK, .node = primary, .disk = DISK_SNAPSHOTS_FAIL});
    planner_reunite(planner);
    planner_sleep(planner, 1200, 9600);
}

void probe_save_point(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "LASTSAVE");
    planner_sleep(planner, 1200, 2400);
    planner_write_marker(planner, node);
    planner_sleep(planner, 12000, 16000);
    planner_send(planner, node, "LASTSAVE");
}

void probe_save_interval(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send_each(planner, node, "operator", "SAVE; CONFIG SET save \"7 1\"");
    planner_sleep(planner, 7000, 9000);
    planner_send(planner, node, "INFO persistence");
    for (int writes = 0; writes < 5; writes++) {
        planner_write_marker(planner, node);
        planner_sleep(planner, 300, 600);
    }
    planner_send(planner, node, "INFO persistence");
    planner_send(planner, node, "CONFIG SET save \"%s\"", plan_setting(planner->plan, "save"));
}

void probe_save_threshold(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "EVAL \"for i=1,200 do redis.call('set',KEYS[1],i) end\" 1 busy");
    planner_send_each(planner, node, "operator", "SAVE; CONFIG SET save \"1 200\"");
    planner_sleep(planner, 7000, 9000);
    planner_send(planner, node, "INFO");
    planner_write_marker(planner, node);
    planner_sleep(planner, 2000, 3000);
    planner_send(planner, node, "INFO");
    planner_send(planner, node, "CONFIG SET save \"%s\"", plan_setting(planner->plan, "save"));
}

void probe_reaping_without_engine(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_send_in(planner, node, 6, "SET unread own PX 5");
    planner_sleep(planner, 2000, 4000);
    planner_send_as(planner, node, "roamer",
                    planner_maybe(planner, 0.5) ? "SAVE" : "SCAN 0 COUNT 1000");
    planner_send_each(planner, node, "roamer", "DBSIZE; DEBUG SET-ACTIVE-EXPIRE 1");
}

void probe_last_save(struct planner *planner)
{
    size_t node = planner->situation.primary;
    if (planner_has_setting(planner, "appendonly") || planner_has_setting(planner, "save")) {
        return;
    }
    planner_write_marker(planner, node);
    planner_sleep(planner, 4000, 8000);
    planner_send(planner, node, "LASTSAVE");
    planner_break_disk(planner, node);
    planner_send(planner, node, "%s", planner_maybe(planner, 0.7) ? "BGSAVE" : "SAVE");
    planner_sleep(planner, 500, 2000);
    planner_send(planner, node, "LASTSAVE");
    planner_restart_mended(planner, node);
    planner_send(planner, node, "GET marker");
}

void probe_failed_shutdown(struct planner *planner)
{
    size_t node = planner->situation.primary;
    /* Redis and Valkey may exit when they cannot write their AOF. */
    if (planner_has_real_aof(planner)) {
        return;
    }
    /* A long wait for a replica would leave more writes unanswered than the checks can order. */
    planner_heal_links(planner);
    planner_write_marker(planner, node);
    planner_add(planner, (struct step){.kind = STEP_DISK, .node = node, .disk = DISK_FULL});
    planner_send_to_be_refused(planner, node,
                               planner_has_setting(planner, "save") && planner_maybe(planner, 0.7)
                                   ? "SHUTDOWN"
                                   : "SHUTDOWN SAVE");
    planner_mend_disks(planner);
    planner_send(planner, node, "SAVE");
    planner_write_marker(planner, node);
}
