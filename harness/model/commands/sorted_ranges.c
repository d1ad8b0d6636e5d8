/* Commands on ranges of a sorted set. */
#include "base/number.h"
#include "harness/model/commands/groups.h"

enum {
    BY_RANK = 0,
    BY_SCORE = 1 << 0,
    BY_NAME = 1 << 1,
    REVERSED = 1 << 2,
    WITH_SCORES = 1 << 3,
};

struct selection {
    struct slice key;
    struct slice first;
    struct slice last;
    unsigned options;
    int64_t offset;
    int64_t limit; /* negative for none */
};

/* The place between two members where a range begins or ends. */
struct bound {
    double score;
    struct slice name;
    bool follows_equals;
};

static bool has_lower_score(const void *item, const void *probe)
{
    const struct bound *bound = probe;
    double score = ((const struct element *)item)->score;
    return score < bound->score || (score == bound->score && bound->follows_equals);
}

static bool has_lower_name(const void *item, const void *probe)
{
    const struct bound *bound = probe;
    int order = slice_compare(((const struct element *)item)->name, bound->name);
    return order < 0 || (order == 0 && bound->follows_equals);
}

static size_t place_of_score(struct execution *run, const struct rope *items, struct slice text,
                             bool is_end)
{
    bool is_open = slice_starts_with(text, "(");
    struct bound bound = {.follows_equals = is_open != is_end};
    if (!parse_double(slice_skip(text, is_open), &bound.score)) {
        stop_not_understood(run); /* servers take more spellings here than for a score */
    }
    return rope_rank(items, has_lower_score, &bound);
}

static size_t place_of_name(struct execution *run, const struct rope *items, struct slice text,
                            bool is_end)
{
    size_t size = rope_size(items);
    /* Among different scores, what a range of names selects depends on the encoding. */
    if (size > 0 && element_at(items, 0)->score != element_at(items, size - 1)->score) {
        stop_opaque(run);
    }
    if (slice_is(text, "-") || slice_is(text, "+")) {
        return text.data[0] == '-' ? 0 : size;
    }
    bool is_open = slice_starts_with(text, "(");
    if (!is_open && !slice_starts_with(text, "[")) {
        stop_rejected(run, "ERR min or max not valid string range item");
    }
    struct bound bound = {.name = slice_skip(text, 1), .follows_equals = is_open != is_end};
    return rope_rank(items, has_lower_name, &bound);
}

static struct places mirror(struct places places, size_t size)
{
    return (struct places){size - places.end, size - places.start};
}

static struct places find_places(struct execution *run, const struct rope *items,
                                 const struct selection *selection)
{
    bool is_reversed = selection->options & REVERSED;
    size_t size = rope_size(items);
    struct places places;
    if (!(selection->options & (BY_SCORE | BY_NAME))) {
        int64_t first;
        int64_t last;
        if (!parse_int64(selection->first, &first) || !parse_int64(selection->last, &last)) {
            stop_rejected(run, ERROR_NOT_INTEGER);
        }
        places = places_between(first, last, size);
        return is_reversed ? mirror(places, size) : places;
    }
    size_t (*place_of)(struct execution *, const struct rope *, struct slice, bool) =
        selection->options & BY_SCORE ? place_of_score : place_of_name;
    places.start = place_of(run, items, is_reversed ? selection->last : selection->first, false);
    places.end = place_of(run, items, is_reversed ? selection->first : selection->last, true);
    if (places.start >= places.end || (uint64_t)selection->offset >= places.end - places.start) {
        return (struct places){0};
    }
    places = is_reversed ? mirror(places, size) : places;
    places.start += (size_t)selection->offset;
    places.end = places.start + MIN(places.end - places.start, (uint64_t)selection->limit);
    return is_reversed ? mirror(places, size) : places;
}

static struct selection take_selection(struct execution *run)
{
    struct selection selection = {.options = run->variant, .limit = -1};
    selection.key = take_arg(run);
    selection.first = take_arg(run);
    selection.last = take_arg(run);
    for (;;) {
        selection.options |= take_flags(run, "byscore bylex rev withscores");
        if (!take_word(run, "limit")) {
            break;
        }
        selection.offset = take_integer(run);
        selection.limit = take_integer(run);
    }
    take_end(run);
    if (selection.limit != -1 && !(selection.options & (BY_SCORE | BY_NAME))) {
        stop_rejected(run, ERROR_SYNTAX);
    }
    return selection;
}

