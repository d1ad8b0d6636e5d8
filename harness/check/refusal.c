/*
 * A primary refuses a write only for a cause, and takes writes again once it has its replicas and
 * its disk, and its pause is over.
 * Findings count as stuck.
 */
#include "base/clock.h"
#include "harness/check/checks.h"
#include "harness/check/facts/hearing.h"
#include "harness/check/facts/sessions.h"

/* A replica acknowledges once a second, and its primary counts them once a second. */
#define COUNTED_WITHIN_US (3 * SECOND)

enum {
    LEAST_SURE_LAG = 2 /* seconds. A sound replica can exceed a smaller one by rounding */
};

static bool has_enough_replicas(const struct checking *checking,
                                const struct history_operation *write)
{
    const struct stalls *stalls = &checking->stalls;
    int64_t patience_us = stalls_patience_us(stalls);
    struct range during = {write->start - COUNTED_WITHIN_US - patience_us,
                           write->end + patience_us};
    int64_t wanted = stalls_number(stalls, write->node, "min-replicas-to-write", "-1", during);
    int64_t lag = stalls_number(stalls, write->node, "min-replicas-max-lag", "10", during);
    if (lag == 0) {
        return true; /* which turns the rule off */
    }
    if (wanted < 0 || lag < LEAST_SURE_LAG ||
        !clock_is_steady(&checking->facts.nodes[write->node].clock, during.low, during.high)) {
        return false;
    }
    return links_surely_heard(stalls, write->node, during) >= wanted;
}

/* A disk can also fail without the harness, so only one that it broke and mended counts. */
static bool has_mended_disk(const struct checking *checking, const struct history_operation *write)
{
    const struct stalls *stalls = &checking->stalls;
    struct range lately = {write->start - stalls_snapshot_us(stalls, write->node), write->end};
    return stalls_touch(stalls, write->node, STALL_DISK, (struct range){0, write->start}) &&
           !stalls_touch(stalls, write->node, STALL_PROCESS | STALL_DISK | STALL_SNAPSHOTS, lately);
}

/* Redis tries a failed snapshot again only at a save point, but any SAVE that works will do. */
static bool has_saved_again(const struct checking *checking, const struct history_operation *write)
{
    const struct stalls *stalls = &checking->stalls;
    if (checking->facts.nodes[write->node].is_lapse_server && has_mended_disk(checking, write) &&
        stalls_setting(stalls, write->node, "save", "", (struct range){0, write->end}).length > 0) {
        return true;
    }
    for (const struct history_operation *save = write;
         save > checking->history->operations.items;) {
        save--;
        if (save->node == write->node && slice_is(save->args[0], "save") && save->reply != NULL &&
            slice_is(save->reply->text, "ok") && save->end < write->start) {
            return stalls_touch(stalls, write->node, STALL_DISK, (struct range){0, save->start}) &&
                   !stalls_touch(stalls, write->node, STALL_PROCESS,
                                 (struct range){save->end + 1, write->end});
        }
    }
    return false;
}

static bool ignores_failed_saves(const struct checking *checking,
                                 const struct history_operation *write)
{
    const struct stalls *stalls = &checking->stalls;
    struct range during = {write->start, write->end};
    return stalls_has_no_save_points(stalls, write->node, during) ||
           slice_is(
               stalls_setting(stalls, write->node, "stop-writes-on-bgsave-error", "yes", during),
               "no");
}

static bool is_in_transaction(const struct facts *facts, const struct history_operation *write)
{
    const struct history_operation *operations = facts->history->operations.items;
    int session = facts->places[write - operations].session;
    for (size_t i = (size_t)(write - operations); i-- > 0;) {
        if (facts->places[i].session == session &&
            slice_is_among(operations[i].args[0], "multi exec discard")) {
            return slice_is(operations[i].args[0], "multi");
        }
    }
    return facts->history->dropped > 0;
}

/* These are how an operator makes room, though it takes memory to queue one. */
static bool needs_no_memory(const struct facts *facts, const struct history_operation *write)
{
    return slice_is_among(write->args[0],
                          "del unlink expire pexpire expireat pexpireat flushdb flushall") &&
           !is_in_transaction(facts, write);
}

static bool is_on_replica(const struct facts *facts, const struct history_operation *write)
{
    int tenure = tenures_find(&facts->tenures, write->node, write->start, write->end);
    return tenure != NO_TENURE && !tenure_is_primary(&facts->tenures.items[tenure]) &&
           facts_knows_every_role(facts);
}

/* Some commands that touch no key still count as writes, as FUNCTION LOAD does, and SCRIPT LOAD on
 * Kvrocks. Redis refuses PING too, so that a monitor notices. */
static bool writes_nothing(const struct history_operation *operation)
{
    const struct model_command *command = model_command_find(operation->args, operation->count);
    return command != NULL && !(command->flags & MODEL_WRITES) &&
           (!(command->flags & MODEL_NO_DATA) ||
            slice_is_among(operation->args[0], "publish spublish"));
}

