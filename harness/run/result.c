/* What a finished run comes to. */
#include "base/glob.h"
#include "harness/history/describe.h"
#include "harness/run/run.h"

static bool has_occurred(const struct judgement *judgement, const struct listed_anomaly *anomaly)
{
    ARRAY_EACH(sighting, &judgement->checks[anomaly->check].sightings) {
        bool has_key = sighting->key.data != NULL && (slice_equal(anomaly->key, sighting->key) ||
                                                      glob_match(anomaly->key, sighting->key));
        if (sighting->verdict != VERDICT_INCONCLUSIVE && (anomaly->key.data == NULL || has_key)) {
            return true;
        }
    }
    return false;
}

static void require_anomalies(struct run_result *result, const struct scenario *scenario)
{
    struct buffer missing = {0};
    for (size_t i = 0; i < scenario->anomaly_count; i++) {
        const struct listed_anomaly *anomaly = &scenario->anomalies[i];
        /* --forbid overrules the list, so that a scenario can show that a server is cured. */
        if ((result->forbidden & CHECK_BIT(anomaly->check)) != 0 ||
            has_occurred(&result->judgement, anomaly)) {
            continue;
        }
        buffer_printf(&missing, "%s%s", missing.length > 0 ? ", " : "",
                      check_info(anomaly->check)->name);
        if (anomaly->key.data != NULL) {
            buffer_append_text(&missing, " on key ");
            describe_bytes(&missing, anomaly->key);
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
    result->forbidden = scenario->rules.forbidden;
    check_history(&result->history, options, &result->judgement);
    if (result->outcome == RUN_COMPLETED) {
        require_anomalies(result, scenario);
    }
}

struct report run_report(const struct run_result *result)
{
    return (struct report){
        .failure = result->failure,
        .forbidden = result->forbidden,
        .steps = result->steps.items,
        .step_count = result->steps.count,
        .history = &result->history,
        .judgement = &result->judgement,
    };
}

int run_exit_status(const struct run_result *result)
{
    static const int statuses[] = {[RUN_FAILED] = 1, [RUN_REFUSED] = 2, [RUN_INTERRUPTED] = 130};
    struct report report = run_report(result);
    return result->outcome == RUN_COMPLETED ? report_exit_status(&report)
                                            : statuses[result->outcome];
}

void run_result_free(struct run_result *result)
{
    judgement_free(&result->judgement);
    history_free(&result->history);
    ARRAY_FREE(&result->steps);
}
