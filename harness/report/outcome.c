#include "harness/report/outcome.h"

#include "harness/report/quantity.h"
#include "harness/report/toll.h"

enum {
    MOST_COMMANDS_NAMED = 12
};

static const struct outcome passed = {"Pass", "pass", "good", 1, 0};
static const struct outcome inconclusive = {"Inconclusive", "inconclusive", "unsure", 3, 3};
static const struct outcome failed = {"Fail", "fail", "bad", 4, 1};

static const struct outcome not_exercised = {"Not exercised", "pass", "quiet", 0, 0};
static const struct outcome anomaly = {"Anomaly", "pass", "warning", 2, 0};
static const struct outcome forbidden = {"Forbidden", "fail", "bad", 4, 1};
static const struct outcome violation = {"Violation", "fail", "bad", 5, 1};

const struct outcome *outcome_of_verdict(const struct report *report, enum check_id check,
                                         enum verdict verdict)
{
    static const struct outcome *const by_verdict[] = {
        [VERDICT_NOT_EXERCISED] = &not_exercised,
        [VERDICT_PASS] = &passed,
        [VERDICT_ANOMALY] = &anomaly,
        [VERDICT_INCONCLUSIVE] = &inconclusive,
        [VERDICT_VIOLATION] = &violation,
    };
    bool is_forbidden = verdict == VERDICT_ANOMALY && (report->forbidden & CHECK_BIT(check)) != 0;
    return is_forbidden ? &forbidden : by_verdict[verdict];
}

/* A forbidden anomaly outweighs a search that ran out of budget, which as a verdict is worse. */
static enum verdict deciding_verdict(const struct report *report, enum check_id check)
{
    enum verdict verdict = report->judgement->checks[check].verdict;
    check_set broken = judgement_forbidden_anomalies(report->judgement, report->forbidden);
    return verdict != VERDICT_VIOLATION && (broken & CHECK_BIT(check)) != 0 ? VERDICT_ANOMALY
                                                                            : verdict;
}

const struct outcome *outcome_of_check(const struct report *report, enum check_id check)
{
    return outcome_of_verdict(report, check, deciding_verdict(report, check));
}

static size_t count_expectations(const struct report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->step_count; i++) {
        count += report->steps[i].met_expectation;
    }
    return count;
}

bool outcome_is_unjudged(const struct report *report)
{
    const struct judgement *judgement = report->judgement;
    if (report->failure != NULL || judgement->verdict > VERDICT_PASS || judgement->judged > 0 ||
        count_expectations(report) > 0) {
        return false;
    }
    /* A scenario that sends nothing, such as a rehearsal on a dump, is run for its figures. */
    return report->needs_operations || judgement->unjudged.count + judgement->lacking.count > 0 ||
           (judgement->verdict == VERDICT_NOT_EXERCISED && report->step_count == 0);
}

const struct outcome *outcome_of(const struct report *report)
{
    const struct judgement *judgement = report->judgement;
    if (report->failure != NULL || judgement->verdict == VERDICT_VIOLATION ||
        judgement_forbidden_anomalies(judgement, report->forbidden) != 0) {
        return &failed;
    }
    bool is_open = judgement->verdict == VERDICT_INCONCLUSIVE || outcome_is_unjudged(report);
    return is_open ? &inconclusive : &passed;
}

const struct outcome *outcome_of_status(int exit_status)
{
    static const struct outcome error = {"Error", "fail", "bad", 4, 2};
    static const struct outcome interrupted = {"Interrupted", "inconclusive", "unsure", 3, 130};
    static const struct outcome *const by_status[] = {&passed, &failed, &error, &inconclusive};
    return (size_t)exit_status < COUNT_OF(by_status) ? by_status[exit_status] : &interrupted;
}

check_set report_checks_shown(const struct report *report)
{
    check_set wanted = outcome_of(report) == &passed ? EVERY_CHECK : report->forbidden;
    check_set shown = judgement_forbidden_anomalies(report->judgement, wanted);
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        shown |= report->judgement->checks[check].violations > 0 ? CHECK_BIT(check) : 0;
    }
    return shown;
}

int report_exit_status(const struct report *report)
{
    return outcome_of(report)->exit_status;
}

static int badness(const struct report *report)
{
    return outcome_of(report)->rank * (VERDICT_VIOLATION + 1) + (int)report->judgement->verdict;
}

const struct report *outcome_worst(const struct report *reports, size_t count)
{
    const struct report *worst = reports;
    for (size_t i = 1; i < count; i++) {
        worst = badness(&reports[i]) > badness(worst) ? &reports[i] : worst;
    }
    return worst;
}

size_t outcome_count_findings(const struct check_result *result)
{
    return result->violations + result->anomalies + result->undecided;
}

void outcome_order_checks(const struct report *report, enum check_id order[CHECK_COUNT])
{
    /* Among equal outcomes, what harms an application most directly comes first. */
    static const bool is_urgent[CHECK_COUNT] = {
        [CHECK_DOUBLE_LOCK] = true, [CHECK_DIVERGENCE] = true};
    size_t count = 0;
    for (int rank = 2 * violation.rank + 1; rank >= 0; rank--) {
        for (enum check_id check = 0; check < CHECK_COUNT; check++) {
            if (2 * outcome_of_check(report, check)->rank + is_urgent[check] == rank) {
                order[count++] = check;
            }
        }
    }
}

