/* What an RDB surely holds. */
#include "base/clock.h"
#include "base/number.h"
#include "harness/check/states/inquiry.h"

/* A flush or a swap that finds nothing is no change, but then there is nothing new to save either.
 */
static void note_flush_by(struct inquiry *inquiry, int64_t time)
{
    ARRAY_EACH(unit, &inquiry->facts->units) {
        const struct unit *flush = *unit;
        if (flush->tenure == inquiry->tenure && flush->start >= inquiry->life.low &&
            flush->end <= time && flush->is_certain && flush->call_count == 1 &&
            slice_is_among(flush->calls->args[0], "flushdb flushall swapdb") &&
            flush->calls->reply != NULL && slice_is(flush->calls->reply->text, "ok")) {
            inquiry_note_time(inquiry, flush->end + 1);
        }
    }
}

/* A snapshot that a replica loads straight from its link need not count as a change. */
static bool counts_what_it_receives(const struct inquiry *inquiry)
{
    return !tenure_is_primary(&inquiry->facts->tenures.items[inquiry->tenure]) &&
           slice_is(inquiry_setting_since(inquiry, "repl-diskless-load", "disabled", 0),
                    "disabled");
}

/* Redis counts on its wall clock, and a quarter more covers a slow one. */
bool save_point_take(struct slice *points, struct save_point *point)
{
    int64_t seconds;
    if (!parse_int64(slice_take_until(points, ' '), &seconds) || seconds < 0 ||
        seconds >= INT32_MAX) {
        return false;
    }
    point->within_us = (seconds + 1) * SECOND / 4 * 5;
    return parse_int64(slice_take_until(points, ' '), &point->changes);
}

/* A snapshot that is under way may have to end first. */
static void follow_save_points(struct inquiry *inquiry, struct slice points)
{
    struct save_point point;
    while (save_point_take(&points, &point) &&
           !inquiry->facts->nodes[inquiry->node].clock.steps_back) {
        int64_t length_us = point.within_us + inquiry->snapshot_us;
        int64_t calm =
            inquiry_last_calm(inquiry, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS, length_us);
        if (calm == INT64_MIN || inquiry_setting_since(inquiry, "save", "", calm).data == NULL) {
            continue;
        }
        if (point.changes <= 1 && counts_what_it_receives(inquiry)) {
            inquiry_note_time(inquiry, calm);
        }
        inquiry_note_write_by(inquiry, calm, MAX(point.changes, 1) - 1);
        if (point.changes <= 1 && inquiry->saving.since != INT64_MIN) {
            note_flush_by(inquiry, calm);
        }
    }
}

/* The SHUTDOWN that ended it, or NULL if a signal did. */
static const struct history_operation *find_shutdown(const struct inquiry *inquiry)
{
    const struct history_operation *found = NULL;
    ARRAY_EACH(operation, &inquiry->facts->history->operations) {
        if (operation->node == inquiry->node && operation->start >= inquiry->life.low &&
            operation->start <= inquiry->facts->tenures.items[inquiry->tenure].until &&
            operation->reply == NULL && slice_is(operation->args[0], "shutdown")) {
            found = operation;
        }
    }
    return found;
}

static bool saves_under(struct slice flag, bool otherwise)
{
    return slice_is(flag, "save") || (otherwise && !slice_is(flag, "nosave"));
}

static bool saves_when_stopped(const struct inquiry *inquiry, struct slice points)
{
    const struct history_operation *shutdown = find_shutdown(inquiry);
    struct slice flags = shutdown != NULL ? SLICE("")
                                          : inquiry_setting_since(inquiry, "shutdown-on-sigterm",
                                                                  "", inquiry->life.high);
    bool saves = points.length > 0 && flags.data != NULL;
    while (flags.length > 0) {
        saves = saves_under(slice_take_until(&flags, ' '), saves);
    }
    for (size_t i = 1; shutdown != NULL && i < shutdown->count; i++) {
        saves = saves_under(shutdown->args[i], saves);
    }
    return saves;
}

/* One that is only scheduled waits for another snapshot first. */
static bool has_saved(const struct inquiry *inquiry, const struct history_operation *operation)
{
    struct slice reply = operation->reply != NULL ? operation->reply->text : SLICE("");
    int64_t snapshots = slice_is(reply, "background saving started")     ? 1
                        : slice_is(reply, "background saving scheduled") ? 2
                                                                         : 0;
    if (snapshots == 0) {
        return slice_is(operation->args[0], "save") && slice_is(reply, "ok");
    }
    int64_t calm = inquiry_last_calm(inquiry, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS,
                                     snapshots * inquiry->snapshot_us);
    return operation->end <= calm && !stalls_touch(inquiry->stalls, inquiry->node, STALL_DISK,
                                                   (struct range){operation->start, calm});
}

