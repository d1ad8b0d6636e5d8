/* Commands on lists, but for those that pop. */
#include "harness/model/commands/groups.h"

enum {
    AT_TAIL = 1 << 0,
    IF_PRESENT = 1 << 1,
};

static void insert(struct execution *run, struct model_elements *list, size_t index,
                   struct slice name)
{
    list->items =
        rope_insert(run->kept, list->items, index, element_new(run->kept, name, SLICE(""), 0));
}

static struct answer run_push(struct execution *run)
{
    struct slice name = take_arg(run);
    struct args added = take_rest(run, 1);
    struct key *key = key_known(run, name);
    struct model_elements list = key_elements(key);
    for (size_t i = 0; i < added.count && (key_exists(key) || !(run->variant & IF_PRESENT)); i++) {
        insert(run, &list, run->variant & AT_TAIL ? rope_size(list.items) : 0, added.items[i]);
    }
    key_update(run, key, &list);
    return answer_count(rope_size(list.items));
}

static bool take_index(struct execution *run, const struct rope *items, size_t *index)
{
    int64_t stated = take_integer(run);
    *index = (size_t)stated + (stated < 0 ? rope_size(items) : 0);
    return *index < rope_size(items);
}

static struct answer run_lindex(struct execution *run)
{
    const struct rope *items = key_elements(key_known(run, take_arg(run))).items;
    size_t index;
    return items != NULL && take_index(run, items, &index)
               ? answer_bulk(element_at(items, index)->name)
               : answer_nil();
}

static struct answer run_lset(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    struct model_elements list = key_elements(key);
    size_t index;
    if (!take_index(run, list.items, &index)) {
        stop_with_error(run, key_exists(key) ? "ERR index out of range" : ERROR_NO_KEY);
    }
    list.items = rope_replace(run->kept, list.items, index,
                              element_new(run->kept, take_last_arg(run), SLICE(""), 0));
    key_update(run, key, &list);
    return answer_ok();
}

static struct answer run_linsert(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    bool is_after = take_either(run, "before", "after");
    struct slice pivot = take_arg(run);
    struct slice added = take_last_arg(run);
    struct model_elements list = key_elements(key);
    for (size_t i = 0; i < rope_size(list.items); i++) {
        if (text_is_alike(element_at(list.items, i)->name, pivot)) {
            insert(run, &list, i + is_after, added);
            key_update(run, key, &list);
            return answer_count(rope_size(list.items));
        }
    }
    return answer_integer(key_exists(key) ? -1 : 0);
}

static struct answer run_lrange(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t first = take_integer(run);
    int64_t last = take_integer(run);
    struct key *key = first == 0 && last == -1 ? key_typed(run, name) : key_known(run, name);
    if (key_is_opaque(key)) {
        return answer_if(elements_learn(run, key));
    }
    const struct rope *items = key_elements(key).items;
    return elements_show(run, items, places_between(first, last, rope_size(items)), SHOW_NAMES);
}

static struct answer run_ltrim(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t first = take_integer(run);
    int64_t last = take_integer(run);
    take_end(run);
    struct key *key = key_known(run, name);
    struct model_elements list = key_elements(key);
    struct places kept = places_between(first, last, rope_size(list.items));
    list.items = rope_part(run->kept, list.items, kept.start, kept.end);
    key_update(run, key, &list);
    return answer_ok();
}

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static struct answer run_lrem(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t count = take_integer(run);
    struct slice unwanted = take_last_arg(run);
    struct key *key = key_known(run, name);
    struct model_elements list = key_elements(key);
    size_t removed = 0;
    for (size_t passed = 0;
         passed < rope_size(list.items) && (count == 0 || removed < magnitude(count));) {
        size_t index = count < 0 ? rope_size(list.items) - 1 - passed : passed;
        if (text_is_alike(element_at(list.items, index)->name, unwanted)) {
            list.items = rope_remove(run->kept, list.items, index);
            removed++;
        } else {
            passed++;
        }
    }
    key_update(run, key, &list);
    return answer_count(removed);
}

static struct answer run_lpos(struct execution *run)
{
    struct slice name = take_arg(run);
    struct slice sought = take_arg(run);
    int64_t rank = 1;
    int64_t count = -1;
    size_t most_compared = 0;
    while (args_remain(run)) {
        if (take_word(run, "rank")) {
            rank = take_integer(run);
        } else if (take_word(run, "count")) {
            count = take_at_least(run, 0);
        } else if (take_word(run, "maxlen")) {
            most_compared = (size_t)take_at_least(run, 0);
        } else {
            stop_not_understood(run);
        }
    }
    if (rank == 0 || rank == INT64_MIN) {
        stop_rejected(run, "ERR RANK is out of range");
    }
    const struct rope *items = key_elements(key_known(run, name)).items;
    size_t size = rope_size(items);
    size_t wanted = count == 0 ? size : MIN(magnitude(count), size);
    struct answer found = answer_list(run->scratch, wanted, 0);
    uint64_t met = 0;
    for (size_t i = 0;
         i < size && found.count < wanted && (most_compared == 0 || i < most_compared); i++) {
        size_t index = rank < 0 ? size - 1 - i : i;
        if (text_is_alike(element_at(items, index)->name, sought) && ++met >= magnitude(rank)) {
            answer_add(&found, answer_count(index));
        }
    }
    if (count >= 0) {
        return found;
    }
    return found.count > 0 ? found.items[0] : answer_nil();
}

#define PUSH_SYNTAX "key element [element ...]"

static const struct model_command rows[] = {
    {"lpush", PUSH_SYNTAX, MODEL_LIST, MODEL_WRITES, run_push, 0},
    {"rpush", PUSH_SYNTAX, MODEL_LIST, MODEL_WRITES, run_push, AT_TAIL},
    {"lpushx", PUSH_SYNTAX, MODEL_LIST, MODEL_WRITES, run_push, IF_PRESENT},
    {"rpushx", PUSH_SYNTAX, MODEL_LIST, MODEL_WRITES, run_push, AT_TAIL | IF_PRESENT},
    {"llen", "key", MODEL_LIST, 0, run_size, 0},
    {"lindex", "key index", MODEL_LIST, 0, run_lindex, 0},
    {"lset", "key index element", MODEL_LIST, MODEL_WRITES, run_lset, 0},
    {"linsert", "key <BEFORE|AFTER> pivot element", MODEL_LIST, MODEL_WRITES, run_linsert, 0},
    {"lrange", "key start end", MODEL_LIST, 0, run_lrange, 0},
    {"ltrim", "key start end", MODEL_LIST, MODEL_WRITES, run_ltrim, 0},
    {"lrem", "key count element", MODEL_LIST, MODEL_WRITES, run_lrem, 0},
    {"lpos", "key element [RANK n] [COUNT n] [MAXLEN n]", MODEL_LIST, 0, run_lpos, 0},
};

MODEL_GROUP(model_lists, rows);
