#include "harness/check/states/durability.h"

#include "base/clock.h"
#include "base/number.h"
#include "harness/check/facts/waits.h"

/* One second between syncs, and one for which a server may put off a write meanwhile. */
#define EVERYSEC_US (2 * SECOND)

/* About one tenure of an earlier process. */
struct inquiry {
    const struct facts *facts;
    const struct stalls *stalls;
    int tenure;
    int node;
    struct range life;
    enum event_kind ending;
    int64_t snapshot_us;
    struct saving saving;
};

static void note_time(struct inquiry *inquiry, int64_t since)
{
    inquiry->saving.since = MAX(inquiry->saving.since, since);
}

static void note_write(struct inquiry *inquiry, const struct unit *write)
{
    if (write->start > inquiry->saving.since) {
        inquiry->saving = (struct saving){write->start, write};
    }
}

/* Notes the last write that so many others had followed by that time. */
static void note_write_by(struct inquiry *inquiry, int64_t time, int64_t followers)
{
    struct unit *const *units = inquiry->facts->units.items;
    bool is_alone = followers == 0;
    for (size_t i = inquiry->facts->units.count; i-- > 0 && units[i]->start >= inquiry->life.low;) {
        if (units[i]->tenure == inquiry->tenure && units[i]->end <= time &&
            unit_surely_wrote(units[i]) && followers-- <= 0) {
            /* A follower that overlaps it may have been saved in its place. */
            if (is_alone) {
                note_write(inquiry, units[i]);
            } else {
                note_time(inquiry, units[i]->start);
            }
            return;
        }
    }
}

static struct slice setting_since(const struct inquiry *inquiry, const char *name,
                                  const char *usual, int64_t since)
{
    return stalls_setting(inquiry->stalls, inquiry->node, name, usual,
                          (struct range){since, inquiry->life.high});
}

static int64_t last_calm(const struct inquiry *inquiry, unsigned kinds, int64_t length_us)
{
    return stalls_last_calm(inquiry->stalls, inquiry->node, kinds, inquiry->life, length_us);
}

/* The last moment after which it had time to write and sync its AOF, at once a second. */
static int64_t last_time_to_sync(const struct inquiry *inquiry)
{
    int64_t length_us = EVERYSEC_US + stalls_patience_us(inquiry->stalls) +
                        stalls_tick_us(inquiry->stalls, inquiry->node, inquiry->life);
    return last_calm(inquiry, STALL_PROCESS | STALL_DISK, length_us);
}

static bool has_sound_disk_at_end(const struct inquiry *inquiry)
{
    return last_calm(inquiry, STALL_DISK, 0) == inquiry->life.high;
}

/* A full sync or a CONFIG SET leaves the AOF without a base until a rewrite has ended. */
static bool has_whole_aof(const struct inquiry *inquiry)
{
    const struct tenure *tenure = &inquiry->facts->tenures.items[inquiry->tenure];
    if (tenure->starts_process && tenure_is_primary(tenure) &&
        slice_is(setting_since(inquiry, "appendonly", "", inquiry->life.low), "yes")) {
        return true;
    }
    int64_t calm = last_calm(inquiry, STALL_PROCESS | STALL_SNAPSHOTS, inquiry->snapshot_us);
    return calm != INT64_MIN && slice_is(setting_since(inquiry, "appendonly", "", calm), "yes") &&
           !stalls_touch(inquiry->stalls, inquiry->node, STALL_DISK, inquiry->life);
}

static void note_waitaofs(struct inquiry *inquiry)
{
    wait_array waits = waits_for_own_disk(inquiry->facts);
    ARRAY_EACH(wait, &waits) {
        if (wait->replicas > 0 && wait->write->tenure == inquiry->tenure) {
            note_write(inquiry, wait->write);
        }
    }
    ARRAY_FREE(&waits);
}

static bool turns_aof_off(const struct history_operation *operation)
{
    return operation->count == 4 && slice_is(operation->args[1], "set") &&
           slice_is(operation->args[2], "appendonly") && slice_is(operation->args[3], "no") &&
           operation->reply != NULL;
}