static const char *leading_sentence(const struct report *report, enum check_id check)
{
    ARRAY_EACH(finding, &report->judgement->checks[check].findings) {
        if (finding->verdict == deciding_verdict(report, check)) {
            return finding->sentence;
        }
    }
    return "";
}

void outcome_explain_check(struct buffer *out, const struct report *report, enum check_id check)
{
    if (outcome_of_check(report, check) == &forbidden) {
        buffer_printf(out, "%s is forbidden, and it occurred: ", check_info(check)->name);
    }
    buffer_append_text(out, leading_sentence(report, check));
}

static void summarize_pass(struct buffer *out, const struct report *report, enum check_id leading)
{
    size_t passes = 0;
    size_t anomalies = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        passes += report->judgement->checks[check].verdict == VERDICT_PASS;
        anomalies += report->judgement->checks[check].anomalies;
    }
    size_t excused = 0;
    for (size_t i = 0; i < report->step_count; i++) {
        excused += report->steps[i].was_excused;
    }
    if (excused > 0) {
        buffer_append_text(out, "No step failed but those that may. ");
    } else if (count_expectations(report) > 0) {
        buffer_append_text(out, "Every expectation held. ");
    }
    if (anomalies == 1) {
        buffer_printf(out, "A fault caused an anomaly, which is not forbidden: %s",
                      leading_sentence(report, leading));
    } else if (anomalies > 1) {
        buffer_append_text(out, "Faults caused ");
        quantity_describe(out, UNIT_COUNT, (double)anomalies);
        buffer_printf(out, " anomalies, none of them forbidden. One of them: %s",
                      leading_sentence(report, leading));
    } else if (passes == 0) {
        buffer_append_text(out, "The history gave the checks nothing to judge.");
    } else {
        buffer_printf(out, "%zu of the %d checks had evidence to judge, and found nothing wrong.",
                      passes, CHECK_COUNT);
    }
}

void report_summarize(struct buffer *out, const struct report *report)
{
    enum check_id order[CHECK_COUNT] = {0};
    outcome_order_checks(report, order);
    const struct outcome *leading = outcome_of_check(report, order[0]);
    if (report->failure != NULL && leading != &violation) {
        buffer_append_text(out, report->failure);
    } else if (leading->exit_status != 0) {
        outcome_explain_check(out, report, order[0]);
    } else if (outcome_is_unjudged(report)) {
        buffer_append_text(out, "Nothing in the history could be judged.");
    } else {
        summarize_pass(out, report, order[0]);
    }
}

static void describe_commands(struct buffer *out, const struct command_count *commands,
                              size_t count)
{
    for (size_t i = 0; i < MIN(count, MOST_COMMANDS_NAMED); i++) {
        buffer_printf(out, "%s%s (", i > 0 ? ", " : "", commands[i].name);
        quantity_describe(out, UNIT_COUNT, (double)commands[i].count);
        buffer_append_byte(out, ')');
    }
    if (count > MOST_COMMANDS_NAMED) {
        buffer_printf(out, " and %zu other commands", count - MOST_COMMANDS_NAMED);
    }
}

void outcome_describe_unjudged(struct buffer *out, const struct report *report)
{
    size_t total = 0;
    ARRAY_EACH(command, &report->judgement->unjudged) {
        total += command->count;
    }
    if (total > 0) {
        quantity_describe(out, UNIT_COUNT, (double)total);
        buffer_append_text(out, " of ");
        quantity_describe(out, UNIT_COUNT, (double)report->history->operations.count);
        buffer_append_text(out, " operations: ");
        describe_commands(out, report->judgement->unjudged.items,
                          report->judgement->unjudged.count);
    }
}

void outcome_describe_lacking(struct buffer *out, const struct report *report)
{
    describe_commands(out, report->judgement->lacking.items, report->judgement->lacking.count);
}

void report_describe_gaps(struct buffer *out, const struct report *report)
{
    if (!toll_is_nil(&report->judgement->writes)) {
        buffer_append_text(out, "  ");
        toll_describe(out, &report->judgement->writes);
        buffer_append_byte(out, '\n');
    }
    if (report->judgement->unjudged.count > 0) {
        buffer_append_text(out, "  not judged: ");
        outcome_describe_unjudged(out, report);
        buffer_append_byte(out, '\n');
    }
    if (report->judgement->lacking.count > 0) {
        buffer_append_text(out, "  unknown to the server: ");
        outcome_describe_lacking(out, report);
        buffer_append_byte(out, '\n');
    }
}

void report_describe_objections(struct buffer *out, const struct report *report)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (outcome_of_check(report, check) == &forbidden) {
            outcome_explain_check(out, report, check);
            buffer_append_byte(out, '\n');
        }
    }
    if (outcome_is_unjudged(report)) {
        report_summarize(out, report);
        buffer_append_byte(out, '\n');
    }
}