static struct answer run_zrange(struct execution *run)
{
    struct selection selection = take_selection(run);
    bool shows_all = (selection.options & ~(unsigned)REVERSED) == WITH_SCORES &&
                     slice_is(selection.first, "0") && slice_is(selection.last, "-1");
    struct key *key = shows_all ? key_typed(run, selection.key) : key_known(run, selection.key);
    if (key_is_opaque(key) && !elements_learn(run, key)) {
        return answer_if(false);
    }
    const struct rope *items = key_elements(key).by_score;
    return elements_show(run, items, find_places(run, items, &selection),
                         SHOW_NAMES | (selection.options & WITH_SCORES ? SHOW_SCORES : 0) |
                             (selection.options & REVERSED ? SHOW_REVERSED : 0));
}

static struct answer run_zrangestore(struct execution *run)
{
    struct slice target = take_arg(run);
    struct selection selection = take_selection(run);
    const struct rope *items = key_elements(key_known(run, selection.key)).by_score;
    struct places places = find_places(run, items, &selection);
    struct model_elements set = {0};
    for (size_t i = places.start; i < places.end; i++) {
        scores_put(run->kept, &set, element_at(items, i)->name, element_at(items, i)->score);
    }
    key_replace(run, key_named(run, target), &set);
    return answer_count(places.end - places.start);
}

static struct answer run_zcount(struct execution *run)
{
    struct selection selection = take_selection(run);
    struct key *key = key_known(run, selection.key);
    struct model_elements set = key_elements(key);
    const struct rope *items = set.by_score;
    struct places places = find_places(run, items, &selection);
    if (run->call->command->flags & MODEL_WRITES) {
        for (size_t i = places.start; i < places.end; i++) {
            scores_remove(run->kept, &set, element_at(items, i)->name);
        }
        key_update(run, key, &set);
    }
    return answer_count(places.end - places.start);
}

#define LIMIT "[LIMIT offset count]"
#define RANGE_SYNTAX "key start end [BYSCORE|BYLEX] [REV] " LIMIT

static const struct model_command rows[] = {
    {"zrange", RANGE_SYNTAX " [WITHSCORES]", MODEL_SORTED_SET, 0, run_zrange, BY_RANK},
    {"zrevrange", "key start end [WITHSCORES]", MODEL_SORTED_SET, 0, run_zrange, REVERSED},
    {"zrangebyscore", "key min max [WITHSCORES] " LIMIT, MODEL_SORTED_SET, 0, run_zrange, BY_SCORE},
    {"zrevrangebyscore", "key max min [WITHSCORES] " LIMIT, MODEL_SORTED_SET, 0, run_zrange,
     BY_SCORE | REVERSED},
    {"zrangebylex", "key min max " LIMIT, MODEL_SORTED_SET, 0, run_zrange, BY_NAME},
    {"zrevrangebylex", "key max min " LIMIT, MODEL_SORTED_SET, 0, run_zrange, BY_NAME | REVERSED},
    {"zrangestore", "target " RANGE_SYNTAX, MODEL_SORTED_SET, MODEL_WRITES | MODEL_STORES,
     run_zrangestore, BY_RANK},
    {"zcount", "key min max", MODEL_SORTED_SET, 0, run_zcount, BY_SCORE},
    {"zlexcount", "key min max", MODEL_SORTED_SET, 0, run_zcount, BY_NAME},
    {"zremrangebyrank", "key start end", MODEL_SORTED_SET, MODEL_WRITES, run_zcount, BY_RANK},
    {"zremrangebyscore", "key min max", MODEL_SORTED_SET, MODEL_WRITES, run_zcount, BY_SCORE},
    {"zremrangebylex", "key min max", MODEL_SORTED_SET, MODEL_WRITES, run_zcount, BY_NAME},
};

MODEL_GROUP(model_sorted_ranges, rows);
