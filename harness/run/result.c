/* What a finished run comes to. */
#include "base/contract.h"
#include "harness/run/run.h"

static bool has_occurred(const struct judgement *judgement, const char *name)
{
    enum check_id check;
    REQUIRE(check_find(slice_of(name), &check));
    return judgement->checks[check].anomalies + judgement->checks[check].violations > 0;
}

static void require_anomalies(struct run_result *result, const struct scenario *scenario)
{
    struct buffer missing = {0};
    ARRAY_EACH(name, &scenario->anomalies) {
        if (!has_occurred(&result->judgement, *name)) {
            buffer_printf(&missing, "%s%s", missing.length > 0 ? ", " : "", *name);
        }
    }
    if (missing.length > 0) {
        struct error error;
        error_format(&error, 0, "'anomalies' lists %s, which did not occur", buffer_text(&missing));
        scenario_locate(scenario, 0, &error);
        result->outcome = RUN_FAILED;
        result->failure = arena_copy(&result->history.arena, slice_of(error.message)).data;
    }
    buffer_free(&missing);
}

void run_judge(struct run_result *result, const struct scenario *scenario,
               const struct check_options *options)
{
    check_history(&result->history, options, &result->judgement);
    if (result->outcome == RUN_COMPLETED) {
        require_anomalies(result, scenario);
    }
}

int run_exit_status(const struct run_result *result)
{
    static const int statuses[] = {[RUN_FAILED] = 1, [RUN_REFUSED] = 2, [RUN_INTERRUPTED] = 130};
    return result->outcome == RUN_COMPLETED ? verdict_exit_status(result->judgement.verdict)
                                            : statuses[result->outcome];
}

void run_result_free(struct run_result *result)
{
    judgement_free(&result->judgement);
    history_free(&result->history);
    ARRAY_FREE(&result->steps);
}
