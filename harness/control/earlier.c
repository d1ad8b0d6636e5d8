#include "harness/control/earlier.h"

#include <stdio.h>

static size_t *count_of(struct check_result *result, enum verdict verdict)
{
    return verdict == VERDICT_ANOMALY        ? &result->anomalies
           : verdict == VERDICT_INCONCLUSIVE ? &result->undecided
                                             : &result->violations;
}

static void keep_sentence(char kept[EARLIER_SENTENCE_SIZE], const char *sentence)
{
    if (kept[0] == '\0') {
        snprintf(kept, EARLIER_SENTENCE_SIZE, "%s", sentence);
    }
}

void earlier_make(struct earlier *earlier, const struct history *history)
{
    struct judgement judgement = {0};
    check_history(history, NULL, &judgement);
    *earlier = (struct earlier){.operations = history->operations.count - history->kept.count,
                                .judged = judgement.judged};
    ARRAY_EACH(command, &judgement.unjudged) {
        earlier->not_understood += command->count;
    }
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        struct check_result *result = &judgement.checks[check];
        struct earlier_check *kept = &earlier->checks[check];
        kept->evidence = result->evidence;
        for (size_t i = 0; i < EARLIER_VERDICTS; i++) {
            kept->counts[i] = *count_of(result, VERDICT_ANOMALY + i);
        }
        ARRAY_EACH(finding, &result->findings) {
            keep_sentence(kept->sentences[finding->verdict - VERDICT_ANOMALY], finding->sentence);
        }
    }
    judgement_free(&judgement);
}

void earlier_add(struct earlier *sum, const struct earlier *more)
{
    sum->operations += more->operations;
    sum->judged += more->judged;
    sum->not_understood += more->not_understood;
    sum->missed += more->missed;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        sum->checks[check].evidence += more->checks[check].evidence;
        for (size_t i = 0; i < EARLIER_VERDICTS; i++) {
            sum->checks[check].counts[i] += more->checks[check].counts[i];
            keep_sentence(sum->checks[check].sentences[i], more->checks[check].sentences[i]);
        }
    }
}

/* It goes after the findings that are as bad, which still have their operations. */
static void add_finding(struct check_result *result, enum verdict verdict, size_t count,
                        char *sentence)
{
    struct finding finding = {.verdict = verdict, .node = NO_NODE, .cause = NO_EVENT};
    finding.sentence = sentence;
    size_t place = result->findings.count;
    ARRAY_PUSH(&result->findings, finding);
    for (; place > 0 && result->findings.items[place - 1].verdict < verdict; place--) {
        result->findings.items[place] = result->findings.items[place - 1];
    }
    result->findings.items[place] = finding;
    *count_of(result, verdict) += count;
    result->verdict = MAX(result->verdict, verdict);
}

void earlier_add_to_judgement(const struct earlier *earlier, const char *when,
                              struct judgement *judgement)
{
    judgement->judged += earlier->judged;
    /* It counts only what is held, and would seem to deny a loss that was found earlier. */
    if (earlier->checks[CHECK_LOST_WRITE].counts[0] > 0) {
        judgement->writes = (struct write_toll){0};
    }
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        const struct earlier_check *kept = &earlier->checks[check];
        struct check_result *result = &judgement->checks[check];
        result->evidence += kept->evidence;
        if (kept->evidence > 0) {
            result->verdict = MAX(result->verdict, VERDICT_PASS);
        }
        for (size_t i = 0; i < EARLIER_VERDICTS; i++) {
            if (kept->counts[i] > 0) {
                add_finding(result, VERDICT_ANOMALY + i, kept->counts[i],
                            text_format("%s: %s", when, kept->sentences[i]));
            }
        }
        judgement->verdict = MAX(judgement->verdict, result->verdict);
    }
    if (earlier->missed > 0) {
        char *sentence = text_format("%zu operations came faster than the checks could follow, and "
                                     "were dropped unjudged; raise --history-limit.",
                                     earlier->missed);
        add_finding(&judgement->checks[CHECK_NOT_LINEARIZABLE], VERDICT_INCONCLUSIVE, 1, sentence);
        judgement->verdict = MAX(judgement->verdict, VERDICT_INCONCLUSIVE);
    }
}
