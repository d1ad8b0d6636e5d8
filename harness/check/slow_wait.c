/* WAIT and WAITAOF return once they have enough copies, and no sooner than their timeout if they
 * do not. Findings count as stuck. */
#include "base/bisect.h"
#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"

/* A second between syncs, one for which a write may be put off, and one between acknowledgements.
 */
#define SYNCED_WITHIN_US (3 * SECOND)

/* One that was answered. */
struct waiting {
    struct checking *checking;
    size_t index;
    const struct history_operation *operation;
    bool is_for_aof;
    int64_t wanted[2]; /* of the node's own disk, and of its replicas */
    int64_t got[2];
    int64_t timeout_ms;
    struct range during;
};

/* Whether the replica had by then acknowledged all that came before the request for its offset.
 * If none was sent, that is the primary's fault, as an acknowledgement is otherwise a second away.
 */
static bool could_have_answered(const struct checking *checking, size_t index, struct range during,
                                int64_t by)
{
    const struct history_link *link = &checking->history->links.items[index];
    size_t i;
    BISECT(i, link->commands.count, link->commands.items[i].seen < during.low);
    for (; i < link->commands.count && link->commands.items[i].seen < by; i++) {
        if (slice_is(link->commands.items[i].args[0], "replconf")) {
            int64_t offset = i == 0 ? link->offset : link->commands.items[i - 1].offset;
            return link_time_acknowledged(link, offset) < by;
        }
    }
    return link->unrecorded_from == TIME_NEVER && link_is_sound(&checking->stalls, index, during) &&
           !stalls_touch(&checking->stalls, link->replica, STALL_PAUSE, during);
}

static int64_t count_answers(const struct checking *checking, int node, struct range during,
                             int64_t by)
{
    int64_t count = 0;
    for (size_t i = 0; i < checking->history->links.count; i++) {
        const struct history_link *link = &checking->history->links.items[i];
        count += link->primary == node && link->start < during.low && link->closed > during.high &&
                 could_have_answered(checking, i, during, by) &&
                 !stalls_touch_link(&checking->stalls, link, during);
    }
    return count;
}

/* A full sync replaces the stream that the connection's earlier writes are in, so no replica will
 * acknowledge them. */
static bool outlived_its_stream(const struct facts *facts, size_t index)
{
    const struct history *history = facts->history;
    const struct history_operation *wait = &history->operations.items[index];
    int64_t synced = INT64_MIN;
    ARRAY_EACH(link, &history->links) {
        if (link->replica == wait->node && link->full && link->start < wait->start) {
            synced = MAX(synced, link->start);
        }
    }
    for (size_t i = 0; i < index; i++) {
        if (facts->places[i].session == facts->places[index].session &&
            history->operations.items[i].start < synced) {
            return true;
        }
    }
    return false;
}

/* Only lapse-server syncs because a WAITAOF asks it to. */
static bool syncs_in_time(const struct checking *checking, int node, bool is_asked,
                          struct range during)
{
    const struct stalls *stalls = &checking->stalls;
    return slice_is(stalls_setting(stalls, node, "appendonly", "no", during), "yes") &&
           (slice_is_among(stalls_setting(stalls, node, "appendfsync", "everysec", during),
                           "always everysec") ||
            (is_asked && checking->facts.nodes[node].is_lapse_server)) &&
           !checking->facts.nodes[node].clock.steps_back &&
           !stalls_touch(stalls, node, STALL_PROCESS | STALL_WRITES | STALL_SNAPSHOTS, during) &&
           !stalls_touch(stalls, node, STALL_DISK, (struct range){0, during.high});
}

/* An AOF may first have to be rewritten. */
static bool had_time_to_sync(const struct waiting *self)
{
    const struct checking *checking = self->checking;
    int node = self->operation->node;
    int64_t replicas = 0;
    for (size_t i = 0; i < checking->facts.links.count; i++) {
        const struct history_link *link = &checking->history->links.items[i];
        replicas += link->primary == node && link_is_sound(&checking->stalls, i, self->during) &&
                    syncs_in_time(checking, link->replica, false, self->during);
    }
    return self->during.high - self->during.low >
               SYNCED_WITHIN_US + stalls_snapshot_us(&checking->stalls, node) &&
           replicas >= self->wanted[1] &&
           (self->wanted[0] == 0 || syncs_in_time(checking, node, true, self->during));
}

