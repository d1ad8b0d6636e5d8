/* Puts a history before every check. */
#include "harness/check/checkers.h"

#define DEFAULT_MAX_STEPS UINT64_C(2000000000)
#define DEFAULT_MAX_MEMORY (256 * MIB)

/* In the order in which they hear a surprise: the most particular explanation comes first. */
static const struct checker *const checkers[] = {
    &linearizability_checker, &late_read_checker,  &early_expiry_checker, &resurrection_checker,
    &lost_write_checker,      &stale_read_checker, &double_lock_checker,  &divergence_checker,
    &replica_expiry_checker,  &stuck_checker,
};

void court_hear(struct court *court, const struct surprise *surprise)
{
    for (size_t i = 0; i < COUNT_OF(checkers); i++) {
        if (checkers[i]->hear != NULL && checkers[i]->hear(court, surprise)) {
            return;
        }
    }
}

static void judge_cell(void *context, const struct cell *cell, size_t done, size_t total)
{
    struct court *court = context;
    struct replay *replay = replay_new(court, cell);
    replay_observe_replicas(replay);
    tenures_observe(court, cell, replay);
    replay_free(replay);
    true_time_observe(court, cell);
    for (size_t i = 0; i < COUNT_OF(checkers); i++) {
        if (checkers[i]->judge_cell != NULL) {
            checkers[i]->judge_cell(court, cell);
        }
    }
    if (court->options.on_progress != NULL) {
        court->options.on_progress(court->options.context, done, total);
    }
}

void check_history(const struct history *history, const struct check_options *options,
                   struct judgement *judgement)
{
    *judgement = (struct judgement){0};
    struct court *court = NEW(struct court);
    court->history = history;
    court->judgement = judgement;
    court->options = options != NULL ? *options : (struct check_options){0};
    court->options.max_steps =
        court->options.max_steps > 0 ? court->options.max_steps : DEFAULT_MAX_STEPS;
    court->options.max_memory =
        court->options.max_memory > 0 ? court->options.max_memory : DEFAULT_MAX_MEMORY;
    facts_gather(&court->facts, history);

    cells_visit(&court->facts, judge_cell, court);
    for (size_t i = 0; i < COUNT_OF(checkers); i++) {
        if (checkers[i]->judge_history != NULL) {
            checkers[i]->judge_history(court);
        }
    }
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        struct check_result *result = &judgement->checks[check];
        if (result->evidence > 0) {
            result->verdict = MAX(result->verdict, VERDICT_PASS);
        }
        judgement->verdict = MAX(judgement->verdict, result->verdict);
    }
    facts_free(&court->facts);
    arena_free(&court->phrases);
    free(court);
}
