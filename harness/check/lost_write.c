/* Acknowledged writes stay, through restarts and changes of primary. */
#include "harness/check/checks.h"
#include "harness/check/facts/local_keys.h"

static bool hear(struct checking *checking, const struct surprise *surprise)
{
    const struct unit *read = surprise->unit;
    struct finding finding = surprise_finding(checking, surprise);
    finding.size_us = 0;
    if (surprise->viewpoint == ACROSS_TENURES) {
        size_t beginning = checking->facts.tenures.items[read->tenure].cause;
        checking_report(
            checking, CHECK_LOST_WRITE, finding,
            "After %s, it %s, though %s surely held %s there%s", phrase_event(checking, beginning),
            phrase_reply(checking, read), phrase_key(checking, surprise->key),
            surprise_expectation(checking, surprise), surprise_consequence(checking, surprise));
        return true;
    }
    if (surprise->viewpoint != BY_CHANGE_OF_PRIMARY) {
        return false;
    }
    checking->facts.keys.all.items[surprise->key].was_seen_lost = true;
    checking_report(
        checking, CHECK_LOST_WRITE, finding,
        "%s lacked an acknowledged write to %s, which should have held %s, because %s without it%s",
        phrase_node(checking, read->node), phrase_key(checking, surprise->key),
        surprise_expectation(checking, surprise), phrase_event(checking, finding.cause),
        surprise_consequence(checking, surprise));
    return true;
}

struct handover {
    struct checking *checking;
    const struct tenure *heir;
    size_t failover;         /* the FAILOVER that promised to lose nothing, or NO_OPERATION */
    holding_array left;      /* by the old primary */
    holding_array inherited; /* by the heir */
};

static bool is_surely_lost(const struct handover *handover)
{
    const struct checking *checking = handover->checking;
    int64_t due_by_ms =
        facts_highest_primary_clock(&checking->facts, handover->heir->node, 0,
                                    checking->history->events.items[handover->heir->cause].end);
    ARRAY_EACH(left, &handover->left) {
        const struct unit *writer = holding_writer(left);
        if (holding_is_inherited(left) || writer == NULL || writer->answer == NO_OPERATION ||
            (writer->is_transfer && left->value == NULL) ||
            facts_may_have_evicted(&checking->facts, writer->node, left->value, writer->start,
                                   TIME_NEVER)) {
            return false;
        }
        ARRAY_EACH(inherited, &handover->inherited) {
            bool may_both_be_gone = model_value_matches(left->value, NULL, due_by_ms) &&
                                    model_value_matches(inherited->value, NULL, due_by_ms);
            if (may_both_be_gone || model_value_matches(left->value, inherited->value, due_by_ms)) {
                return false;
            }
        }
    }
    return true;
}

static const char *phrase_loss(struct checking *checking, const struct model_value *left,
                               const struct model_value *inherited)
{
    struct buffer text = {0};
    if (left != NULL && model_value_describe_extra(&text, left, inherited) > 0) {
        return phrase(checking, "which lost %s", phrase_keep(checking, &text));
    }
    if (inherited != NULL && model_value_describe_extra(&text, inherited, left) > 0) {
        return phrase(checking, "which got back %s", phrase_keep(checking, &text));
    }
    buffer_free(&text);
    return phrase(checking, "which should have held %s", phrase_value(checking, left));
}

static void report_broken_promise(const struct handover *handover, int key)
{
    struct checking *checking = handover->checking;
    const struct holding *left = &handover->left.items[0];
    struct finding finding = finding_about(checking, key, VERDICT_VIOLATION, handover->heir->node);
    finding_cite(&finding, holding_writer(left));
    finding_cite_operation(&finding, handover->failover);
    finding.topic = "FAILOVER";
    finding.end = MAX(finding.end, handover->heir->from);
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "FAILOVER handed over to %s without an acknowledged write to %s, %s",
                    phrase_node(checking, handover->heir->node), phrase_key(checking, key),
                    phrase_loss(checking, left->value, ARRAY_LAST(&handover->inherited)->value));
}

static bool promises_no_loss(const struct history_operation *failover)
{
    bool promises = failover->reply != NULL && failover->reply->type != RESP_ERROR;
    for (size_t i = 1; i < failover->count; i++) {
        promises &= !slice_is_among(failover->args[i], "force abort");
    }
    return promises;
}