static bool is_late(const struct waiting *self)
{
    const struct checking *checking = self->checking;
    int node = self->operation->node;
    int64_t by = self->during.high - stalls_patience_us(&checking->stalls);
    return self->during.low < by && self->wanted[0] + self->wanted[1] > 0 &&
           (self->is_for_aof
                ? had_time_to_sync(self)
                : count_answers(checking, node, self->during, by) >= self->wanted[1]) &&
           !stalls_touch(&checking->stalls, node, STALL_WRITES | STALL_CLIENTS, self->during) &&
           !outlived_its_stream(&checking->facts, self->index);
}

/* Redis times a timeout on its wall clock. */
static bool is_early(const struct waiting *self)
{
    const struct history *history = self->checking->history;
    const struct history_operation *wait = self->operation;
    int64_t waited_us = wait->end - wait->start + TIMEOUT_ERROR_US + history->clock_error_us;
    const struct facts *facts = &self->checking->facts;
    return (self->got[0] < self->wanted[0] || self->got[1] < self->wanted[1]) &&
           (self->timeout_ms <= 0 || waited_us / MILLISECOND < self->timeout_ms) &&
           !facts->has_unblock &&
           clock_is_steady(&facts->nodes[wait->node].clock, wait->start, wait->end);
}

static void report(const struct waiting *self, const char *complaint)
{
    struct checking *checking = self->checking;
    int node = self->operation->node;
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, node);
    finding_cite_operation(&finding, self->index);
    finding.start = self->during.low;
    finding.end = self->during.high;
    finding.size_us = finding.end - finding.start;
    finding.topic = self->is_for_aof ? "WAITAOF" : "WAIT";
    checking_report(checking, CHECK_STUCK, finding, "%s kept a client in %s for %s, %s",
                    phrase_node(checking, node), finding.topic,
                    phrase_duration(checking, finding.size_us), complaint);
}

/* WAIT is WAITAOF without its first argument and its first count. */
static bool read_waiting(struct waiting *self)
{
    const struct history_operation *wait = self->operation;
    const struct resp_value *reply = wait->reply;
    self->is_for_aof = slice_is(wait->args[0], "waitaof");
    if (reply == NULL ||
        (self->is_for_aof ? reply->type != RESP_ARRAY || reply->count != 2
                          : reply->type != RESP_INTEGER) ||
        wait->count != 3U + self->is_for_aof) {
        return false;
    }
    self->got[0] = self->is_for_aof ? reply->items[0].integer : 0;
    self->got[1] = self->is_for_aof ? reply->items[1].integer : reply->integer;
    self->during =
        (struct range){sessions_time_read(&self->checking->facts, self->index), wait->end};
    return (!self->is_for_aof || parse_int64(wait->args[1], &self->wanted[0])) &&
           parse_int64(wait->args[wait->count - 2], &self->wanted[1]) &&
           parse_int64(wait->args[wait->count - 1], &self->timeout_ms) &&
           MIN(self->wanted[0], self->wanted[1]) >= 0 && self->wanted[0] <= 1 &&
           self->wanted[1] <= HISTORY_MAX_NODES;
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    for (size_t i = 0; i < history->operations.count && history->links.count > 0; i++) {
        struct waiting waiting = {checking, i, &history->operations.items[i], .is_for_aof = false};
        if (!slice_is_among(waiting.operation->args[0], "wait waitaof") ||
            !read_waiting(&waiting)) {
            continue;
        }
        if (is_late(&waiting)) {
            report(&waiting, "long after it could have had enough copies");
        } else if (is_early(&waiting)) {
            report(&waiting, "and gave up before its timeout");
        }
    }
}

const struct check slow_wait_check = {.only_with = "wait waitaof", .judge = judge};
