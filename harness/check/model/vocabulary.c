#include "harness/check/model/vocabulary.h"

static int compare_values(const void *a, const void *b)
{
    return slice_compare(*(const struct slice *)a, *(const struct slice *)b);
}

static void collect(struct vocabulary *vocabulary, const struct access *access)
{
    struct slice shown[] = {access->saw.value, access->expected};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        bool repeats =
            vocabulary->values.count > 0 && slice_equal(*ARRAY_LAST(&vocabulary->values), shown[i]);
        if (shown[i].data != NULL && !repeats) {
            ARRAY_PUSH(&vocabulary->values, shown[i]);
        }
    }
    vocabulary->lengths_matter |= access->saw.has_length;
    vocabulary->numbers_matter |= access->change == CHANGE_ADD;
}

void vocabulary_build(struct vocabulary *vocabulary, struct access *const *accesses, size_t count)
{
    vocabulary->values.count = 0;
    vocabulary->lengths_matter = vocabulary->numbers_matter = false;
    ARRAY_RESERVE(&vocabulary->values, 1);
    for (size_t i = 0; i < count; i++) {
        collect(vocabulary, accesses[i]);
    }
    qsort(vocabulary->values.items, vocabulary->values.count, sizeof(struct slice), compare_values);
    for (size_t i = 0; i < count; i++) {
        struct slice found;
        accesses[i]->is_unseen =
            accesses[i]->change == CHANGE_SET && !vocabulary->numbers_matter &&
            !vocabulary_find(vocabulary, accesses[i]->value, SLICE(""), &found);
    }
}

/* Zero if `value` starts with `head` and `tail`. */
static int compare_start(struct slice value, struct slice head, struct slice tail)
{
    int order = slice_compare(slice_head(value, head.length), head);
    return order != 0
               ? order
               : slice_compare(slice_head(slice_skip(value, head.length), tail.length), tail);
}

bool vocabulary_find(const struct vocabulary *vocabulary, struct slice head, struct slice tail,
                     struct slice *found)
{
    size_t low = 0;
    size_t high = vocabulary->values.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = compare_start(vocabulary->values.items[middle], head, tail);
        if (order == 0) {
            *found = slice_head(vocabulary->values.items[middle], head.length + tail.length);
            return true;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return false;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    ARRAY_FREE(&vocabulary->values);
}
