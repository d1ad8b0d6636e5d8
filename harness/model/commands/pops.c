/* Commands that take from the ends of lists and sorted sets, and may wait to do so. */
#include "harness/model/commands/groups.h"

enum {
    FROM_START,
    FROM_END,
};

static bool is_sorted(const struct execution *run)
{
    return run->call->command->type == MODEL_SORTED_SET;
}

static bool blocks(const struct execution *run)
{
    return run->call->command->flags & MODEL_BLOCKS;
}

static void take_timeout(struct execution *run)
{
    if (blocks(run) && take_score(run) < 0) {
        stop_rejected(run, "ERR timeout is negative");
    }
}

/* The list of what it took, with scores if there are any. */
static struct answer pop(struct execution *run, struct key *key, bool from_end, uint64_t wanted)
{
    struct model_elements elements = key_elements(key);
    const struct rope *items = is_sorted(run) ? elements.by_score : elements.items;
    size_t size = rope_size(items);
    size_t count = MIN(wanted, size);
    struct places taken =
        from_end ? (struct places){size - count, size} : (struct places){0, count};
    for (size_t i = taken.start; i < taken.end; i++) {
        if (is_sorted(run)) {
            scores_remove(run->kept, &elements, element_at(items, i)->name);
        } else {
            elements.items = rope_remove(run->kept, elements.items, taken.start);
        }
    }
    key_update(run, key, &elements);
    return elements_show(run, items, taken,
                         SHOW_NAMES | (is_sorted(run) ? SHOW_SCORES : 0) |
                             (from_end ? SHOW_REVERSED : 0));
}

static struct answer run_pop(struct execution *run)
{
    struct slice name = take_arg(run);
    bool has_count = args_remain(run);
    uint64_t count = has_count ? (uint64_t)take_at_least(run, 0) : 1;
    take_end(run);
    if (count == 0) {
        return answer_of_kind(ANSWER_UNKNOWN); /* nil, an empty list or an error, by the server */
    }
    struct key *key = key_known(run, name);
    if (!key_exists(key) && !is_sorted(run)) {
        return answer_nil();
    }
    struct answer taken = pop(run, key, run->variant == FROM_END, count);
    return has_count || is_sorted(run) ? taken : taken.items[0];
}

/* NULL if all are empty. A client that waited is served by whichever key was filled first. */
static struct key *find_source(struct execution *run, struct args names)
{
    bool may_wait = blocks(run) && !run->is_in_script && !run->attempt->request->is_transaction;
    struct slice shown;
    bool is_shown = shown_text(shown_item(run->shown, 0), &shown);
    for (size_t i = 0; i < names.count; i++) {
        if (may_wait && is_shown && !slice_equal(names.items[i], shown)) {
            continue;
        }
        struct key *key = key_known(run, names.items[i]);
        bool may_pass = may_wait && run->shown == NULL && i + 1 < names.count;
        if (key_exists(key) && !choose_whether(run, may_pass, true)) {
            return key;
        }
    }
    return NULL;
}

static struct answer run_blocking_pop(struct execution *run)
{
    struct args names = take_args(run, args_left(run) - 1);
    take_timeout(run);
    struct key *key = find_source(run, names);
    if (key == NULL) {
        return answer_nil();
    }
    struct answer taken = pop(run, key, run->variant == FROM_END, 1);
    struct answer list = answer_list(run->scratch, 1 + taken.count, 0);
    answer_add(&list, answer_bulk(key->touch.key));
    for (size_t i = 0; i < taken.count; i++) {
        answer_add(&list, taken.items[i]);
    }
    return list;
}

static struct answer run_mpop(struct execution *run)
{
    take_timeout(run);
    struct args names = take_counted(run, 1);
    bool from_end =
        is_sorted(run) ? take_either(run, "min", "max") : take_either(run, "left", "right");
    uint64_t count = take_word(run, "count") ? (uint64_t)take_at_least(run, 1) : 1;
    take_end(run);
    struct key *key = find_source(run, names);
    if (key == NULL) {
        return answer_nil();
    }
    struct answer taken = pop(run, key, from_end, count);
    taken.shape |= is_sorted(run) ? ANSWER_NESTED : 0;
    return answer_pair(run->scratch, answer_bulk(key->touch.key), taken);
}

