/* Commands on single members of a sorted set. */
#include <math.h>

#include "base/number.h"
#include "harness/model/commands/groups.h"

enum {
    IF_NEW = 1 << 0,
    IF_THERE = 1 << 1,
    IF_GREATER = 1 << 2,
    IF_LESS = 1 << 3,
    COUNTS_CHANGES = 1 << 4,
    INCREMENTS = 1 << 5,
};

static bool is_refused(unsigned options, const struct element *old, double score)
{
    if (old == NULL) {
        return options & IF_THERE;
    }
    return (options & IF_NEW) || ((options & IF_GREATER) && score <= old->score) ||
           ((options & IF_LESS) && score >= old->score);
}

static struct answer run_zadd(struct execution *run)
{
    struct slice name = take_arg(run);
    unsigned options = run->variant != 0 ? run->variant : take_flags(run, "nx xx gt lt ch incr");
    struct args pairs = take_rest(run, 2);
    if (__builtin_popcount(options & (IF_NEW | IF_GREATER | IF_LESS)) > 1 ||
        ((options & IF_NEW) && (options & IF_THERE)) ||
        ((options & INCREMENTS) && pairs.count > 2)) {
        stop_rejected(run, "ERR these options are not compatible");
    }
    struct key *key = key_known(run, name);
    struct model_elements set = key_elements(key);
    struct answer last = answer_nil();
    size_t counted = 0;
    for (size_t i = 0; i < pairs.count; i += 2) {
        const struct element *old = names_find(set.items, pairs.items[i + 1]);
        double score;
        if (!parse_double(pairs.items[i], &score)) {
            stop_rejected(run, ERROR_NOT_FLOAT);
        }
        score = old != NULL && (options & INCREMENTS) ? old->score + score : score;
        if (is_refused(options, old, score)) {
            continue;
        }
        if (isnan(score)) {
            stop_with_error(run, "ERR resulting score is not a number (NaN)");
        }
        last = answer_score(score);
        if (old == NULL || old->score != score) {
            scores_put(run->kept, &set, pairs.items[i + 1], score);
            counted += old == NULL || (options & COUNTS_CHANGES);
        }
    }
    key_update(run, key, &set);
    return options & INCREMENTS ? last : answer_count(counted);
}

enum {
    OF_ONE,
    OF_SEVERAL,
};

static struct answer run_zscore(struct execution *run)
{
    const struct rope *items = key_elements(key_known(run, take_arg(run))).items;
    struct args members = take_rest(run, 1);
    struct answer list = answer_list(run->scratch, members.count, 0);
    for (size_t i = 0; i < members.count; i++) {
        const struct element *member = names_find(items, members.items[i]);
        answer_add(&list, member != NULL ? answer_score(member->score) : answer_nil());
    }
    return run->variant == OF_ONE ? list.items[0] : list;
}

enum {
    FROM_LOWEST,
    FROM_HIGHEST,
};

static struct answer run_zrank(struct execution *run)
{
    struct model_elements set = key_elements(key_known(run, take_arg(run)));
    const struct element *member = names_find(set.items, take_arg(run));
    bool shows_score = take_word(run, "withscore");
    take_end(run);
    if (member == NULL) {
        return answer_nil();
    }
    size_t below = scores_rank(&set, member);
    struct answer rank =
        answer_count(run->variant == FROM_LOWEST ? below : rope_size(set.items) - 1 - below);
    return shows_score ? answer_pair(run->scratch, rank, answer_score(member->score)) : rank;
}

static const struct model_command rows[] = {
    {"zadd", "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]", MODEL_SORTED_SET,
     MODEL_WRITES, run_zadd, 0},
    {"zincrby", "key amount member", MODEL_SORTED_SET, MODEL_WRITES, run_zadd, INCREMENTS},
    {"zrem", "key member [member ...]", MODEL_SORTED_SET, MODEL_WRITES, run_remove, 0},
    {"zcard", "key", MODEL_SORTED_SET, 0, run_size, 0},
    {"zscore", "key member", MODEL_SORTED_SET, 0, run_zscore, OF_ONE},
    {"zmscore", "key member [member ...]", MODEL_SORTED_SET, 0, run_zscore, OF_SEVERAL},
    {"zrank", "key member [WITHSCORE]", MODEL_SORTED_SET, 0, run_zrank, FROM_LOWEST},
    {"zrevrank", "key member [WITHSCORE]", MODEL_SORTED_SET, 0, run_zrank, FROM_HIGHEST},
};

MODEL_GROUP(model_sorted_sets, rows);
