#include "tests/unit/harness/check/histories.h"

#include "harness/history/file.h"
#include "tests/support/render.h"

struct judgement judge_lines(const char *lines, const struct check_options *options)
{
    static struct history history;
    char *text = text_format("{'lapse_history':1,'epoch_us':1000000000}\n%s", lines);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    FILE *file = fmemopen(text, strlen(text), "r");
    struct error error;
    struct judgement judgement;
    history_free(&history);
    history = (struct history){0};
    cr_assert(history_read(&history, file, &error), "%s", error.message);
    check_history(&history, options, &judgement);
    fclose(file);
    free(text);
    return judgement;
}

void assert_check(enum check_id check, enum verdict verdict, const char *phrase, const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    const struct check_result *result = &judgement.checks[check];
    cr_assert_eq(result->verdict, verdict, "%s, not %s, for:\n%s", verdict_name(result->verdict),
                 verdict_name(verdict), lines);
    cr_assert(verdict == VERDICT_VIOLATION || judgement.verdict <= VERDICT_ANOMALY,
              "a violation in:\n%s", lines);
    if (phrase != NULL) {
        assert_contains(result->findings.items[0].sentence, phrase);
    }
    judgement_free(&judgement);
}
