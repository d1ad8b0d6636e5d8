/* SORT. */
#include "base/number.h"
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"

struct sorting {
    struct slice by; /* `data` is NULL if it was not given, as for `target` */
    struct slice target;
    struct slice *gets;
    size_t get_count;
    int64_t offset;
    int64_t limit;
    bool is_descending;
    bool is_alphabetic;
};

struct sorted_item {
    struct slice name;
    struct slice text; /* what it is sorted by; `data` is NULL if that is missing */
    double number;
};

static struct sorting take_sorting(struct execution *run)
{
    struct sorting sorting = {.gets = POOL_TAKE(run->scratch, struct slice, args_left(run) + 1),
                              .limit = -1};
    while (args_remain(run)) {
        if (take_word(run, "by")) {
            sorting.by = take_arg(run);
        } else if (take_word(run, "get")) {
            sorting.gets[sorting.get_count++] = take_arg(run);
        } else if (take_word(run, "limit")) {
            sorting.offset = take_integer(run);
            sorting.limit = take_integer(run);
        } else if ((run->call->command->flags & MODEL_WRITES) && take_word(run, "store")) {
            sorting.target = take_arg(run);
        } else if (take_word(run, "alpha")) {
            sorting.is_alphabetic = true;
        } else {
            sorting.is_descending = take_either(run, "asc", "desc");
        }
    }
    if (sorting.get_count == 0) {
        sorting.gets[sorting.get_count++] = SLICE("#");
    }
    return sorting;
}

/* The string, or with "->" the field, that the pattern names with `name` in place of its star. */
static struct slice look_up(struct execution *run, struct slice pattern, struct slice name)
{
    struct slice tail = pattern;
    struct slice head = slice_take_until(&tail, '*');
    if (head.length == pattern.length) {
        return slice_is(pattern, "#") ? name : (struct slice){0};
    }
    const char *arrow = memmem(tail.data, tail.length, "->", 2);
    size_t suffix = arrow != NULL ? (size_t)(arrow - tail.data) : tail.length;
    struct slice field = slice_skip(tail, MIN(suffix + 2, tail.length));
    tail = field.length > 0 ? slice_head(tail, suffix) : tail;
    size_t length = head.length + name.length + tail.length;
    char *joined = pool_take(run->kept, length);
    memcpy(mempcpy(mempcpy(joined, head.data, head.length), name.data, name.length), tail.data,
           tail.length);
    struct key *key = key_named(run, (struct slice){joined, length});
    if (!key_has_type(run, key, field.length > 0 ? MODEL_HASH : MODEL_STRING)) {
        return (struct slice){0};
    }
    if (key_is_opaque(key)) {
        stop_opaque(run);
    }
    if (field.length == 0) {
        return string_of(key);
    }
    const struct element *found = field_find(run, key, field);
    return found != NULL ? found->value : (struct slice){0};
}

static int compare_numbers(const void *a, const void *b)
{
    const struct sorted_item *x = a;
    const struct sorted_item *y = b;
    return x->number != y->number ? COMPARE(x->number, y->number) : slice_compare(x->name, y->name);
}

static int compare_texts(const void *a, const void *b)
{
    return slice_compare(((const struct sorted_item *)a)->text,
                         ((const struct sorted_item *)b)->text);
}

static void sort(struct execution *run, const struct sorting *sorting, struct sorted_item *items,
                 size_t count)
{
    for (struct sorted_item *item = items; item < items + count; item++) {
        item->text = sorting->by.data != NULL ? look_up(run, sorting->by, item->name) : item->name;
        if (!sorting->is_alphabetic && item->text.length > 0 &&
            !parse_double(item->text, &item->number)) {
            stop_opaque(run); /* an error, unless it is a spelling that only SORT takes */
        }
    }
    qsort(items, count, sizeof *items, sorting->is_alphabetic ? compare_texts : compare_numbers);
    if (!sorting->is_alphabetic) {
        return;
    }
    /* Ties come in any order, and only STORE is free of the server's locale. */
    bool is_known = count < 2 || sorting->target.data != NULL;
    for (size_t i = 1; i < count; i++) {
        is_known &= compare_texts(&items[i - 1], &items[i]) != 0 ||
                    slice_equal(items[i - 1].name, items[i].name);
    }
    if (!is_known) {
        stop_opaque(run);
    }
}

static const struct rope *find_items(struct execution *run, struct key *key, bool is_sorted)
{
    if (!key_exists(key)) {
        return NULL;
    }
    enum model_type type = key_value(key)->type;
    if (type == MODEL_STRING || type == MODEL_HASH || type == MODEL_STREAM) {
        stop_with_error(run, ERROR_WRONG_TYPE);
    }
    if (key_is_opaque(key) || (type == MODEL_SET && !is_sorted)) {
        stop_opaque(run);
    }
    return type == MODEL_SORTED_SET ? key_elements(key).by_score : key_elements(key).items;
}

static struct answer store(struct execution *run, struct slice target, const struct answer *result)
{
    struct model_elements list = {0};
    for (size_t i = 0; i < result->count; i++) {
        struct slice name = result->items[i].kind == ANSWER_NIL ? SLICE("") : result->items[i].text;
        list.items =
            rope_insert(run->kept, list.items, i, element_new(run->kept, name, SLICE(""), 0));
    }
    key_replace(run, key_named(run, target), &list);
    return answer_count(result->count);
}

static struct answer run_sort(struct execution *run)
{
    struct slice name = take_arg(run);
    struct sorting sorting = take_sorting(run);
    bool is_sorted = sorting.by.data == NULL || memchr(sorting.by.data, '*', sorting.by.length);
    const struct rope *source = find_items(run, key_named(run, name), is_sorted);
    size_t count = rope_size(source);
    struct sorted_item *items = POOL_TAKE(run->scratch, struct sorted_item, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = (struct sorted_item){.name = element_at(source, i)->name};
    }
    if (is_sorted) {
        sort(run, &sorting, items, count);
    }
    size_t start = MIN((size_t)MAX(sorting.offset, 0), count);
    size_t end = start + MIN(count - start, (uint64_t)sorting.limit);
    struct answer result = answer_list(run->scratch, (end - start) * sorting.get_count, 0);
    for (size_t i = start; i < end; i++) {
        const struct sorted_item *item = &items[sorting.is_descending ? count - 1 - i : i];
        for (size_t get = 0; get < sorting.get_count; get++) {
            struct slice found = look_up(run, sorting.gets[get], item->name);
            answer_add(&result, found.data != NULL ? answer_bulk(found) : answer_nil());
        }
    }
    return sorting.target.data != NULL ? store(run, sorting.target, &result) : result;
}

#define SORT_SYNTAX "key [BY pattern] [LIMIT offset count] [GET pattern ...] [ASC|DESC] [ALPHA]"

static const struct model_command rows[] = {
    {"sort", SORT_SYNTAX " [STORE target]", MODEL_LIST, MODEL_WRITES | MODEL_STORES, run_sort, 0},
    {"sort_ro", SORT_SYNTAX, MODEL_LIST, 0, run_sort, 0},
};

MODEL_GROUP(model_sorting, rows);
