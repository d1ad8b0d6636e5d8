/*
 * A primary that has save points takes no write while its last snapshot has failed. Findings count
 * as lost-write.
 */
#include "harness/check/checks.h"

/* Its `data` is NULL unless this is an INFO that reports a failed snapshot. */
static struct slice last_save_before_failure(const struct history_operation *operation)
{
    struct slice saved = {0};
    bool has_failed = false;
    if (operation->reply == NULL || !slice_is(operation->args[0], "info")) {
        return saved;
    }
    for (struct slice rest = operation->reply->text; rest.length > 0;) {
        struct slice line = slice_take_line(&rest);
        has_failed |= slice_is(line, "rdb_last_bgsave_status:err");
        saved = slice_starts_with(line, "rdb_last_save_time:") ? line : saved;
    }
    return has_failed ? saved : (struct slice){0};
}

static bool must_refuse(const struct checking *checking, int node, struct range during)
{
    const struct stalls *stalls = &checking->stalls;
    return stalls_setting(stalls, node, "save", "", during).length > 0 &&
           slice_is(stalls_setting(stalls, node, "stop-writes-on-bgsave-error", "yes", during),
                    "yes");
}

static void judge_between(struct checking *checking, size_t first, size_t last)
{
    const struct history_operation *operations = checking->history->operations.items;
    int node = operations[first].node;
    struct range during = {operations[first].end, operations[last].start};
    int tenure = tenures_find(&checking->facts.tenures, node, during.low, during.high);
    if (tenure == NO_TENURE || !tenure_is_primary(&checking->facts.tenures.items[tenure]) ||
        !must_refuse(checking, node, during)) {
        return;
    }
    ARRAY_EACH(each, &checking->facts.units) {
        const struct unit *write = *each;
        if (write->node == node && write->start >= during.low && write->end <= during.high &&
            unit_surely_wrote(write)) {
            struct finding finding =
                finding_about(checking, write->keys[0], VERDICT_VIOLATION, node);
            finding_cite_operation(&finding, first);
            finding_cite(&finding, write);
            finding.topic = "failed save";
            checking_report(checking, CHECK_LOST_WRITE, finding,
                            "%s took a write to %s while it could not save, under "
                            "stop-writes-on-bgsave-error yes",
                            phrase_node(checking, node), phrase_key(checking, write->keys[0]));
            return;
        }
    }
}

static void judge(struct checking *checking)
{
    const struct history *history = checking->history;
    struct {
        size_t operation;
        struct slice saved;
    } reports[HISTORY_MAX_NODES] = {0};
    for (size_t i = 0; i < history->operations.count; i++) {
        int node = history->operations.items[i].node;
        struct slice saved = last_save_before_failure(&history->operations.items[i]);
        if (saved.data == NULL) {
            continue;
        }
        if (reports[node].saved.data != NULL && slice_equal(saved, reports[node].saved)) {
            judge_between(checking, reports[node].operation, i);
        }
        reports[node].operation = i;
        reports[node].saved = saved;
    }
}

const struct check failed_save_check = {.only_with = "info", .judge = judge};
