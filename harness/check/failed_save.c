/*
 * A primary takes no write while its AOF is failing or, if it has save points, while its last
 * snapshot has failed. Findings count as lost-write.
 */
#include "harness/check/checks.h"
#include "harness/check/facts/reports.h"

static bool stops_on_failed_save(const struct stalls *stalls, int node, struct range during)
{
    return stalls_setting(stalls, node, "save", "", during).length > 0 &&
           slice_is(stalls_setting(stalls, node, "stop-writes-on-bgsave-error", "yes", during),
                    "yes");
}

static bool keeps_aof(const struct stalls *stalls, int node, struct range during)
{
    return slice_is(stalls_setting(stalls, node, "appendonly", "no", during), "yes");
}

static const struct failure {
    const char *status;   /* the field of INFO that reports it */
    const char *progress; /* the one that would show a recovery in between */
    bool (*must_refuse)(const struct stalls *stalls, int node, struct range during);
    const char *description;
} failures[] = {
    {"rdb_last_bgsave_status", "rdb_last_save_time", stops_on_failed_save,
     "it could not save, under stop-writes-on-bgsave-error yes"},
    {"aof_last_write_status", "aof_current_size", keeps_aof, "it could not write its AOF"},
};

/* Its `data` is NULL unless this is an INFO that reports that failure. */
static struct slice progress_before(const struct failure *failure,
                                    const struct history_operation *operation)
{
    return slice_is(report_field(operation, failure->status), "err")
               ? report_field(operation, failure->progress)
               : (struct slice){0};
}

static bool is_answered_get(const struct unit *unit)
{
    return unit->call_count == 1 && unit->key_count == 1 && slice_is(unit->calls->args[0], "get") &&
           unit->calls->reply != NULL && unit->calls->reply->type == RESP_BULK;
}

/* An error from a failing AOF leaves a write's outcome open, so only two reads can show it. */
static const struct unit *find_sign_of_write(const struct facts *facts, int node,
                                             struct range during)
{
    const struct unit *read = NULL;
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit->node != node || unit->start < during.low || unit->end > during.high) {
            continue;
        }
        if (unit_surely_wrote(unit) ||
            (read != NULL && is_answered_get(unit) && read->keys[0] == unit->keys[0] &&
             !slice_equal(read->calls->reply->text, unit->calls->reply->text))) {
            return unit;
        }
        read = is_answered_get(unit) ? unit : read;
    }
    return NULL;
}

static void judge_between(struct checking *checking, const struct failure *failure, size_t first,
                          size_t last)
{
    const struct history_operation *operations = checking->history->operations.items;
    int node = operations[first].node;
    struct range during = {operations[first].end, operations[last].start};
    int tenure = tenures_find(&checking->facts.tenures, node, during.low, during.high);
    if (tenure == NO_TENURE || !tenure_is_primary(&checking->facts.tenures.items[tenure]) ||
        !failure->must_refuse(&checking->stalls, node, during)) {
        return;
    }
    const struct unit *sign = find_sign_of_write(&checking->facts, node, during);
    if (sign != NULL) {
        struct finding finding = finding_about(checking, sign->keys[0], VERDICT_VIOLATION, node);
        finding_cite_operation(&finding, first);
        finding_cite(&finding, sign);
        finding.topic = "failed save";
        checking_report(checking, CHECK_LOST_WRITE, finding, "%s took a write to %s while %s",
                        phrase_node(checking, node), phrase_key(checking, sign->keys[0]),
                        failure->description);
    }
}

static void judge_failure(struct checking *checking, const struct failure *failure)
{
    const struct history *history = checking->history;
    struct {
        size_t operation;
        struct slice progress;
    } reports[HISTORY_MAX_NODES] = {0};
    for (size_t i = 0; i < history->operations.count; i++) {
        int node = history->operations.items[i].node;
        struct slice progress = progress_before(failure, &history->operations.items[i]);
        if (progress.data == NULL) {
            continue;
        }
        if (reports[node].progress.data != NULL && slice_equal(progress, reports[node].progress)) {
            judge_between(checking, failure, reports[node].operation, i);
        }
        reports[node].operation = i;
        reports[node].progress = progress;
    }
}

static void judge(struct checking *checking)
{
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        judge_failure(checking, &failures[i]);
    }
}

const struct check failed_save_check = {.only_with = "info", .judge = judge};
