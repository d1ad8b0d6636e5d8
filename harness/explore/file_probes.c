/* Probes of what comes back from a file. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

static const char *securing_command(const struct planner *planner)
{
    return planner_has_setting(planner, "appendonly") ? "WAITAOF 1 0 1500" : "SAVE";
}

static void secure(struct planner *planner, size_t node)
{
    planner_send(planner, node, "%s", securing_command(planner));
}

static void crash_after_a_promise(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool appends = planner_has_setting(planner, "appendonly");
    if (appends && planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "CONFIG SET appendonly no");
        planner_sleep(planner, 100, 1600);
        planner_send(planner, node, "CONFIG SET appendonly yes");
    }
    /* A sync that is under way when the marker is written does not cover it. */
    if (appends && planner_maybe(planner, 0.5)) {
        planner_write_as(planner, node, "rival");
        planner_send_ahead(planner, node, "rival", "WAITAOF 1 0 1500");
        for (int64_t trips = random_between(&planner->random, 1, 3); trips > 0; trips--) {
            planner_send(planner, node, "GET marker");
        }
    }
    planner_write_marker(planner, node);
    if (planner_maybe(planner, 0.5)) {
        secure(planner, node);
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

/* A clean stop must finish the AOF's first base, where Redis and Valkey refuse to stop. After a
 * kill, the old files must not go on with the writes that follow the gap. */
void probe_stop_before_base(struct planner *planner)
{
    size_t node = planner->situation.primary;
    if (planner->situation.broken_disks != 0) {
        return;
    }
    planner_send_each(
        planner, node, "switcher",
        "DEL trail; RPUSH trail before; CONFIG SET appendonly no; RPUSH trail between; "
        "CONFIG SET appendonly yes; RPUSH trail after");
    planner_act(planner, planner_maybe(planner, 0.5) ? STEP_STOP : STEP_KILL, node);
    planner_bring_back(planner);
    planner_send(planner, node, "LRANGE trail 0 -1");
}

/* The second crash finds a file that was mended after the first, and then appended to. */
void probe_durability(struct planner *planner)
{
    crash_after_a_promise(planner);
    if (planner_maybe(planner, 0.3)) {
        crash_after_a_promise(planner);
    }
}

/* Its own snapshot is still of the old data when the new data comes. */
static void sync_during_snapshot(struct planner *planner, size_t primary, size_t node)
{
    planner_detach(planner, node);
    planner_write_marker(planner, primary);
    planner_reunite(planner);
    planner_sleep(planner, 1, 256);
    planner_send(planner, node, "%s",
                 planner_has_setting(planner, "appendonly") ? "BGREWRITEAOF" : "BGSAVE");
    planner_converge(planner);
}

/* It then shows what it has loaded. */
static void come_back_cut_off(struct planner *planner, size_t node)
{
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
    planner_sleep(planner, 100, 1600);
    planner_heal_links(planner);
}

void probe_replica_durability(struct planner *planner)
{
    planner_converge(planner);
    size_t primary = planner->situation.primary;
    uint32_t followers = planner_followers(planner, primary);
    size_t node = planner_pick(planner, followers);
    if (node == NODE_NONE) {
        return;
    }
    if (planner_maybe(planner, 0.4)) {
        sync_during_snapshot(planner, primary, node);
    }
    planner_sleep(planner, 2000, 8000);
    planner_write_marker(planner, primary);
    planner_send(planner, primary, "WAIT %d 1000", __builtin_popcount(followers));
    if (!planner_has_setting(planner, "appendonly")) {
        if (planner_has_setting(planner, "save")) {
            planner_sleep(planner, 4000, 8000);
        } else {
            planner_send(planner, node, "SAVE");
        }
    } else if (planner_maybe(planner, 0.5)) {
        planner_write_marker(planner, primary);
        planner_send(planner, primary, "WAITAOF 0 %d 1500", __builtin_popcount(followers));
    } else {
        planner_sleep(planner, 3000, 6000);
    }
    planner_take_down(planner, node);
    come_back_cut_off(planner, node);
}

/* Nothing but the snapshot comes, so nothing else can make it save. */
void probe_synced_data(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_detach(planner, node);
    planner_send_each(planner, node, "operator", "FLUSHALL; SAVE");
    if (!planner_has_setting(planner, "appendonly")) {
        planner_send(planner, node, "CONFIG SET save \"1 1\"");
    }
    planner_send(planner, primary, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_write_marker(planner, primary);
    planner_converge(planner);
    planner_sleep(planner, 8000, 16000);
    planner_take_down(planner, node);
    come_back_cut_off(planner, node);
}

static void write_and_secure(struct planner *planner, size_t node)
{
    planner_write_marker(planner, node);
    secure(planner, node);
}

/* The command that answers is not always the one that writes. */
static void write_in_any_form(struct planner *planner, size_t node)
{
    size_t value = planner->plan->steps.count;
    char *forms[] = {
        text_format("SET marker m%zu", value),
        text_format("MULTI; SET marker m%zu; EXEC", value),
        text_format("MULTI; SET marker m%zu; PUBLISH lapse written; EXEC", value),
        text_format("EVAL \"return redis.call('set',KEYS[1],ARGV[1])\" 1 marker m%zu", value),
    };
    planner_send_each(planner, node, "scribe", PLANNER_ONE_OF(planner, forms));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        free(forms[i]);
    }
}

static void await_rewrite(struct planner *planner, size_t node)
{
    planner_add(planner, (struct step){.kind = STEP_INFO,
                                       .node = node,
                                       .text = "aof_rewrite_in_progress",
                                       .expect = {.kind = EXPECT_TEXT, .text = SLICE("1")},
                                       .within_us = 2 * SECOND,
                                       .may_fail = true});
}

static void recover_from_failing_disk(struct planner *planner, size_t node)
{
    bool appends = planner_has_setting(planner, "appendonly");
    if (appends && planner_maybe(planner, 0.25)) {
        planner_send(planner, node, "CONFIG SET appendonly no");
        planner_mend_disks(planner);
        planner_sleep(planner, 12000, 16000);
        planner_write_marker(planner, node);
    } else if (appends && planner_maybe(planner, 0.4)) {
        planner_mend_disks(planner);
        await_rewrite(planner, node);
        planner_write_marker(planner, node);
    } else {
        planner_mend_disks(planner);
        planner_sleep(planner, 100, 6400);
        write_and_secure(planner, node);
    }
}

void probe_failing_disk(struct planner *planner)
{
    size_t node = planner->situation.primary;
    write_and_secure(planner, node);
    planner_break_disk(planner, node);
    if (planner_maybe(planner, 0.5)) {
        write_in_any_form(planner, node);
        planner_send_as(planner, node, "scribe", securing_command(planner));
    } else {
        planner_send(planner, node, "BGSAVE");
        planner_write_marker(planner, node);
        planner_sleep(planner, 500, 4000);
        planner_send_each(planner, node, "operator", "INFO persistence; GET marker");
        planner_write_marker(planner, node);
        planner_send_each(planner, node, "operator", "GET marker; INFO persistence");
    }
    if (planner_maybe(planner, 0.6)) {
        recover_from_failing_disk(planner, node);
    }
    planner_restart_mended(planner, node);
    planner_send(planner, node, "GET marker");
    /* What the disk never took may have been read from the kernel's cache. */
    if (planner_maybe(planner, 0.4)) {
        crash_after_a_promise(planner);
    }
}

/* The delay keeps the write on its way until the crash is set to meet it. */
void probe_crash_before_sync(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_write_as(planner, node, "unsynced");
    char *write = text_format("SET unsynced m%zu", planner->plan->steps.count);
    planner_add(planner,
                (struct step){.kind = STEP_LINK,
                              .link = {PARTY_CLIENTS, node, .delay_us = GIVEN(20 * MILLISECOND)}});
    planner_send_ahead(planner, node, "unsynced", write);
    free(write);
    planner_add(planner,
                (struct step){.kind = planner_maybe(planner, 0.5) ? STEP_POWER_LOSS : STEP_KILL,
                              .node = node,
                              .disk_calls = GIVEN(random_between(&planner->random, 0, 1))});
    planner_heal_links(planner);
    planner_bring_back(planner);
    planner_send(planner, node, "GET unsynced");
}

/* The long value in the middle makes it likely that the power loss cuts the file there. */
void probe_torn_transaction(struct planner *planner)
{
    size_t node = planner->situation.primary;
    char *middle = text_format("SET middle %04000d", 0);
    planner_send_as(planner, node, "first", "MULTI");
    planner_write_as(planner, node, "first");
    planner_send_as(planner, node, "first", middle);
    planner_send_as(planner, node, "first", "EXEC");
    planner_act(planner, STEP_POWER_LOSS, node);
    planner_bring_back(planner);
    planner_send(planner, node, "GET first");
    planner_send(planner, node, "STRLEN middle");
    planner_send(planner, node, "DEL middle");
    free(middle);
}

/* No node ever held the first value, so any read of it is wrong. */
void probe_torn_transaction_on_replica(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    char *commands =
        text_format("MULTI; SET marker half; SET middle %04000d; SET marker m%zu; EXEC; "
                    "WAIT 1 100",
                    0, planner->plan->steps.count);
    planner_send_each(planner, primary, "first", commands);
    free(commands);
    planner_act(planner, STEP_POWER_LOSS, node);
    come_back_cut_off(planner, node);
}

void probe_reaping_on_failing_disk(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    planner_send_in(planner, node, 6, "SET unread own PX 900");
    planner_break_disk(planner, node);
    planner_write_marker(planner, node);
    planner_send(planner, node, "BGSAVE");
    planner_sleep(planner, 6000, 12000);
    planner_send_in(planner, node, 6, "DBSIZE");
}

void probe_failing_snapshot(struct planner *planner)
{
    size_t node = planner->situation.primary;
    write_and_secure(planner, node);
    planner_add(planner,
                (struct step){.kind = STEP_DISK, .node = node, .disk = DISK_SOME_SYNCS_FAIL});
    planner_write_fresh_file(planner, node);
    planner_sleep(planner, 400, 1600);
    planner_restart_mended(planner, node);
    planner_send(planner, node, "GET marker");
}

/* The write and the switch to a new file fall in one turn, and the rewrite never ends. */
void probe_write_at_rewrite(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send_as(planner, node, "hasty", "MULTI");
    planner_write_as(planner, node, "hasty");
    planner_send_each(planner, node, "hasty", "BGREWRITEAOF; EXEC");
    if (planner->venue == VENUE_SIMULATOR && planner_maybe(planner, 0.3)) {
        planner_break_disk(planner, node);
        planner_sleep(planner, 200, 1600);
        planner_restart_mended(planner, node);
    } else {
        planner_restart(planner, node);
    }
    planner_send(planner, node, "GET hasty");
}

void probe_power_loss_after_stop(struct planner *planner)
{
    size_t node = planner->situation.primary;
    if (planner->situation.broken_disks != 0) {
        return;
    }
    write_in_any_form(planner, node);
    planner_act(planner, STEP_STOP, node);
    planner_act(planner, STEP_POWER_LOSS, node);
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
}

void probe_reload_between_readings(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_act(planner, STEP_READ_DATA, node);
    planner_send(planner, node, "DEBUG RELOAD");
    planner_act(planner, STEP_READ_DATA, node);
}

void probe_reload(struct planner *planner)
{
    bool from_aof = planner_has_setting(planner, "appendonly") && planner_maybe(planner, 0.5);
    planner_send(planner, planner_pick_victim(planner), "DEBUG %s",
                 from_aof ? "LOADAOF" : "RELOAD");
}
