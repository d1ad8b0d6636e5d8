/* The names of checks and verdicts, and a judgement as text. */
#include "harness/check/check.h"
#include "harness/history/describe.h"

enum {
    FINDINGS_SHOWN = 3
};

static const struct check_info infos[CHECK_COUNT] = {
#define CHECK(id, file, ...) {__VA_ARGS__},
#define PART(file)
#include "harness/check/check_table.h"
};

const struct check_info *check_info(enum check_id check)
{
    return &infos[check];
}

bool check_find(struct slice name, enum check_id *check)
{
    for (enum check_id each = 0; each < CHECK_COUNT; each++) {
        if (slice_is(name, infos[each].name)) {
            *check = each;
            return true;
        }
    }
    return false;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_NOT_EXERCISED] = "not exercised",
        [VERDICT_PASS] = "pass",
        [VERDICT_ANOMALY] = "anomaly",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_VIOLATION] = "violation",
    };
    return names[verdict];
}

void judgement_free(struct judgement *judgement)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        ARRAY_EACH(finding, &judgement->checks[check].findings) {
            free(finding->sentence);
        }
        ARRAY_FREE(&judgement->checks[check].findings);
        ARRAY_FREE(&judgement->checks[check].sightings);
    }
    ARRAY_EACH(command, &judgement->unjudged) {
        free(command->name);
    }
    ARRAY_EACH(command, &judgement->lacking) {
        free(command->name);
    }
    ARRAY_FREE(&judgement->unjudged);
    ARRAY_FREE(&judgement->lacking);
    arena_free(&judgement->names);
}

static void describe_finding(struct buffer *out, const struct finding *finding,
                             const struct history *history)
{
    buffer_printf(out, "    %s\n", finding->sentence);
    for (size_t i = 0; i < finding->operation_count; i++) {
        buffer_append_text(out, "      ");
        describe_time(out, history->operations.items[finding->operations[i]].start);
        buffer_append_text(out, "  ");
        describe_operation(out, history, finding->operations[i]);
        buffer_append_byte(out, '\n');
    }
}

static void describe_result(struct buffer *out, enum check_id check,
                            const struct check_result *result, const struct history *history)
{
    buffer_printf(out, "  %-17s %s", infos[check].name, verdict_name(result->verdict));
    if (result->verdict == VERDICT_PASS) {
        buffer_printf(out, " (%s: %zu)", infos[check].evidence, result->evidence);
    }
    buffer_append_byte(out, '\n');
    size_t shown = MIN(result->findings.count, FINDINGS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        describe_finding(out, &result->findings.items[i], history);
    }
    size_t total = result->violations + result->anomalies + result->undecided;
    if (total > shown) {
        buffer_printf(out, "    and %zu more\n", total - shown);
    }
}

static void list_checks(struct buffer *out, const struct judgement *judgement, enum verdict verdict)
{
    size_t listed = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        const struct check_result *result = &judgement->checks[check];
        if (result->verdict != verdict) {
            continue;
        }
        if (listed++ == 0) {
            buffer_printf(out, "  %s:", verdict_name(verdict));
        }
        buffer_printf(out, "%s %s", listed > 1 ? "," : "", infos[check].name);
        if (verdict == VERDICT_PASS) {
            buffer_printf(out, " (%zu)", result->evidence);
        }
    }
    buffer_append_text(out, listed > 0 ? "\n" : "");
}

void judgement_describe(struct buffer *out, const struct judgement *judgement,
                        const struct history *history, bool brief)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (!brief || judgement->checks[check].verdict > VERDICT_PASS) {
            describe_result(out, check, &judgement->checks[check], history);
        }
    }
    if (brief) {
        list_checks(out, judgement, VERDICT_PASS);
        list_checks(out, judgement, VERDICT_NOT_EXERCISED);
    }
}