/* An AOF that is turned off is first given all that came before, even in the same pipeline. */
static void note_switches_off(struct inquiry *inquiry)
{
    const struct facts *facts = inquiry->facts;
    ARRAY_EACH(each, &inquiry->stalls->configs) {
        const struct history_operation *config = *each;
        size_t index = (size_t)(config - facts->history->operations.items);
        struct inquiry before = *inquiry;
        before.life.high = config->start - 1;
        if (config->node != inquiry->node || config->start <= inquiry->life.low ||
            config->end > inquiry->life.high || !turns_aof_off(config) || !has_whole_aof(&before) ||
            stalls_touch(inquiry->stalls, inquiry->node, STALL_DISK, inquiry->life)) {
            continue;
        }
        ARRAY_EACH(unit, &facts->units) {
            if ((*unit)->tenure == inquiry->tenure && (*unit)->answer < index &&
                (*unit)->start <= config->start &&
                facts->places[(*unit)->answer].session == facts->places[index].session &&
                unit_surely_wrote(*unit)) {
                note_write(inquiry, *unit);
            }
        }
    }
}

static bool was_streamed(const struct inquiry *inquiry, const struct unit *write)
{
    const struct facts *facts = inquiry->facts;
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        const unit_array *units = &facts->links.items[i].units;
        for (size_t at = units->count;
             link->primary == inquiry->node && at-- > 0 &&
             link->commands.items[units->items[at]->first].seen >= write->start;) {
            if (unit_same_command(units->items[at], write)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_unique(const struct facts *facts, const struct unit *write)
{
    ARRAY_EACH(other, &facts->units) {
        if (*other != write && unit_same_command(*other, write)) {
            return false;
        }
    }
    return true;
}

/* Under `appendfsync always` a write leaves for the replicas only once it is synced, even if its
 * client never hears of it. */
static void note_streamed_write(struct inquiry *inquiry)
{
    ARRAY_EACH(each, &inquiry->facts->units) {
        const struct unit *write = *each;
        if (write->node == inquiry->node && !write->is_certain && write->call_count == 1 &&
            write->start > inquiry->life.low && write->start <= inquiry->life.high &&
            slice_is(write->calls->args[0], "set") && was_streamed(inquiry, write) &&
            is_unique(inquiry->facts, write)) {
            inquiry->saving.write = write;
        }
    }
}

static void follow_aof(struct inquiry *inquiry)
{
    note_waitaofs(inquiry);
    note_switches_off(inquiry);
    bool is_stopped = inquiry->ending == EVENT_STOP &&
                      slice_is(setting_since(inquiry, "appendonly", "", inquiry->life.high), "yes");
    if (!is_stopped && !has_whole_aof(inquiry)) {
        return;
    }
    struct slice policy = setting_since(inquiry, "appendfsync", "everysec", inquiry->life.low);
    bool is_always = slice_is(policy, "always");
    /* While a sync runs, Redis and Valkey answer clients and put off the write, not only its sync.
     */
    bool needs_sync = inquiry->ending == EVENT_POWER_LOSS ||
                      (!is_stopped && !slice_is_among(policy, "always no") &&
                       !inquiry->facts->nodes[inquiry->node].is_lapse_server);
    if (has_sound_disk_at_end(inquiry) && inquiry->ending != EVENT_CRASH &&
        (is_always || !needs_sync)) {
        note_time(inquiry, inquiry->facts->tenures.items[inquiry->tenure].until);
        if (is_always) {
            note_streamed_write(inquiry);
        }
    } else if (is_always) {
        note_write_by(inquiry, TIME_NEVER, 0);
    } else if (!needs_sync) {
        note_write_by(inquiry, last_calm(inquiry, STALL_DISK, 0), 0);
    } else {
        int64_t calm = last_time_to_sync(inquiry);
        policy = setting_since(inquiry, "appendfsync", "everysec", MAX(calm, inquiry->life.low));
        note_write_by(inquiry, slice_is_among(policy, "always everysec") ? calm : INT64_MIN, 0);
    }
}

/* A primary may go on counting a replica whose link has closed, so each one that it ever had. */
static int64_t count_other_replicas(const struct inquiry *inquiry,
                                    const struct history_operation *wait)
{
    uint64_t others = 0;
    ARRAY_EACH(link, &inquiry->facts->history->links) {
        if (link->primary == wait->node && link->replica != inquiry->node &&
            link->start <= wait->end) {
            others |= UINT64_C(1) << link->replica;
        }
    }
    return __builtin_popcountll(others);
}

/* A WAITAOF that must have counted this replica vouches for all that came before its write. */
static void note_waitaofs_of_primary(struct inquiry *inquiry)
{
    const struct history *history = inquiry->facts->history;
    int upstream = inquiry->facts->tenures.items[inquiry->tenure].upstream;
    wait_array waits = waits_of(inquiry->facts);
    ARRAY_EACH(wait, &waits) {
        const struct history_operation *operation = &history->operations.items[wait->operation];
        if (slice_is(operation->args[0], "waitaof") && operation->node == upstream &&
            wait->write->start > inquiry->life.low && operation->end < inquiry->life.high &&
            wait->replicas > count_other_replicas(inquiry, operation)) {
            note_time(inquiry, wait->write->start);
        }
    }
    ARRAY_FREE(&waits);
}

/* What a replica had at a time is known from its acknowledgements. */
static void follow_aof_of_replica(struct inquiry *inquiry)
{
    note_waitaofs_of_primary(inquiry);
    struct slice policy = setting_since(inquiry, "appendfsync", "everysec", inquiry->life.low);
    if (has_whole_aof(inquiry) &&
        (inquiry->ending != EVENT_POWER_LOSS || slice_is_among(policy, "always everysec"))) {
        note_time(inquiry, last_time_to_sync(inquiry));
    }
}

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
            note_time(inquiry, flush->end + 1);
        }
    }
}

