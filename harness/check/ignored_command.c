/*
 * A node answers each command that does not block, once and in RESP. Without this, a command that
 * hangs its client would only have an unknown outcome. Findings count as stuck.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/sessions.h"

static void judge_bad_replies(struct checking *checking)
{
    ARRAY_EACH(event, &checking->history->events) {
        if (event->kind == EVENT_BAD_REPLY) {
            struct finding finding =
                finding_about(checking, NO_KEY, VERDICT_VIOLATION, event->node);
            finding.start = event->start;
            finding.end = event->end;
            finding.topic = "bad reply";
            checking_report(checking, CHECK_STUCK, finding, "At %s, %s broke the protocol: %s",
                            phrase_time(checking, event->start), phrase_node(checking, event->node),
                            phrase_bytes(checking, event->text));
        }
    }
}

static bool owes_prompt_reply(const struct history_operation *operation)
{
    const struct model_command *command = model_command_find(operation->args, operation->count);
    return slice_is(operation->args[0], "exec") ||
           (command != NULL && !(command->flags & (MODEL_BLOCKS | MODEL_NO_DATA)));
}

/* That shows that it was neither loading nor busy with one long command. */
static bool served_another(const struct history *history, size_t index, struct range during)
{
    for (size_t i = index + 1;
         i < history->operations.count && history->operations.items[i].start < during.high; i++) {
        const struct history_operation *other = &history->operations.items[i];
        if (other->node == history->operations.items[index].node && other->start > during.low &&
            other->end < during.high && other->reply != NULL && other->reply->type != RESP_ERROR) {
            return true;
        }
    }
    return false;
}

static bool has_muted_replies(const struct facts *facts, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        const struct history_operation *earlier = &facts->history->operations.items[i];
        if (facts->places[i].session == facts->places[index].session && earlier->count > 1 &&
            slice_is(earlier->args[0], "client") && slice_is(earlier->args[1], "reply")) {
            return true;
        }
    }
    return false;
}

static bool was_ignored(const struct checking *checking, size_t index, int64_t open_until)
{
    const struct facts *facts = &checking->facts;
    const struct history_operation *operation = &checking->history->operations.items[index];
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    struct range waited = {operation->start, open_until};
    /* Redis sees that a pause is over only at its next tick. */
    struct range lately = {waited.low - stalls_tick_us(&checking->stalls, operation->node, waited),
                           waited.high};
    return tenures_find(&facts->tenures, operation->node, waited.low, waited.high) != NO_TENURE &&
           waited.high < tenures_process_end(&facts->tenures, operation->node, waited.low) &&
           !stalls_touch(&checking->stalls, operation->node, STALL_REPLIES, lately) &&
           served_another(checking->history, index,
                          (struct range){waited.high - patience_us / 2, waited.high}) &&
           sessions_time_read(facts, index) <= waited.high - patience_us &&
           !has_muted_replies(facts, index);
}

static void report(struct checking *checking, size_t index, int64_t open_until)
{
    const struct history_operation *operation = &checking->history->operations.items[index];
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, operation->node);
    finding_cite_operation(&finding, index);
    finding.start = operation->start;
    finding.end = open_until;
    finding.size_us = finding.end - finding.start;
    finding.topic = "no reply";
    checking_report(checking, CHECK_STUCK, finding,
                    "%s left %s without a whole reply for %s, while it served other clients",
                    phrase_node(checking, operation->node),
                    phrase_bytes(checking, operation->args[0]),
                    phrase_duration(checking, finding.size_us));
}

/*
 * This trusts the recorder to have been prompt, so it is only for nodes that the harness ran, and
 * not under a Sentinel or in a Cluster, which pause clients with no record of it.
 */
static void judge(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    const struct history *history = checking->history;
    judge_bad_replies(checking);
    if (history->samples.count == 0 || history->dropped > 0 || !facts_knows_every_role(facts)) {
        return;
    }
    struct sessions sessions = sessions_of(facts);
    bool *is_waiting = allocate_zeroed(facts->session_count + 1, sizeof *is_waiting);
    int64_t patience_us = stalls_patience_us(&checking->stalls);
    for (size_t i = 0; i < history->operations.count; i++) {
        const struct history_operation *operation = &history->operations.items[i];
        int session = facts->places[i].session;
        /* The commands behind the first unanswered one only wait their turn. */
        if (operation->end != TIME_NEVER || is_waiting[session]) {
            continue;
        }
        is_waiting[session] = true;
        const struct session_life *life = &sessions.lives[session];
        if (life->open_until >= operation->start + patience_us &&
            (life->last_heard == NO_OPERATION || life->last_heard < i) &&
            owes_prompt_reply(operation) && was_ignored(checking, i, life->open_until)) {
            report(checking, i, life->open_until);
        }
    }
    free(is_waiting);
    sessions_free(&sessions);
}

const struct check ignored_command_check = {.judge = judge};
