/* Puts a history before every check. */
#include "harness/check/checks.h"

#define DEFAULT_MAX_STEPS UINT64_C(2000000000)
#define DEFAULT_MAX_MEMORY (256 * MIB)

static const struct check *const checks[] = {
#define CHECK(id, file, ...) PART(file)
#define PART(file) &file##_check,
#include "harness/check/check_table.h"
};

static bool is_explained(struct checking *checking, const struct surprise *surprise, bool is_last)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (checks[i]->hear != NULL && checks[i]->hears_last == is_last &&
            checks[i]->hear(checking, surprise)) {
            return true;
        }
    }
    return false;
}

void surprise_report(struct checking *checking, const struct surprise *surprise)
{
    struct unit *unit = surprise->unit;
    struct range during = {holding_since(&surprise->expected), unit->end};
    for (size_t i = 0; i < unit->key_count; i++) {
        if (holdings_are_in_doubt(checking, unit->node, unit->keys[i], during)) {
            unit->coverage = COVERAGE_GUESSED;
            return;
        }
    }
    if (!is_explained(checking, surprise, false)) {
        is_explained(checking, surprise, true);
    }
}

/* A finding that rests only on a stream and a dump would show no command at all. */
static void cite_last_write(const struct facts *facts, struct finding *finding)
{
    int key =
        finding->key.data != NULL ? keys_find(&facts->keys, finding->db, finding->key) : NO_KEY;
    for (size_t i = facts->units.count; i-- > 0 && finding->operation_count == 0;) {
        const struct unit *unit = facts->units.items[i];
        for (size_t place = 0; place < unit->key_count; place++) {
            if (unit->keys[place] == key && unit->writes && unit->start <= finding->end &&
                unit->answer != NO_OPERATION) {
                finding_cite_operation(finding, unit->answer);
            }
        }
    }
}

static void conclude(const struct facts *facts, struct judgement *judgement)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        struct check_result *result = &judgement->checks[check];
        ARRAY_EACH(finding, &result->findings) {
            cite_last_write(facts, finding);
        }
        if (result->evidence > 0) {
            result->verdict = MAX(result->verdict, VERDICT_PASS);
        }
        judgement->verdict = MAX(judgement->verdict, result->verdict);
    }
}

static bool applies(const struct check *check, const struct facts *facts)
{
    return check->only_with == NULL || facts_has_command(facts, check->only_with);
}

static bool has_stand_in(const struct history *history)
{
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_STAND_IN) {
            return true;
        }
    }
    return false;
}

static void judge(struct checking *checking)
{
    checking->needs_versions = checking->facts.tenures.count > 1 ||
                               checking->history->links.count > 0 || checking->facts.skew_us > 0;
    for (size_t i = 0; i < COUNT_OF(checks) && !checking->needs_versions; i++) {
        checking->needs_versions = applies(checks[i], &checking->facts) &&
                                   checks[i]->needs_versions != NULL &&
                                   checks[i]->needs_versions(&checking->facts);
    }

    timelines_follow(checking);
    anomalies_find(checking);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (applies(checks[i], &checking->facts) && checks[i]->judge != NULL) {
            checks[i]->judge(checking);
        }
    }
    checking->judgement->writes = toll_count(checking);
    timelines_free(checking);
}

void check_history(const struct history *history, const struct check_options *options,
                   struct judgement *judgement)
{
    *judgement = (struct judgement){0};
    struct checking *checking = NEW(struct checking);
    struct check_options given = options != NULL ? *options : (struct check_options){0};
    given.max_steps = given.max_steps > 0 ? given.max_steps : DEFAULT_MAX_STEPS;
    given.max_memory = given.max_memory > 0 ? given.max_memory : DEFAULT_MAX_MEMORY;
    checking->history = history;
    checking->judgement = judgement;
    checking->options = given;
    facts_gather(&checking->facts, history);
    checking->stalls = stalls_of(&checking->facts);
    if (!has_stand_in(history)) {
        judge(checking);
    }
    coverage_count(checking);
    conclude(&checking->facts, judgement);

    stalls_free(&checking->stalls);
    facts_free(&checking->facts);
    arena_free(&checking->phrases);
    free(checking);
}