/* Only if the two changed places, with no order but the old primary's last FAILOVER. */
static size_t find_failover(const struct history *history, const struct tenure *old,
                            const struct tenure *heir)
{
    const struct history_event *ending =
        old->ending == NO_EVENT ? NULL : &history->events.items[old->ending];
    if (ending == NULL || ending->kind != EVENT_FOLLOW || ending->peer != heir->node ||
        ending->start > history->events.items[heir->cause].end) {
        return NO_OPERATION;
    }
    size_t found = NO_OPERATION;
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        if (tenure_overlaps(old, operation->node, operation->start, operation->start) &&
            slice_is(operation->args[0], "failover")) {
            found = promises_no_loss(operation) ? i : NO_OPERATION;
        }
    }
    return found;
}

static void report_loss(const struct handover *handover, int key)
{
    struct checking *checking = handover->checking;
    const struct holding *left = &handover->left.items[0];
    if (handover->failover != NO_OPERATION) {
        report_broken_promise(handover, key);
        return;
    }
    bool is_collection = left->value != NULL && left->value->type != MODEL_STRING;
    if (checking->facts.keys.all.items[key].was_seen_lost && !is_collection) {
        return;
    }
    struct finding finding = finding_about(checking, key, VERDICT_ANOMALY, handover->heir->node);
    finding.cause = handover->heir->cause;
    finding_cite(&finding, holding_writer(left));
    finding.end = MAX(finding.end, handover->heir->from);
    checking_report(checking, CHECK_LOST_WRITE, finding,
                    "%s lacked an acknowledged write to %s, %s, because %s without it",
                    phrase_node(checking, handover->heir->node), phrase_key(checking, key),
                    phrase_loss(checking, left->value, ARRAY_LAST(&handover->inherited)->value),
                    phrase_event(checking, finding.cause));
}

/* In a FAILOVER, the old primary follows its heir before that is promoted. */
static int predecessor_of(const tenure_array *tenures, const struct tenure *heir)
{
    int upstream = tenures->items[heir->previous].upstream;
    int index = tenures_latest(tenures, upstream, heir->from - 1);
    const struct tenure *latest = index == NO_TENURE ? NULL : &tenures->items[index];
    bool has_given_way = latest != NULL && latest->upstream == heir->node &&
                         !latest->starts_process &&
                         tenure_is_primary(&tenures->items[latest->previous]);
    return has_given_way ? latest->previous : tenures_root(tenures, heir->node, heir->from - 1);
}

/* Then it is the heir's own data that goes. */
static bool rejoins(const tenure_array *tenures, const struct tenure *heir, int old)
{
    return heir->until < tenures->items[old].surely_until &&
           tenures_root(tenures, heir->node, heir->until + 1) == old;
}

/* A write is lost even if nobody asks for it again. */
static void judge_promotion(struct checking *checking, int heir)
{
    const tenure_array *tenures = &checking->facts.tenures;
    struct handover handover = {.checking = checking, .heir = &tenures->items[heir]};
    int old = predecessor_of(tenures, handover.heir);
    if (old == NO_TENURE || rejoins(tenures, handover.heir, old)) {
        return;
    }
    size_t key_count = checking->tenures[old].keys.count;
    handover.failover = find_failover(checking->history, &tenures->items[old], handover.heir);
    for (int key = 0; key < (int)key_count; key++) {
        const version_array *versions = timeline_versions(&checking->tenures[old], key);
        if (versions->count == 0 || (*ARRAY_LAST(versions))->from == INHERITED ||
            key_is_local(&checking->facts, key, handover.heir->node)) {
            continue;
        }
        handover.left.count = handover.inherited.count = 0;
        holdings_of_tenure(checking, old, key, (struct range){TIME_NEVER, TIME_NEVER},
                           &handover.left);
        holdings_of_tenure(checking, heir, key, (struct range){INHERITED, INHERITED},
                           &handover.inherited);
        checking_count(checking, CHECK_LOST_WRITE, 1);
        if (is_surely_lost(&handover) &&
            !holdings_are_in_doubt(
                checking, handover.heir->node, key,
                (struct range){holding_since(handover.left.items), TIME_NEVER})) {
            report_loss(&handover, key);
        }
    }
    ARRAY_FREE(&handover.left);
    ARRAY_FREE(&handover.inherited);
}

static void judge(struct checking *checking)
{
    ARRAY_EACH(tenure, &checking->facts.tenures) {
        if (tenure_is_primary(tenure) && !tenure->starts_process) {
            judge_promotion(checking, (int)(tenure - checking->facts.tenures.items));
        }
    }
}

const struct check lost_write_check = {.hear = hear, .judge = judge};
