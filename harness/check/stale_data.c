/*
 * With replica-serve-stale-data no, a replica answers for keys only while it has a link. Findings
 * count as stale-read.
 */
#include "harness/check/checks.h"

/* A fault can keep the end of a link from the replica, and a paused one need not read its link. */
static bool may_think_itself_linked(const struct checking *checking, const struct unit *read)
{
    int64_t since = read->start - stalls_patience_us(&checking->stalls);
    int64_t process_end = tenures_process_end(&checking->facts.tenures, read->node, read->start);
    const struct history_link *last = NULL;
    ARRAY_EACH(link, &checking->history->links) {
        if (link->replica != read->node || link->start > read->end ||
            tenures_process_end(&checking->facts.tenures, read->node, link->start) != process_end) {
            continue;
        }
        if (link->closed >= since) {
            return true;
        }
        last = link;
    }
    return last != NULL &&
           (stalls_touch_link(&checking->stalls, last, (struct range){last->closed, read->end}) ||
            stalls_touch(&checking->stalls, read->node, STALL_PAUSE,
                         (struct range){since, read->end}));
}

static bool is_answered_read(const struct facts *facts, const struct unit *unit)
{
    return unit->tenure != NO_TENURE && !tenure_is_primary(&facts->tenures.items[unit->tenure]) &&
           unit->answer != NO_OPERATION && unit->call_count == 1 && !unit->is_script &&
           unit->key_count > 0 && unit->calls->reply != NULL &&
           unit->calls->reply->type != RESP_ERROR;
}

/* One finding for each node stands for the rest. */
static void judge_node(struct checking *checking, int node)
{
    const struct facts *facts = &checking->facts;
    struct slice serves = stalls_setting(&checking->stalls, node, "replica-serve-stale-data", "yes",
                                         (struct range){0, facts->duration});
    if (!slice_is(serves, "no")) {
        return;
    }
    ARRAY_EACH(each, &facts->units) {
        const struct unit *read = *each;
        if (read->node == node && is_answered_read(facts, read) &&
            !may_think_itself_linked(checking, read)) {
            struct finding finding =
                finding_about(checking, read->keys[0], VERDICT_VIOLATION, node);
            finding_cite(&finding, read);
            finding.topic = "no link";
            checking_report(checking, CHECK_STALE_READ, finding,
                            "%s %s with no link to its primary, under replica-serve-stale-data no",
                            phrase_node(checking, node), phrase_reply(checking, read));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    if (history->links.count == 0 || history->dropped > 0) {
        return;
    }
    for (int node = 0; node < (int)history->nodes.count; node++) {
        judge_node(checking, node);
    }
}

const struct check stale_data_check = {.judge = judge};
