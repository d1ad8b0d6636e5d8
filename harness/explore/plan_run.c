#include "harness/explore/plan_run.h"

#include "harness/history/describe.h"
#include "harness/scenario/format.h"

const struct failure *plan_run_find(const struct plan_run *run, const struct kind *kind)
{
    ARRAY_EACH(failure, &run->failures) {
        if (strcmp(failure->kind.name, kind->name) == 0) {
            return failure;
        }
    }
    return NULL;
}

const struct step *plan_run_step(const struct plan_run *run, const struct report_step *entry)
{
    ARRAY_EACH(step, &run->plan.steps) {
        if (step->line == entry->line) {
            return step;
        }
    }
    return NULL;
}

static bool names(const struct history_operation *operation, struct slice key)
{
    return key.data != NULL && operation->count > 1 && slice_equal(operation->args[1], key);
}

/* The key's type goes by the commands that were sent to it, as it may be gone. Those of the moment
 * count most, as one name can hold several types in a run. */
static struct failure failure_about(const struct history *history, const struct check_info *check,
                                    const struct sighting *sighting)
{
    size_t uses[MODEL_STREAM + 1] = {0};
    enum model_type commonest = MODEL_ANY_TYPE;
    bool has_field_ttls = false;
    ARRAY_EACH(operation, &history->operations) {
        const struct model_command *command =
            names(operation, sighting->key) ? model_command_find(operation->args, operation->count)
                                            : NULL;
        if (command != NULL && command->type != MODEL_ANY_TYPE) {
            bool is_involved = operation->end >= sighting->start &&
                               operation->start <= sighting->end && operation->reply != NULL &&
                               operation->reply->type != RESP_ERROR;
            uses[command->type] += is_involved ? history->operations.count : 1;
            commonest = uses[command->type] > uses[commonest] ? command->type : commonest;
            has_field_ttls |= command->type == MODEL_HASH && (command->flags & MODEL_TIMED);
        }
    }
    /* A bare name, once listed as known, would stand for the check's other kinds too. */
    const char *detail = sighting->topic != NULL                     ? sighting->topic
                         : sighting->key.data == NULL                ? ""
                         : commonest == MODEL_ANY_TYPE               ? "unknown type"
                         : commonest == MODEL_HASH && has_field_ttls ? "hash with field TTLs"
                                                                     : model_type_name(commonest);
    return (struct failure){kind_of(check->name, slice_of(detail)),
                            .is_inconclusive = sighting->verdict == VERDICT_INCONCLUSIVE,
                            .check = check, .key = sighting->key, .type = commonest};
}

/* False if it has one of that kind already. The caller adds the sentence. */
static bool add_sighting(struct plan_run *run, enum check_id check, const struct sighting *sighting)
{
    struct failure failure = failure_about(&run->result.history, check_info(check), sighting);
    bool is_new = plan_run_find(run, &failure.kind) == NULL;
    if (is_new) {
        ARRAY_PUSH(&run->failures, failure);
    }
    return is_new;
}

static void add_findings(struct plan_run *run, enum check_id check, enum verdict verdict)
{
    const struct check_result *result = &run->result.judgement.checks[check];
    ARRAY_EACH(finding, &result->findings) {
        struct sighting sighting = {finding->verdict, finding->key, finding->start, finding->end,
                                    finding->topic};
        if (finding->verdict == verdict && add_sighting(run, check, &sighting)) {
            ARRAY_LAST(&run->failures)->finding = finding;
            ARRAY_LAST(&run->failures)->sentence = text_copy(finding->sentence);
        }
    }
    /* A common kind can crowd a rare one out of the findings. */
    ARRAY_EACH(sighting, &result->sightings) {
        if (sighting->verdict == verdict && add_sighting(run, check, sighting)) {
            struct buffer key = {0};
            describe_bytes(&key, sighting->key);
            ARRAY_LAST(&run->failures)->sentence =
                text_format("The check failed%s%s too, among larger findings.",
                            key.length > 0 ? " on key " : "", buffer_text(&key));
            buffer_free(&key);
        }
    }
}

/* A bug that breaks a particular promise often breaks the general ones too, and a primary that goes
 * wrong seems to differ from its own stream. */
static void add_checks(struct plan_run *run, check_set checks, enum verdict verdict)
{
    const check_set ranks[] = {
        CHECK_BIT(CHECK_DOUBLE_LOCK),
        ~(CHECK_BIT(CHECK_NOT_LINEARIZABLE) | CHECK_BIT(CHECK_DIVERGENCE)),
        EVERY_CHECK,
    };
    for (size_t rank = 0; rank < COUNT_OF(ranks); rank++) {
        for (enum check_id check = 0; check < CHECK_COUNT; check++) {
            if (checks & ranks[rank] & CHECK_BIT(check)) {
                add_findings(run, check, verdict);
            }
        }
        checks &= ~ranks[rank];
    }
}

