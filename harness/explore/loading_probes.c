/* Probes of a node's start: of the files that it finds, and of the time that it takes to load. */
#include "base/number.h"
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* Its files are then new enough to have every key but the marker. */
static void stop_with_whole_files(struct planner *planner, size_t node)
{
    if (!planner_has_setting(planner, "appendonly") || planner_maybe(planner, 0.5)) {
        planner_write_fresh_file(planner, node);
        planner_sleep(planner, 1000, 2000);
    }
    if (planner_maybe(planner, 0.6)) {
        planner_write_marker(planner, planner->situation.primary);
    }
    if (planner_has_setting(planner, "appendonly")) {
        planner_sleep(planner, 3000, 6000);
    }
    planner_take_down(planner, node);
}

static void alter_files(struct planner *planner, size_t node, enum alteration alteration)
{
    planner_add(planner,
                (struct step){.kind = STEP_ALTER_FILES, .node = node, .alteration = alteration});
}

static void start_and_read(struct planner *planner, size_t node)
{
    planner_bring_back(planner);
    planner_act(planner, STEP_READ_DATA, node);
}

void probe_restart(struct planner *planner)
{
    size_t node =
        planner_maybe(planner, 0.7) ? planner->situation.primary : planner_pick_victim(planner);
    planner_act(planner, STEP_READ_DATA, node);
    stop_with_whole_files(planner, node);
    if (planner->venue >= VENUE_VIRTUAL_TIME && planner_maybe(planner, 0.2)) {
        alter_files(planner, node,
                    planner_maybe(planner, 0.7) ? ALTER_ANNOTATE_RDB : ALTER_AGE_RDB);
    }
    start_and_read(planner, node);
}

/* The second start finds what the first has made of it. Redis and Valkey refuse the zeroes. */
void probe_other_aof(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool pads = planner->venue == VENUE_SIMULATOR && planner_maybe(planner, 0.3);
    enum alteration form = planner_maybe(planner, 0.3) ? ALTER_ANNOTATE_AOF : ALTER_JOIN_AOF;
    stop_with_whole_files(planner, node);
    alter_files(planner, node, pads ? ALTER_PAD_AOF : form);
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
    stop_with_whole_files(planner, node);
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
}

void probe_damage(struct planner *planner)
{
    size_t node = planner_pick_victim(planner);
    bool appends = planner_has_setting(planner, "appendonly");
    enum alteration first = appends ? ALTER_CUT_SNAPSHOT : ALTER_EMPTY_RDB;
    enum alteration last = appends ? ALTER_CUT_MANIFEST : ALTER_FLIP_SNAPSHOT;
    /* The damage is then met long after the start. */
    bool is_large = planner_maybe(planner, 0.25);
    if (is_large) {
        planner_send(planner, node, "CONFIG SET rdbcompression no");
        planner_send(planner, planner->situation.primary, "SETRANGE ballast 800000 tail");
        planner_add(planner, (struct step){.kind = STEP_DISK, .node = node, .disk = DISK_SLOW});
        planner_converge(planner);
    }
    stop_with_whole_files(planner, node);
    for (int tries = 0; tries < 2; tries++) {
        alter_files(planner, node, (enum alteration)random_between(&planner->random, first, last));
    }
    planner_bring_back(planner);
    planner_send(planner, node, "GET marker");
    if (is_large) {
        planner_add(planner,
                    (struct step){.kind = STEP_DISK, .node = node, .disk = planner->sound_disk});
        planner_send(planner, planner->situation.primary, "DEL ballast");
    }
}

/* The ballast and the slow disk make the load last. The primary's data is by then small. */
void probe_loading(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_maybe(planner, 0.5) ? primary : planner_pick_victim(planner);
    planner_send(planner, node, "CONFIG SET rdbcompression no");
    planner_send_each(planner, primary, "loader",
                      "SETRANGE ballast 800000 tail; COPY ballast more-ballast");
    planner_write_marker(planner, primary);
    planner_converge(planner);
    planner_write_fresh_file(planner, node);
    planner_sleep(planner, 1000, 2000);
    planner_act(planner, STEP_STOP, node);
    planner_send(planner, primary, "DEL ballast more-ballast");
    planner_write_marker(planner, primary);
    planner_add(planner, (struct step){.kind = STEP_DISK, .node = node, .disk = DISK_SLOW});
    planner_add(planner, (struct step){.kind = STEP_START, .node = node, .waits = GIVEN(0)});
    planner_send(planner, node, "%s", planner_maybe(planner, 0.6) ? "GET marker" : "SAVE");
    if (node == primary || planner_maybe(planner, 0.3)) {
        planner_act(planner, planner_maybe(planner, 0.7) ? STEP_STOP : STEP_KILL, node);
        planner_bring_back(planner);
    }
    planner_sleep(planner, 1000, 2000);
    planner_add(planner,
                (struct step){.kind = STEP_DISK, .node = node, .disk = planner->sound_disk});
    planner_send(planner, node, "GET marker");
    planner_converge(planner);
    planner_send(planner, primary, "DEL ballast more-ballast");
}

/* A new increment starts with SELECT 0, and then each SET ends at a power of two. */
void probe_aligned_commands(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send_each(planner, node, "operator",
                      "DEBUG SET-ACTIVE-EXPIRE 0; CONFIG SET auto-aof-rewrite-percentage 0; "
                      "BGREWRITEAOF");
    planner_sleep(planner, 1000, 2000);
    size_t size = strlen("*2\r\n$6\r\nSELECT\r\n$1\r\n0\r\n");
    for (size_t end = 4 * KIB; end <= 256 * KIB; size = end, end *= 2) {
        char digits[NUMBER_TEXT_SIZE];
        size_t length = end - size - strlen("*3\r\n$3\r\nSET\r\n$7\r\naligned\r\n$\r\n\r\n");
        length -= format_int64(digits, (int64_t)length).length;
        planner_send(planner, node,
                     "EVAL \"redis.call('set',KEYS[1],string.rep('x',%zu))\" 1 aligned", length);
    }
    planner_send(planner, node, "DEL aligned");
    planner_write_marker(planner, node);
    planner_act(planner, STEP_STOP, node);
    planner_bring_back(planner);
    planner_send(planner, node, "MGET marker aligned");
}