/* A snapshot that a replica loads straight from its link need not count as a change. */
static bool counts_what_it_receives(const struct inquiry *inquiry)
{
    return !tenure_is_primary(&inquiry->facts->tenures.items[inquiry->tenure]) &&
           slice_is(setting_since(inquiry, "repl-diskless-load", "disabled", 0), "disabled");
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
        int64_t calm = last_calm(inquiry, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS, length_us);
        if (calm == INT64_MIN || setting_since(inquiry, "save", "", calm).data == NULL) {
            continue;
        }
        if (point.changes <= 1 && counts_what_it_receives(inquiry)) {
            note_time(inquiry, calm);
        }
        note_write_by(inquiry, calm, MAX(point.changes, 1) - 1);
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
    struct slice flags =
        shutdown != NULL ? SLICE("")
                         : setting_since(inquiry, "shutdown-on-sigterm", "", inquiry->life.high);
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
    int64_t calm = last_calm(inquiry, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS,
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
            note_time(inquiry, begun);
        }
        last = operation;
    }
}

static void follow_snapshots(struct inquiry *inquiry)
{
    int64_t until = inquiry->facts->tenures.items[inquiry->tenure].until;
    struct slice points = setting_since(inquiry, "save", "", inquiry->life.high);
    ARRAY_EACH(operation, &inquiry->facts->history->operations) {
        if (operation->node == inquiry->node && operation->start >= inquiry->life.low &&
            operation->start <= until && has_saved(inquiry, operation)) {
            note_time(inquiry, operation->start);
        }
    }
    if (facts_has_command(inquiry->facts, "lastsave")) {
        note_last_saves(inquiry);
    }
    if (inquiry->ending == EVENT_STOP && saves_when_stopped(inquiry, points) &&
        has_sound_disk_at_end(inquiry)) {
        note_time(inquiry, until);
    } else {
        follow_save_points(inquiry, points);
    }
}

/* A full sync replaces the data, and with it whatever was known of the files. Without a record of
 * its links, a replica may be in one at any time. */
