/* Unions, intersections and differences of sets and sorted sets. */
#include <float.h>
#include <math.h>

#include "harness/model/commands/groups.h"

enum {
    UNION = 0,
    INTERSECTION = 1 << 0,
    DIFFERENCE = 1 << 1,
    ONLY_COUNTED = 1 << 2,
};

enum aggregate {
    AGGREGATE_SUM = 1 << 0,
    AGGREGATE_MIN = 1 << 1,
    AGGREGATE_MAX = 1 << 2,
    AGGREGATE_COUNT = 1 << 3,
};

struct source {
    const struct rope *items;
    bool has_scores;
    double weight;
};

struct combination {
    struct source *sources;
    size_t count;
    unsigned aggregate;
    bool shows_scores;
    size_t limit;
};

static bool is_sorted(const struct execution *run)
{
    return run->call->command->type == MODEL_SORTED_SET;
}

static struct source find_source(struct execution *run, struct slice name)
{
    struct key *key = key_named(run, name);
    bool is_plain = is_sorted(run) && key_has_type(run, key, MODEL_SET);
    if (key_is_opaque(is_plain ? key : key_typed(run, name))) {
        stop_opaque(run);
    }
    return (struct source){key_elements(key).items, !is_plain, 1};
}

static struct combination take_combination(struct execution *run)
{
    bool is_counted = is_sorted(run) || (run->variant & ONLY_COUNTED);
    struct args names = is_counted ? take_counted(run, 1) : take_rest(run, 1);
    struct combination combination = {
        .sources = POOL_TAKE(run->scratch, struct source, names.count),
        .count = names.count,
        .aggregate = AGGREGATE_SUM,
    };
    for (size_t i = 0; i < names.count; i++) {
        combination.sources[i] = find_source(run, names.items[i]);
        /* Redis 6.2 stops at the first missing key, and so may not see one of another type. */
        bool may_stop = (run->variant & INTERSECTION) && combination.sources[i].items == NULL &&
                        !is_sorted(run) && run->shown != NULL && run->shown->type != RESP_ERROR;
        if (may_stop) {
            combination.count = i + 1;
            break;
        }
    }
    while (args_remain(run)) {
        if (take_word(run, "weights")) {
            for (size_t i = 0; i < names.count; i++) {
                combination.sources[i].weight = take_score(run);
            }
        } else if (take_word(run, "aggregate")) {
            combination.aggregate = take_flag(run, "sum min max count");
        } else if (take_word(run, "limit")) {
            combination.limit = (size_t)take_at_least(run, 0);
        } else if (take_word(run, "withscores")) {
            combination.shows_scores = true;
        } else {
            stop_not_understood(run);
        }
    }
    return combination;
}

/* The largest power of two that divides a finite number. */
static double lowest_bit(double number)
{
    int exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(number), &exponent), DBL_MANT_DIG);
    return digits == 0 ? HUGE_VAL : ldexp((double)(digits & -digits), exponent - DBL_MANT_DIG);
}

/* Servers add from the smallest source to the largest, and treat what is not a number each in their
 * own way. Where either matters, the sum cannot be known. */
static double score_of(struct execution *run, const struct combination *combination,
                       struct slice name)
{
    double total = 0;
    double magnitude = 0;
    double precision = HUGE_VAL;
    size_t terms = 0;
    bool has_minus = false;
    for (size_t i = 0; i < combination->count; i++) {
        const struct source *source = &combination->sources[i];
        const struct element *member = names_find(source->items, name);
        if (member == NULL) {
            continue;
        }
        bool counts_as_one = !source->has_scores || combination->aggregate == AGGREGATE_COUNT;
        double term = source->weight * (counts_as_one ? 1 : member->score);
        bool is_sum = combination->aggregate & (AGGREGATE_SUM | AGGREGATE_COUNT);
        if (isfinite(term)) {
            magnitude += fabs(term);
            precision = fmin(precision, lowest_bit(term));
        }
        bool may_round = magnitude >= ldexp(precision, DBL_MANT_DIG);
        has_minus |= signbit(source->weight) || signbit(term);
        if (terms++ == 0 || is_sum) {
            total = terms > 1 ? total + term : term;
        } else {
            total = combination->aggregate == AGGREGATE_MIN ? fmin(total, term) : fmax(total, term);
        }
        if (isnan(term) || isnan(total) || (is_sum && terms > 2 && may_round)) {
            stop_opaque(run);
        }
    }
    /* In the model, -0 stands for a zero of either sign. */
    return total == 0 && has_minus ? -0.0 : total;
}