/* A LASTSAVE that has moved on vouches for a save that ended after the one before was asked. */
static void note_last_saves(struct inquiry *inquiry)
{
    const struct history_operation *last = NULL;
    ARRAY_EACH(operation, &inquiry->facts->history->operations) {
        if (operation->node != inquiry->node || operation->start < inquiry->life.low ||
            operation->end > inquiry->life.high || !slice_is(operation->args[0], "lastsave") ||
            operation->reply == NULL || operation->reply->type != RESP_INTEGER) {
            continue;
        }
        int64_t begun = last == NULL ? INT64_MIN : last->start - inquiry->snapshot_us;
        if (last != NULL && last->end <= operation->start && begun > inquiry->life.low &&
            operation->reply->integer != last->reply->integer &&
            !stalls_touch(inquiry->stalls, inquiry->node, STALL_PROCESS,
                          (struct range){begun, last->start})) {
            inquiry_note_time(inquiry, begun);
        }
        last = operation;
    }
}

bool save_point_may_be_due(const struct stalls *stalls, int node, struct range during)
{
    struct slice points = stalls_setting(stalls, node, "save", "0 0", during);
    bool may_be_due = points.data == NULL;
    /* One counts from the last save or the start, and the run is no younger than either. */
    for (struct save_point point; save_point_take(&points, &point);) {
        may_be_due |= point.within_us / 2 <= during.high + 2 * stalls->facts->skew_us;
    }
    return may_be_due;
}

/* SHUTDOWN NOSAVE is how an operator keeps a mistake out of the RDB. A snapshot that was asked
 * for, also by a replica, may have had to wait for another. */
static void follow_unsaved_stop(struct inquiry *inquiry)
{
    const struct history *history = inquiry->facts->history;
    const struct history_operation *shutdown = find_shutdown(inquiry);
    if (shutdown == NULL || shutdown->count != 2 || !slice_is(shutdown->args[1], "nosave") ||
        !tenure_is_primary(&inquiry->facts->tenures.items[inquiry->tenure]) ||
        save_point_may_be_due(inquiry->stalls, inquiry->node, inquiry->life)) {
        return;
    }
    int64_t asked = inquiry->life.low;
    ARRAY_EACH(operation, &history->operations) {
        if (operation->node == inquiry->node && operation->start <= inquiry->life.high &&
            operation != shutdown &&
            slice_is_among(operation->args[0], "save bgsave flushall debug shutdown sync psync")) {
            asked = MAX(asked, MIN(operation->end, inquiry->life.high));
        }
    }
    ARRAY_EACH(link, &history->links) {
        if (link->primary == inquiry->node && link->full && link->start <= inquiry->life.high) {
            asked = MAX(asked, link->start);
        }
    }
    int64_t begun = asked + 2 * inquiry->snapshot_us;
    if (inquiry->saving.since != INT64_MIN && begun < shutdown->start &&
        !stalls_touch(inquiry->stalls, inquiry->node, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS,
                      (struct range){asked + 1, inquiry->life.high})) {
        inquiry->saving.until = MAX(begun, inquiry->saving.since);
    }
}

void inquiry_follow_snapshots(struct inquiry *inquiry)
{
    int64_t until = inquiry->facts->tenures.items[inquiry->tenure].until;
    struct slice points = inquiry_setting_since(inquiry, "save", "", inquiry->life.high);
    ARRAY_EACH(operation, &inquiry->facts->history->operations) {
        if (operation->node == inquiry->node && operation->start >= inquiry->life.low &&
            operation->start <= until && has_saved(inquiry, operation)) {
            inquiry_note_time(inquiry, operation->start);
        }
    }
    if (facts_has_command(inquiry->facts, "lastsave")) {
        note_last_saves(inquiry);
    }
    if (inquiry->ending == EVENT_STOP && saves_when_stopped(inquiry, points) &&
        inquiry_has_sound_disk_at_end(inquiry)) {
        inquiry_note_time(inquiry, until);
    } else {
        follow_save_points(inquiry, points);
    }
    if (inquiry->ending == EVENT_STOP) {
        follow_unsaved_stop(inquiry);
    }
}
