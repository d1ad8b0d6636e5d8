#include "harness/check/order/vocabulary.h"

#include "base/bisect.h"

#define UNREAD SLICE("a value that nobody read")

static int compare_values(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

static bool is_plain(const struct model_call *call)
{
    const char *name = call->command->name;
    if (call->reply != NULL && call->reply->type == RESP_ERROR) {
        return false;
    }
    return strcmp(name, "get") == 0 || (strcmp(name, "set") == 0 && call->count == 3) ||
           (strcmp(name, "append") == 0 && call->reply == NULL);
}

/* Nothing in it depends on when it runs. */
static bool is_timeless(const struct model_call *call)
{
    if (strcmp(call->command->name, "set") == 0) {
        return call->count == 3 || (call->count == 5 && slice_is(call->args[3], "ifeq"));
    }
    return !(call->command->flags & (MODEL_TIMED | MODEL_SCRIPT));
}

static bool starts_some_value(const struct vocabulary *vocabulary, struct slice start)
{
    size_t i;
    BISECT(i, vocabulary->values.count, slice_compare(vocabulary->values.items[i], start) < 0);
    return i < vocabulary->values.count &&
           slice_equal(slice_head(vocabulary->values.items[i], start.length), start);
}

/* Both shortcuts put a write off, which a later one on its connection does not allow. */
static bool has_pipeline(const struct facts *facts, const struct schedule *schedule)
{
    const struct item **latest = allocate_zeroed(facts->session_count + 1, sizeof *latest);
    bool overlaps = false;
    for (size_t i = 0; i < schedule->count && !overlaps; i++) {
        const struct item *item = &schedule->items[i];
        if (item->unit->answer != NO_OPERATION && !item->is_optional) {
            const struct item **before = &latest[facts->places[item->unit->answer].session];
            overlaps = *before != NULL && (*before)->closes >= item->opens;
            *before = item;
        }
    }
    free(latest);
    return overlaps;
}

void vocabulary_build(struct vocabulary *vocabulary, const struct facts *facts,
                      const struct schedule *schedule)
{
    vocabulary->allows_twins = schedule != NULL && !has_pipeline(facts, schedule);
    bool is_register = vocabulary->allows_twins;
    vocabulary->unread = NULL;
    vocabulary->values.count = 0;
    for (size_t i = 0; vocabulary->allows_twins && i < schedule->count; i++) {
        const struct unit *unit = schedule->items[i].unit;
        vocabulary->allows_twins =
            unit->call_count == 1 && unit->key_count == 1 && is_timeless(unit->calls);
        is_register &= vocabulary->allows_twins && is_plain(unit->calls);
        if (is_register && !unit->writes && unit->calls->reply != NULL) {
            ARRAY_PUSH(&vocabulary->values, unit->calls->reply->text);
        }
    }
    if (is_register) {
        ARRAY_RESERVE(&vocabulary->values, 1);
        qsort(vocabulary->values.items, vocabulary->values.count, sizeof(struct slice),
              compare_values);
        vocabulary->unread =
            starts_some_value(vocabulary, UNREAD) ? NULL : model_string(facts->model, UNREAD);
    }
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    ARRAY_FREE(&vocabulary->values);
}

const struct model_value *vocabulary_simplify(const struct vocabulary *vocabulary,
                                              const struct model_value *value)
{
    bool is_unread = vocabulary->unread != NULL && value != NULL && !value->is_opaque &&
                     !starts_some_value(vocabulary, value->bytes);
    return is_unread ? vocabulary->unread : value;
}

static bool same_scalar(const struct resp_value *a, const struct resp_value *b)
{
    if (a == NULL || b == NULL) {
        return a == b;
    }
    return a->type == b->type && !resp_is_aggregate(a->type) && a->integer == b->integer &&
           slice_equal(a->text, b->text);
}

bool vocabulary_has_twins(const struct vocabulary *vocabulary, const struct item *a,
                          const struct item *b)
{
    if (!vocabulary->allows_twins || !a->unit->writes) {
        return false;
    }
    const struct model_call *first = a->unit->calls;
    const struct model_call *second = b->unit->calls;
    bool are_equal = first->command == second->command && first->count == second->count &&
                     same_scalar(first->reply, second->reply);
    for (size_t i = 2; i < first->count && are_equal; i++) {
        are_equal = slice_equal(first->args[i], second->args[i]);
    }
    return are_equal;
}
