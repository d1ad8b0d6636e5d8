/* What an AOF surely holds. */
#include "base/clock.h"
#include "harness/check/facts/waits.h"
#include "harness/check/states/inquiry.h"

/* One second between syncs, and one for which a server may put off a write meanwhile. */
#define EVERYSEC_US (2 * SECOND)

/* The last moment after which it had time to write and sync its AOF, at once a second. */
static int64_t last_time_to_sync(const struct inquiry *inquiry)
{
    int64_t length_us = EVERYSEC_US + stalls_patience_us(inquiry->stalls) +
                        stalls_tick_us(inquiry->stalls, inquiry->node, inquiry->life);
    return inquiry_last_calm(inquiry, STALL_PROCESS | STALL_DISK, length_us);
}

/* A full sync or a CONFIG SET leaves the AOF without a base until a rewrite has ended. */
static bool has_whole_aof(const struct inquiry *inquiry)
{
    const struct tenure *tenure = &inquiry->facts->tenures.items[inquiry->tenure];
    if (tenure->starts_process && tenure_is_primary(tenure) &&
        slice_is(inquiry_setting_since(inquiry, "appendonly", "", inquiry->life.low), "yes")) {
        return true;
    }
    int64_t calm =
        inquiry_last_calm(inquiry, STALL_PROCESS | STALL_SNAPSHOTS, inquiry->snapshot_us);
    return calm != INT64_MIN &&
           slice_is(inquiry_setting_since(inquiry, "appendonly", "", calm), "yes") &&
           !stalls_touch(inquiry->stalls, inquiry->node, STALL_DISK, inquiry->life);
}

static void note_waitaofs(struct inquiry *inquiry)
{
    wait_array waits = waits_for_own_disk(inquiry->facts);
    ARRAY_EACH(wait, &waits) {
        if (wait->replicas > 0 && wait->write->tenure == inquiry->tenure) {
            inquiry_note_write(inquiry, wait->write);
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
                inquiry_note_write(inquiry, *unit);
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

static bool is_forced_shutdown(const struct history_operation *order)
{
    bool is_forced = false;
    for (size_t i = 1; slice_is(order->args[0], "shutdown") && i < order->count; i++) {
        is_forced |= slice_is(order->args[i], "force");
    }
    return is_forced;
}

/* SHUTDOWN FORCE ends a node whose disk will not take the first base of its AOF. */
static bool gave_up_on_disk(const struct inquiry *inquiry)
{
    struct range end = {inquiry->life.high, inquiry->life.high};
    if (!stalls_touch(inquiry->stalls, inquiry->node, STALL_DISK_FAULT, end)) {
        return false;
    }
    ARRAY_EACH(order, &inquiry->facts->history->operations) {
        if (order->node == inquiry->node && order->start > inquiry->life.low &&
            order->end >= end.low &&
            order->start - stalls_patience_us(inquiry->stalls) <= end.high &&
            is_forced_shutdown(order)) {
            return true;
        }
    }
    return false;
}

void inquiry_follow_aof(struct inquiry *inquiry)
{
    note_waitaofs(inquiry);
    note_switches_off(inquiry);
    bool is_stopped =
        inquiry->ending == EVENT_STOP && !gave_up_on_disk(inquiry) &&
        slice_is(inquiry_setting_since(inquiry, "appendonly", "", inquiry->life.high), "yes");
    if (!is_stopped && !has_whole_aof(inquiry)) {
        return;
    }
    struct slice policy =
        inquiry_setting_since(inquiry, "appendfsync", "everysec", inquiry->life.low);
    bool is_always = slice_is(policy, "always");
    /* While a sync runs, Redis and Valkey answer clients and put off the write, not only its sync.
     */
    bool needs_sync = inquiry->ending == EVENT_POWER_LOSS ||
                      (!is_stopped && !slice_is_among(policy, "always no") &&
                       !inquiry->facts->nodes[inquiry->node].is_lapse_server);
    if (inquiry_has_sound_disk_at_end(inquiry) && inquiry->ending != EVENT_CRASH &&
        (is_always || !needs_sync)) {
        inquiry_note_time(inquiry, inquiry->facts->tenures.items[inquiry->tenure].until);
        if (is_always) {
            note_streamed_write(inquiry);
        }
    } else if (is_always) {
        inquiry_note_write_by(inquiry, TIME_NEVER, 0);
    } else if (!needs_sync) {
        inquiry_note_write_by(inquiry, inquiry_last_calm(inquiry, STALL_DISK, 0), 0);
    } else {
        int64_t calm = last_time_to_sync(inquiry);
        policy =
            inquiry_setting_since(inquiry, "appendfsync", "everysec", MAX(calm, inquiry->life.low));
        inquiry_note_write_by(inquiry, slice_is_among(policy, "always everysec") ? calm : INT64_MIN,
                              0);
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
            inquiry_note_time(inquiry, wait->write->start);
        }
    }
    ARRAY_FREE(&waits);
}

/* What a replica had at a time is known from its acknowledgements. */
void inquiry_follow_aof_of_replica(struct inquiry *inquiry)
{
    note_waitaofs_of_primary(inquiry);
    struct slice policy =
        inquiry_setting_since(inquiry, "appendfsync", "everysec", inquiry->life.low);
    if (has_whole_aof(inquiry) &&
        (inquiry->ending != EVENT_POWER_LOSS || slice_is_among(policy, "always everysec"))) {
        inquiry_note_time(inquiry, last_time_to_sync(inquiry));
    }
}
