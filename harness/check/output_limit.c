/*
 * A primary drops a replica whose unsent stream has outgrown a given client-output-buffer-limit.
 * Otherwise one stalled replica could take all its memory. Findings count as stuck.
 */
#include <inttypes.h>

#include "base/number.h"
#include "harness/check/checks.h"

/* What it may have sent, but the proxy not yet read. A kernel lets its buffers grow. */
#define SIMULATED_SOCKET_BYTES ((int64_t)(320 * KIB))
#define REAL_SOCKET_BYTES ((int64_t)(64 * MIB))

/* 0 unless it and the backlog are given. Servers do not count what the backlog holds anyway. */
static int64_t hard_limit_of(const struct stalls *stalls, const struct history_link *link)
{
    struct range life = {link->start, link->closed};
    struct slice words =
        stalls_setting(stalls, link->primary, "client-output-buffer-limit", "", life);
    struct slice size = stalls_setting(stalls, link->primary, "repl-backlog-size", "", life);
    int64_t limit;
    int64_t backlog;
    bool is_given = slice_is_among(slice_take_until(&words, ' '), "replica slave") &&
                    parse_bytes(slice_take_until(&words, ' '), &limit) && limit > 0 &&
                    parse_bytes(size, &backlog);
    return is_given ? MAX(limit, backlog) : 0;
}

/* How much it surely held for the link. That counts only if it all came on that link in the end. */
static int64_t unsent_at(const struct history *history, const struct history_link *link,
                         const struct history_sample *sample)
{
    const struct history_command *last = ARRAY_LAST(&link->commands);
    if (sample->start <= link->start || sample->end >= last->seen ||
        sample->offset > last->offset) {
        return 0;
    }
    const struct history_command *unread = link->commands.items;
    while (unread->seen <= sample->end) {
        unread++;
    }
    return sample->offset - unread->offset -
           (history->clock_error_us > 0 ? REAL_SOCKET_BYTES : SIMULATED_SOCKET_BYTES);
}

static void judge_link(struct checking *checking, const struct history_link *link)
{
    int64_t limit = hard_limit_of(&checking->stalls, link);
    if (limit == 0) {
        return;
    }
    ARRAY_EACH(each, &checking->facts.nodes[link->primary].samples) {
        const struct history_sample *sample = *each;
        int64_t unsent = unsent_at(checking->history, link, sample);
        if (unsent > limit) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, link->primary);
            finding.start = sample->start;
            finding.end = sample->end;
            finding.topic = "output limit";
            checking_report(checking, CHECK_STUCK, finding,
                            "At %s, %s held at least %" PRId64
                            " bytes for %s, past its client-output-buffer-limit, but kept the link",
                            phrase_time(checking, sample->start),
                            phrase_node(checking, link->primary), unsent,
                            phrase_node(checking, link->replica));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    ARRAY_EACH(link, &checking->history->links) {
        if (link->commands.count > 0 && checking->history->dropped == 0) {
            judge_link(checking, link);
        }
    }
}

const struct check output_limit_check = {.judge = judge};