enum {
    ENDS_STATED,
    RIGHT_TO_LEFT,
};

static struct answer run_lmove(struct execution *run)
{
    struct slice source_name = take_arg(run);
    struct slice target_name = take_arg(run);
    bool from_end = run->variant == RIGHT_TO_LEFT || take_either(run, "left", "right");
    bool to_end = run->variant == ENDS_STATED && take_either(run, "left", "right");
    take_timeout(run);
    take_end(run);
    struct key *source = key_known(run, source_name);
    if (!key_exists(source)) {
        return answer_nil();
    }
    struct key *target = key_known(run, target_name);
    /* Pushing first keeps the deadline of a list of one that is rotated. */
    struct model_elements list = key_elements(source);
    size_t from = from_end ? rope_size(list.items) - 1 : 0;
    const struct element *moved = element_at(list.items, from);
    list = key_elements(target);
    list.items = rope_insert(run->kept, list.items, to_end ? rope_size(list.items) : 0, moved);
    key_update(run, target, &list);
    list = key_elements(source);
    list.items = rope_remove(run->kept, list.items, from + (source == target && !to_end));
    key_update(run, source, &list);
    return answer_bulk(moved->name);
}

#define POPS (MODEL_WRITES | MODEL_POPS)
#define WAITS (POPS | MODEL_BLOCKS)
#define LMPOP_SYNTAX "numkeys key [key ...] <LEFT|RIGHT> [COUNT n]"
#define ZMPOP_SYNTAX "numkeys key [key ...] <MIN|MAX> [COUNT n]"
#define LMOVE_SYNTAX "source target <LEFT|RIGHT> <LEFT|RIGHT>"

static const struct model_command rows[] = {
    {"lpop", "key [count]", MODEL_LIST, POPS, run_pop, FROM_START},
    {"rpop", "key [count]", MODEL_LIST, POPS, run_pop, FROM_END},
    {"blpop", "key [key ...] timeout", MODEL_LIST, WAITS, run_blocking_pop, FROM_START},
    {"brpop", "key [key ...] timeout", MODEL_LIST, WAITS, run_blocking_pop, FROM_END},
    {"lmpop", LMPOP_SYNTAX, MODEL_LIST, POPS, run_mpop, 0},
    {"blmpop", "timeout " LMPOP_SYNTAX, MODEL_LIST, WAITS, run_mpop, 0},
    {"lmove", LMOVE_SYNTAX, MODEL_LIST, POPS, run_lmove, ENDS_STATED},
    {"blmove", LMOVE_SYNTAX " timeout", MODEL_LIST, WAITS, run_lmove, ENDS_STATED},
    {"rpoplpush", "source target", MODEL_LIST, POPS, run_lmove, RIGHT_TO_LEFT},
    {"brpoplpush", "source target timeout", MODEL_LIST, WAITS, run_lmove, RIGHT_TO_LEFT},
    {"zpopmin", "key [count]", MODEL_SORTED_SET, POPS, run_pop, FROM_START},
    {"zpopmax", "key [count]", MODEL_SORTED_SET, POPS, run_pop, FROM_END},
    {"bzpopmin", "key [key ...] timeout", MODEL_SORTED_SET, WAITS, run_blocking_pop, FROM_START},
    {"bzpopmax", "key [key ...] timeout", MODEL_SORTED_SET, WAITS, run_blocking_pop, FROM_END},
    {"zmpop", ZMPOP_SYNTAX, MODEL_SORTED_SET, POPS, run_mpop, 0},
    {"bzmpop", "timeout " ZMPOP_SYNTAX, MODEL_SORTED_SET, WAITS, run_mpop, 0},
};

MODEL_GROUP(model_pops, rows);
