#include "harness/report/outcome.h"

static const struct outcome by_verdict[] = {
    [VERDICT_NOT_EXERCISED] = {"Not exercised", "pass", "quiet", 0},
    [VERDICT_PASS] = {"Pass", "pass", "good", 1},
    [VERDICT_ANOMALY] = {"Anomaly", "pass", "warning", 2},
    [VERDICT_INCONCLUSIVE] = {"Inconclusive", "inconclusive", "unsure", 3},
    [VERDICT_VIOLATION] = {"Violation", "fail", "bad", 5},
};

static const struct outcome failed = {"Failed", "fail", "bad", 4};

const struct outcome *outcome_of_verdict(enum verdict verdict)
{
    return &by_verdict[verdict];
}

const struct outcome *outcome_of(const struct report *report)
{
    enum verdict verdict = report->judgement->verdict;
    if (report->failure != NULL && verdict != VERDICT_VIOLATION) {
        return &failed;
    }
    bool steps_held = verdict == VERDICT_NOT_EXERCISED && report->step_count > 0;
    return &by_verdict[steps_held ? VERDICT_PASS : verdict];
}

const struct report *outcome_worst(const struct report *reports, size_t count)
{
    const struct report *worst = reports;
    for (size_t i = 1; i < count; i++) {
        if (outcome_of(&reports[i])->rank > outcome_of(worst)->rank) {
            worst = &reports[i];
        }
    }
    return worst;
}

size_t outcome_count_findings(const struct check_result *result)
{
    return result->violations + result->anomalies + result->undecided;
}

void outcome_order_checks(const struct judgement *judgement, enum check_id order[CHECK_COUNT])
{
    /* Among equal verdicts, what harms an application most directly comes first. */
    static const bool is_urgent[CHECK_COUNT] = {
        [CHECK_DOUBLE_LOCK] = true, [CHECK_DIVERGENCE] = true};
    size_t count = 0;
    for (int rank = 2 * VERDICT_VIOLATION + 1; rank >= 0; rank--) {
        for (enum check_id check = 0; check < CHECK_COUNT; check++) {
            if (2 * (int)judgement->checks[check].verdict + is_urgent[check] == rank) {
                order[count++] = check;
            }
        }
    }
}

static const struct finding *leading_finding(const struct judgement *judgement)
{
    enum check_id order[CHECK_COUNT] = {0};
    outcome_order_checks(judgement, order);
    const struct check_result *result = &judgement->checks[order[0]];
    return result->findings.count > 0 ? &result->findings.items[0] : NULL;
}

static void summarize_passes(struct buffer *out, const struct report *report)
{
    size_t passed = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        passed += report->judgement->checks[check].verdict == VERDICT_PASS;
    }
    buffer_append_text(out, report->step_count > 0 ? "Every step went as expected. " : "");
    if (passed == 0) {
        buffer_append_text(out, "The history gave the checks nothing to judge.");
    } else if (passed == CHECK_COUNT) {
        buffer_printf(out, "All %d checks passed.", CHECK_COUNT);
    } else {
        buffer_printf(out, "%zu of the %d checks had evidence to judge, and found nothing wrong.",
                      passed, CHECK_COUNT);
    }
}

void outcome_summarize(struct buffer *out, const struct report *report)
{
    const struct finding *finding = leading_finding(report->judgement);
    if (outcome_of(report) == &failed) {
        buffer_append_text(out, report->failure);
    } else if (finding != NULL) {
        buffer_append_text(out, finding->sentence);
    } else {
        summarize_passes(out, report);
    }
}
