/*
 * A primary drops a replica whose unsent stream has outgrown a given client-output-buffer-limit.
 * Otherwise one stalled replica could take all its memory. Findings count as stuck.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"

/* What it may have sent, but the proxy not yet read. A kernel lets its buffers grow. */
#define SIMULATED_SOCKET_BYTES ((int64_t)(320 * KIB))
#define REAL_SOCKET_BYTES ((int64_t)(64 * MIB))

/* Each is 0 if there is none. */
struct limits {
    int64_t hard;
    int64_t soft;
    int64_t soft_seconds;
};

/* None unless they and the backlog are given. Servers do not count what the backlog holds anyway.
 */
static struct limits limits_of(const struct stalls *stalls, const struct history_link *link)
{
    struct range life = {link->start, link->closed};
    struct slice words =
        stalls_setting(stalls, link->primary, "client-output-buffer-limit", "", life);
    struct slice size = stalls_setting(stalls, link->primary, "repl-backlog-size", "", life);
    struct limits given;
    int64_t backlog;
    bool is_given = slice_is_among(slice_take_until(&words, ' '), "replica slave") &&
                    parse_bytes(slice_take_until(&words, ' '), &given.hard) &&
                    parse_bytes(slice_take_until(&words, ' '), &given.soft) &&
                    parse_int64(words, &given.soft_seconds) && given.soft_seconds < INT32_MAX &&
                    parse_bytes(size, &backlog);
    if (!is_given) {
        return (struct limits){0};
    }
    return (struct limits){given.hard > 0 ? MAX(given.hard, backlog) : 0,
                           given.soft > 0 ? MAX(given.soft, backlog) : 0, given.soft_seconds};
}

/* The first that the proxy read after the sample. There must be one. */
static const struct history_command *next_read(const struct history_link *link,
                                               const struct history_sample *sample)
{
    const struct history_command *unread = link->commands.items;
    while (unread->seen <= sample->end) {
        unread++;
    }
    return unread;
}

/* Redis looks at the limits only when it has more to send. */
static bool takes_write(const struct facts *facts, int node, struct range during)
{
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit->node == node && unit->start > during.low && unit->end < during.high &&
            unit->call_count == 1 && unit->calls->count == 3 &&
            slice_is(unit->calls->args[0], "set") && unit->calls->reply != NULL &&
            unit->calls->reply->type != RESP_ERROR) {
            return true;
        }
    }
    return false;
}

/* Servers count its time in whole seconds of their wall clocks. */
static bool outlasts_soft_limit(const struct facts *facts, const struct history_link *link,
                                const struct history_sample *sample, int64_t seconds)
{
    int64_t held_until = next_read(link, sample)->seen;
    return !sample->is_replica &&
           clock_is_steady(&facts->nodes[link->primary].clock, link->start, held_until) &&
           takes_write(facts, link->primary,
                       (struct range){sample->end + (seconds + 2) * SECOND, held_until});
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
    return sample->offset - next_read(link, sample)->offset -
           (history->clock_error_us > 0 ? REAL_SOCKET_BYTES : SIMULATED_SOCKET_BYTES);
}

static void judge_link(struct checking *checking, const struct history_link *link)
{
    struct limits limits = limits_of(&checking->stalls, link);
    if (limits.hard == 0 && limits.soft == 0) {
        return;
    }
    ARRAY_EACH(each, &checking->facts.nodes[link->primary].samples) {
        const struct history_sample *sample = *each;
        int64_t unsent = unsent_at(checking->history, link, sample);
        if ((limits.hard > 0 && unsent > limits.hard) ||
            (limits.soft > 0 && unsent > limits.soft &&
             outlasts_soft_limit(&checking->facts, link, sample, limits.soft_seconds))) {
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