static int64_t end_of_last_full_sync(const struct inquiry *inquiry)
{
    const struct facts *facts = inquiry->facts;
    int64_t end = INT64_MIN;
    bool has_link = false;
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        int64_t proven = facts->links.items[i].proven;
        has_link |= facts->links.items[i].tenure == inquiry->tenure;
        if (link->full && link->replica == inquiry->node && link->start <= inquiry->life.high) {
            end = MAX(end, MIN(proven, MIN(link->closed, FAR_AWAY) + inquiry->snapshot_us));
        }
    }
    return has_link ? end : TIME_NEVER;
}

/* After a clean stop, nothing is left for a power loss to take. */
static enum event_kind ending_of(const struct history *history, const struct tenure *before,
                                 const struct tenure *after)
{
    enum event_kind ending = history->events.items[before->ending].kind;
    ARRAY_EACH(event, &history->events) {
        if (ending != EVENT_STOP && event->kind == EVENT_POWER_LOSS &&
            event->node == before->node && event->start >= before->surely_until &&
            event->start <= after->from) {
            return EVENT_POWER_LOSS;
        }
    }
    return ending;
}

/* What the tenure of that index has surely left in the files, if it ended in that way. */
static struct saving saving_in(struct checking *checking, int index, enum event_kind ending,
                               bool loads_aof)
{
    const struct tenure *tenure = &checking->facts.tenures.items[index];
    const struct history_event *events = checking->history->events.items;
    struct inquiry inquiry = {
        .facts = &checking->facts,
        .stalls = &checking->stalls,
        .tenure = index,
        .node = tenure->node,
        .life = {tenure->cause != NO_EVENT ? events[tenure->cause].end : 0,
                 events[tenure->ending].start},
        .ending = ending,
        .snapshot_us = stalls_snapshot_us(&checking->stalls, tenure->node),
        .saving = {.since = INT64_MIN},
    };
    if (!tenure_is_primary(tenure)) {
        inquiry.life.low = MAX(inquiry.life.low, end_of_last_full_sync(&inquiry));
    }
    if (inquiry.life.low > inquiry.life.high) {
        return inquiry.saving;
    }
    if (loads_aof) {
        (tenure_is_primary(tenure) ? follow_aof : follow_aof_of_replica)(&inquiry);
    } else {
        follow_snapshots(&inquiry);
    }
    return inquiry.saving;
}

static bool keeps_its_place(const struct checking *checking, const struct tenure *tenure)
{
    struct range before = {0, tenure->from};
    return stalls_setting(&checking->stalls, tenure->node, "dir", "", before).data != NULL &&
           stalls_setting(&checking->stalls, tenure->node, "dbfilename", "", before).data != NULL;
}

static struct saving work_out(struct checking *checking, const struct tenure *tenure)
{
    const struct tenure *tenures = checking->facts.tenures.items;
    struct slice appends = stalls_setting(&checking->stalls, tenure->node, "appendonly", "no",
                                          (struct range){tenure->from + 1, tenure->from + 1});
    if (!slice_is_among(appends, "yes no") || !keeps_its_place(checking, tenure)) {
        return (struct saving){.since = INT64_MIN};
    }
    int index = tenure->previous;
    struct saving saving =
        saving_in(checking, index, ending_of(checking->history, &tenures[index], tenure),
                  slice_is(appends, "yes"));
    /* What an earlier one had synced stays, though nothing may have been saved since. */
    while (saving.since == INT64_MIN && (index = tenures[index].previous) != NO_TENURE) {
        enum event_kind ending = checking->history->events.items[tenures[index].ending].kind;
        if (ending == EVENT_CRASH || !checking->tenures[index].is_finished) {
            break;
        }
        saving = saving_in(checking, index, ending == EVENT_STOP ? ending : EVENT_POWER_LOSS,
                           slice_is(appends, "yes"));
    }
    return saving;
}

const struct saving *saving_before(struct checking *checking, const struct tenure *tenure)
{
    static const struct saving none = {.since = INT64_MIN};
    struct timeline *before = &checking->tenures[tenure->previous];
    if (before->saving == NULL && before->is_finished) {
        struct saving *saving = ARENA_NEW(&checking->facts.arena, struct saving, 1);
        *saving = work_out(checking, tenure);
        before->saving = saving;
    }
    return before->saving != NULL ? before->saving : &none;
}