static bool belongs(const struct execution *run, const struct combination *combination,
                    struct slice name)
{
    for (size_t i = 1; (run->variant & (INTERSECTION | DIFFERENCE)) && i < combination->count;
         i++) {
        bool is_member = names_find(combination->sources[i].items, name) != NULL;
        if (is_member == ((run->variant & DIFFERENCE) != 0)) {
            return false;
        }
    }
    return true;
}

static struct model_elements combine(struct execution *run, const struct combination *combination)
{
    struct pool *pool = run->call->command->flags & MODEL_WRITES ? run->kept : run->scratch;
    struct model_elements result = {0};
    for (size_t i = 0; i < (run->variant == UNION ? combination->count : 1); i++) {
        const struct rope *items = combination->sources[i].items;
        for (size_t j = 0; j < rope_size(items); j++) {
            struct slice name = element_at(items, j)->name;
            if (names_find(result.items, name) != NULL || !belongs(run, combination, name)) {
                continue;
            }
            if (is_sorted(run) && !(run->variant & ONLY_COUNTED)) {
                scores_put(pool, &result, name, score_of(run, combination, name));
            } else {
                members_add(pool, &result, name);
            }
        }
    }
    return result;
}

static struct answer run_combine(struct execution *run)
{
    struct combination combination = take_combination(run);
    struct model_elements result = combine(run, &combination);
    struct places all = places_of_all(result.items);
    if (run->variant & ONLY_COUNTED) {
        return answer_count(combination.limit > 0 ? MIN(all.end, combination.limit) : all.end);
    }
    if (!is_sorted(run)) {
        return elements_show(run, result.items, all, SHOW_NAMES | SHOW_UNORDERED);
    }
    return elements_show(run, result.by_score, all,
                         SHOW_NAMES | (combination.shows_scores ? SHOW_SCORES : 0));
}

static struct answer run_store(struct execution *run)
{
    struct slice target = take_arg(run);
    struct combination combination = take_combination(run);
    struct model_elements result = combine(run, &combination);
    key_replace(run, key_named(run, target), &result);
    return answer_count(rope_size(result.items));
}

#define STORES (MODEL_WRITES | MODEL_STORES)
#define COUNTED "numkeys key [key ...]"
#define WEIGHTED COUNTED " [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX|COUNT>]"

static const struct model_command rows[] = {
    {"sunion", "key [key ...]", MODEL_SET, 0, run_combine, UNION},
    {"sinter", "key [key ...]", MODEL_SET, 0, run_combine, INTERSECTION},
    {"sdiff", "key [key ...]", MODEL_SET, 0, run_combine, DIFFERENCE},
    {"sintercard", COUNTED " [LIMIT n]", MODEL_SET, 0, run_combine, INTERSECTION | ONLY_COUNTED},
    {"sunionstore", "target key [key ...]", MODEL_SET, STORES, run_store, UNION},
    {"sinterstore", "target key [key ...]", MODEL_SET, STORES, run_store, INTERSECTION},
    {"sdiffstore", "target key [key ...]", MODEL_SET, STORES, run_store, DIFFERENCE},
    {"zunion", WEIGHTED " [WITHSCORES]", MODEL_SORTED_SET, 0, run_combine, UNION},
    {"zinter", WEIGHTED " [WITHSCORES]", MODEL_SORTED_SET, 0, run_combine, INTERSECTION},
    {"zdiff", COUNTED " [WITHSCORES]", MODEL_SORTED_SET, 0, run_combine, DIFFERENCE},
    {"zintercard", COUNTED " [LIMIT n]", MODEL_SORTED_SET, 0, run_combine,
     INTERSECTION | ONLY_COUNTED},
    {"zunionstore", "target " WEIGHTED, MODEL_SORTED_SET, STORES, run_store, UNION},
    {"zinterstore", "target " WEIGHTED, MODEL_SORTED_SET, STORES, run_store, INTERSECTION},
    {"zdiffstore", "target " COUNTED, MODEL_SORTED_SET, STORES, run_store, DIFFERENCE},
};

MODEL_GROUP(model_combinations, rows);