static struct kind kind_of_failed_run(const struct plan_run *run)
{
    const struct run_result *result = &run->result;
    if (result->steps.count > 0 && ARRAY_LAST(&result->steps)->failed) {
        const struct step *step = plan_run_step(run, ARRAY_LAST(&result->steps));
        return kind_of(SYMPTOM_STEP, slice_of(step_forms[step->kind].keyword));
    }
    ARRAY_EACH(event, &result->history.events) {
        if (event->kind == EVENT_CRASH) {
            return kind_of(SYMPTOM_EXIT, SLICE(""));
        }
    }
    if (result->steps.count == 0) {
        return kind_of(SYMPTOM_STEP, SLICE("setup"));
    }
    return kind_of(SYMPTOM_INVARIANT, SLICE(""));
}

static void find_failures(struct plan_run *run)
{
    const struct run_result *result = &run->result;
    add_checks(run, EVERY_CHECK, VERDICT_VIOLATION);
    if (result->outcome == RUN_FAILED) {
        struct failure failure = {kind_of_failed_run(run), .sentence = text_copy(result->failure)};
        ARRAY_PUSH(&run->failures, failure);
    }
    add_checks(run, result->forbidden, VERDICT_ANOMALY);
    if (run->failures.count == 0) {
        add_checks(run, EVERY_CHECK, VERDICT_INCONCLUSIVE);
    }
}

/* However it fails, a conformance scenario is one kind, so that it can be set aside alone. */
static void name_after_scenario(struct plan_run *run, const struct scenario *plan)
{
    for (; run->failures.count > 1; run->failures.count--) {
        free(ARRAY_LAST(&run->failures)->sentence);
    }
    struct failure *failure = run->failures.items;
    char *sentence = text_format("%s But: %s", plan->about, failure->sentence);
    free(failure->sentence);
    failure->sentence = sentence;
    failure->kind = kind_of(SYMPTOM_CONFORMANCE, slice_of(plan->conformance));
}

/* Servers that start, but do not replicate under a plan's settings, have failed that plan. */
static bool is_stuck_in_setup(const struct run_result *result)
{
    bool is_stuck = false;
    ARRAY_EACH(event, &result->history.events) {
        is_stuck |= event->kind == EVENT_NOT_CAUGHT_UP;
    }
    return is_stuck && result->outcome == RUN_REFUSED;
}

static void take_paths(struct sim *sim, void *context)
{
    struct plan_run *run = context;
    size_t count;
    const struct sim_mark *marks = sim_marks(sim, &count);
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(&run->paths, marks[i].path);
    }
}

void plan_run_execute(struct plan_run *run, const struct subject *subject,
                      const struct scenario *plan, const char *log_folder)
{
    *run = (struct plan_run){.subject = subject};
    struct run_result *result = &run->result;
    struct error error;
    scenario_write(plan, &run->yaml);
    if (!scenario_parse(&run->plan, PLAN_FILE, buffer_slice(&run->yaml), &error)) {
        result->outcome = RUN_REFUSED;
        result->failure = arena_copy(&result->history.arena, slice_of(error.message)).data;
        return;
    }
    run->plan.name = scenario_keep(&run->plan, slice_of(plan->name));
    struct launch launch = subject_launch(subject);
    launch.request = (struct run_request){
        .scenario = &run->plan, .seed = (uint64_t)plan->seed.value, .context = run};
    launch.options.log_folder = log_folder;
    launch.on_simulated = take_paths;
    launch_run(&launch, result);
    result->outcome = is_stuck_in_setup(result) ? RUN_FAILED : result->outcome;
    run_judge(result, &run->plan, NULL);
    if (result->outcome == RUN_COMPLETED || result->outcome == RUN_FAILED) {
        find_failures(run);
    }
    if (plan->conformance != NULL && run->failures.count > 0) {
        name_after_scenario(run, plan);
    }
}

void plan_run_free(struct plan_run *run)
{
    ARRAY_EACH(failure, &run->failures) {
        free(failure->sentence);
    }
    ARRAY_FREE(&run->failures);
    ARRAY_FREE(&run->paths);
    run_result_free(&run->result);
    scenario_free(&run->plan);
    buffer_free(&run->yaml);
}
