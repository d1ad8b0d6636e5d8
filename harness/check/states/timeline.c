#include "harness/check/states/timeline.h"

#include "base/bisect.h"

version_array *timeline_versions(struct timeline *timeline, int key)
{
    while (timeline->keys.count <= (size_t)key) {
        ARRAY_PUSH(&timeline->keys, (version_array){0});
    }
    return &timeline->keys.items[key];
}

/* They are made nearly in order, and equal ones must keep theirs. */
static void sort(version_array *versions)
{
    struct version **items = versions->items;
    for (size_t i = 1; i < versions->count; i++) {
        struct version *version = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1]->from > version->from; at--) {
            items[at] = items[at - 1];
        }
        items[at] = version;
    }
}

void timeline_arrange(version_array *versions)
{
    sort(versions);
    for (size_t i = 0; i < versions->count; i++) {
        size_t count = i;
        while (count > 0 && versions->items[count - 1]->until <= versions->items[i]->until) {
            count = versions->items[count - 1]->outlasted_by;
        }
        versions->items[i]->outlasted_by = count;
    }
}

void timeline_between(const version_array *versions, int64_t low, int64_t high, holding_array *out)
{
    size_t first = out->count;
    size_t count;
    BISECT(count, versions->count, versions->items[count]->from <= high);
    while (count > 0) {
        const struct version *version = versions->items[count - 1];
        if (version->until >= low) {
            ARRAY_PUSH(out, (struct holding){version->value, version});
        }
        count = version->until >= low ? count - 1 : version->outlasted_by;
    }
    for (size_t last = out->count; first + 1 < last; first++, last--) {
        struct holding newer = out->items[first];
        out->items[first] = out->items[last - 1];
        out->items[last - 1] = newer;
    }
}

void timeline_free(struct timeline *timeline)
{
    ARRAY_EACH(versions, &timeline->keys) {
        ARRAY_FREE(versions);
    }
    ARRAY_FREE(&timeline->keys);
}