/* NULL unless it was refused without cause. */
static const char *complaint_about(const struct checking *checking,
                                   const struct history_operation *write)
{
    if (write->reply == NULL || write->reply->type != RESP_ERROR) {
        return NULL;
    }
    if (slice_starts_with(write->reply->text, "NOREPLICAS") &&
        has_enough_replicas(checking, write)) {
        return "replicas, though it had as many sound links as it needed";
    }
    if (slice_starts_with(write->reply->text, "NOREPLICAS") &&
        is_on_replica(&checking->facts, write)) {
        return "replicas, though it was a replica itself";
    }
    if (slice_starts_with(write->reply->text, "NOREPLICAS") && writes_nothing(write)) {
        return "replicas, though that command changes no key";
    }
    if (slice_starts_with(write->reply->text, "READONLY") && writes_nothing(write)) {
        return "the role of primary, though that command changes no key";
    }
    if (slice_starts_with(write->reply->text, "MISCONF") && writes_nothing(write)) {
        return "a disk, though that command changes no key";
    }
    if (slice_starts_with(write->reply->text, "MISCONF Errors writing to the AOF")) {
        return has_mended_disk(checking, write) ? "a disk, long after its disk was mended" : NULL;
    }
    if (slice_starts_with(write->reply->text, "OOM") && needs_no_memory(&checking->facts, write)) {
        return "memory, though that command needs none";
    }
    if (slice_starts_with(write->reply->text, "MISCONF") && ignores_failed_saves(checking, write)) {
        return "a snapshot, though its settings ask for none";
    }
    if (slice_starts_with(write->reply->text, "MISCONF") && has_saved_again(checking, write)) {
        return "a snapshot, though it could save again";
    }
    return NULL;
}

/* One finding for each node stands for the rest. */
static void judge_refusals(struct checking *checking)
{
    bool has_failed[HISTORY_MAX_NODES] = {0};
    for (size_t i = 0; i < checking->history->operations.count; i++) {
        const struct history_operation *write = &checking->history->operations.items[i];
        const char *complaint = has_failed[write->node] ? NULL : complaint_about(checking, write);
        if (complaint != NULL) {
            has_failed[write->node] = true;
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, write->node);
            finding_cite_operation(&finding, i);
            finding.start = write->start;
            finding.end = write->end;
            finding.topic = "refused write";
            checking_report(
                checking, CHECK_STUCK, finding, "At %s, %s refused a write for want of %s",
                phrase_time(checking, write->start), phrase_node(checking, write->node), complaint);
        }
    }
}

static bool is_held_after_pause(const struct checking *checking, const struct unit *write,
                                struct range last)
{
    const struct stalls *stalls = &checking->stalls;
    return last.low > write->start && write->call_count == 1 && !write->is_script &&
           !(write->calls->command->flags & MODEL_BLOCKS) &&
           stalls_touch(stalls, write->node, STALL_WRITES, (struct range){0, last.low}) &&
           !stalls_touch(stalls, write->node, STALL_REPLIES, last) &&
           last.high < tenures_process_end(&checking->facts.tenures, write->node, write->start) &&
           last.low > sessions_time_read(&checking->facts, write->answer);
}

/* A node is allowed the time of a snapshot, which also covers its slowest command. */
static void judge_held_writes(struct checking *checking, int node)
{
    const struct facts *facts = &checking->facts;
    if (facts->units.count == 0 ||
        !stalls_touch(&checking->stalls, node, STALL_WRITES,
                      (struct range){0, (*ARRAY_LAST(&facts->units))->start})) {
        return;
    }
    int64_t allowed_us = stalls_snapshot_us(&checking->stalls, node);
    struct sessions sessions = sessions_of(facts);
    ARRAY_EACH(each, &facts->units) {
        const struct unit *write = *each;
        if (write->node != node || !write->writes || write->answer == NO_OPERATION) {
            continue;
        }
        int64_t until = facts->history->operations.items[write->answer].end != TIME_NEVER
                            ? write->end
                            : sessions.lives[facts->places[write->answer].session].open_until;
        if (until > allowed_us &&
            is_held_after_pause(checking, write, (struct range){until - allowed_us, until})) {
            struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, node);
            finding_cite(&finding, write);
            finding.end = until;
            finding.topic = "held write";
            finding.size_us = until - write->start;
            checking_report(checking, CHECK_STUCK, finding,
                            "%s held a write for %s, long after its pause was over",
                            phrase_node(checking, node),
                            phrase_duration(checking, finding.size_us));
            break;
        }
    }
    sessions_free(&sessions);
}

static void judge(struct checking *checking)
{
    judge_refusals(checking);
    for (int node = 0; node < (int)checking->history->nodes.count; node++) {
        judge_held_writes(checking, node);
    }
}

const struct check refusal_check = {.judge = judge};
