/* Acknowledged writes stay, and WAIT counts only replicas that have them. */
#include <inttypes.h>

#include "harness/check/checkers.h"

static bool is_on_primary(const struct court *court, const struct access *access)
{
    return access->spell != NO_SPELL && spell_is_primary(&court->facts.spells.items[access->spell]);
}

static bool hear(struct court *court, const struct surprise *surprise)
{
    const struct access *read = surprise->access;
    if (surprise->viewpoint == ACROSS_TENURES) {
        size_t tenure_cause = court->facts.spells.items[read->spell].cause;
        court_file(court, CHECK_LOST_WRITE, surprise_finding(surprise, VERDICT_VIOLATION, NO_EVENT),
                   "After %s, it %s, though %s surely held %s there",
                   court_event(court, tenure_cause), surprise_reply(court, surprise),
                   court_cell(court, surprise->cell), surprise_expectation(court, surprise));
        return true;
    }
    size_t cause = surprise->viewpoint == IN_TRUE_TIME ? surprise_change_of_primary(court, surprise)
                                                       : NO_EVENT;
    if (cause == NO_EVENT ||
        (!is_on_primary(court, read) && surprise_hindrance(court, surprise) != NO_EVENT)) {
        return false;
    }
    court_count_evidence(court, CHECK_LOST_WRITE, 1);
    court_file(
        court, CHECK_LOST_WRITE, surprise_finding(surprise, VERDICT_ANOMALY, cause),
        "%s lacked an acknowledged write to %s, which should have held %s, because %s without it",
        court_node(court, read->node), court_cell(court, surprise->cell),
        surprise_expectation(court, surprise), court_event(court, cause));
    return true;
}

/* The stream's offset was at least this when the write began. */
static int64_t offset_before(const struct court *court, const struct access *write)
{
    const struct spell *tenure = &court->facts.spells.items[write->spell];
    int64_t offset = -1;
    ARRAY_EACH(link, &court->history->links) {
        if (link->primary != write->node || link->start < tenure->from ||
            link->start >= write->start) {
            continue;
        }
        size_t seen = 0;
        for (size_t high = link->commands.count; seen < high;) {
            size_t middle = seen + (high - seen) / 2;
            bool is_before = link->commands.items[middle].seen < write->start;
            seen = is_before ? middle + 1 : seen;
            high = is_before ? high : middle;
        }
        offset = MAX(offset, seen == 0 ? link->offset : link->commands.items[seen - 1].offset);
    }
    return offset;
}

static int64_t count_possible_holders(const struct court *court, const struct access *write,
                                      int64_t time)
{
    int64_t before = offset_before(court, write);
    int64_t holders = 0;
    ARRAY_EACH(link, &court->history->links) {
        /* A replica that reconnects names its offset in PSYNC, before its new link is recorded. */
        bool may_have_reconnected = link->start >= write->start || link->closed <= time;
        holders += link->primary == write->node && link->start <= time &&
                   link->closed >= write->start &&
                   (may_have_reconnected || link_acknowledged_by(link, time + 1) > before);
    }
    return holders;
}

static void judge_wait(struct court *court, const struct access *write, size_t index)
{
    const struct history_operation *wait = &court->history->operations.items[index];
    int64_t holders = count_possible_holders(court, write, wait->end);
    court_count_evidence(court, CHECK_LOST_WRITE, 1);
    if (wait->reply->integer <= holders) {
        return;
    }
    struct finding finding = finding_about(NULL, VERDICT_VIOLATION, wait->node);
    finding.db = write->db;
    finding.key = write->key;
    finding_cite(&finding, write);
    finding.operations[finding.operation_count++] = index;
    finding.end = wait->end;
    court_file(court, CHECK_LOST_WRITE, finding,
               "WAIT on %s counted %" PRId64 " for the write to %s, but only %" PRId64
               " can have acknowledged it",
               court_node(court, wait->node), wait->reply->integer,
               court_place(court, write->db, write->key, write->field), holders);
}

/* Only a write that surely reached the stream binds a later WAIT on its connection. */
static void judge_waits(struct court *court)
{
    const struct history *history = court->history;
    const struct access **last_writes =
        allocate_zeroed(history->clients.count + 1, sizeof *last_writes);
    const struct access *next = court->facts.accesses.items;
    const struct access *end = next + court->facts.accesses.count;
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        const struct access **write = &last_writes[operation->client];
        for (; next < end && next->link == NO_LINK && next->answer == i; next++) {
            bool is_streamed = next->certain && next->change == CHANGE_SET &&
                               next->deadline.kind != DEADLINE_AT &&
                               (next->guards == 0 || next->outcome == OUTCOME_APPLIED);
            *write = is_streamed && is_on_primary(court, next) ? next : *write;
        }
        if (*write != NULL && slice_is(operation->args[0], "wait") && operation->reply != NULL &&
            operation->reply->type == RESP_INTEGER && operation->node == (*write)->node &&
            operation->connection == history->operations.items[(*write)->answer].connection &&
            operation->end < court->facts.spells.items[(*write)->spell].surely_until) {
            judge_wait(court, *write, i);
        }
    }
    free(last_writes);
}

static void judge_acknowledgements(struct court *court, const struct history_link *link)
{
    ARRAY_EACH(command, &link->commands) {
        int64_t acknowledged = link_time_acknowledged(link, command->offset);
        if (acknowledged < command->delivered) {
            struct finding finding = finding_about(NULL, VERDICT_VIOLATION, link->replica);
            finding.start = finding.end = acknowledged;
            court_file(
                court, CHECK_LOST_WRITE, finding,
                "%s acknowledged offset %" PRId64 " at %s, before those bytes had reached it",
                court_node(court, link->replica), command->offset, court_time(court, acknowledged));
            return;
        }
    }
}

static void judge_history(struct court *court)
{
    if (court->history->links.count > 0) {
        judge_waits(court);
    }
    ARRAY_EACH(link, &court->history->links) {
        judge_acknowledgements(court, link);
    }
}

const struct checker lost_write_checker = {.hear = hear, .judge_history = judge_history};
