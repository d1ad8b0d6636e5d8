#include "harness/tools/inspect/prefixes.h"

#include "base/words.h"

#define PUNCTUATION ":/|._-#"

enum {
    MOST_BYTES = 64,
    MOST_CHILDREN = 256,
    LEAST_FRACTION = 20,
};

static size_t add(struct prefixes *prefixes, struct slice bytes, size_t parent)
{
    struct buffer text = {0};
    append_printable(&text, bytes);
    size_t index = prefixes->list.count;
    ARRAY_PUSH(&prefixes->list, (struct prefix){text_copy(buffer_text(&text)), parent, 0});
    prefixes->list.items[parent].children++;
    json_object_setn_new_nocheck(prefixes->indexes, bytes.data, bytes.length,
                                 json_integer((json_int_t)index));
    buffer_free(&text);
    return index;
}

size_t prefixes_find(struct prefixes *prefixes, struct slice name)
{
    if (prefixes->indexes == NULL) {
        prefixes->indexes = json_object();
        add(prefixes, SLICE(""), NO_PREFIX);
    }
    size_t found = NO_PREFIX;
    /* One digit in a part is a version or a database, as in "v2:" or ":1:". */
    size_t digits = 0;
    for (size_t at = 0; at < MIN(name.length, MOST_BYTES) && digits < 2; at++) {
        digits += name.data[at] >= '0' && name.data[at] <= '9';
        if (name.data[at] == '\0' || strchr(PUNCTUATION, name.data[at]) == NULL) {
            continue;
        }
        const json_t *known = json_object_getn(prefixes->indexes, name.data, at + 1);
        if (known == NULL && (prefixes->list.count == MOST_PREFIXES ||
                              prefixes->list.items[found].children == MOST_CHILDREN)) {
            break;
        }
        found = known != NULL ? (size_t)json_integer_value(known)
                              : add(prefixes, slice_head(name, at + 1), found);
        digits = 0;
    }
    return found;
}

/* A prefix gives way to its large children if they make up nearly all of it. */
static void collect(prefix_shares *shares, const struct prefixes *prefixes, const uint64_t *counts,
                    size_t parent)
{
    ARRAY(size_t) large = {0};
    uint64_t covered = 0;
    for (size_t i = parent + 1; i < prefixes->list.count; i++) {
        if (prefixes->list.items[i].parent == parent && counts[i] > 0 &&
            counts[i] * LEAST_FRACTION >= counts[NO_PREFIX]) {
            ARRAY_PUSH(&large, i);
            covered += counts[i];
        }
    }
    if (parent != NO_PREFIX && (counts[parent] - covered) * LEAST_FRACTION > counts[parent]) {
        ARRAY_PUSH(shares,
                   (struct prefix_share){prefixes->list.items[parent].text, counts[parent]});
    } else {
        ARRAY_EACH(child, &large) {
            collect(shares, prefixes, counts, *child);
        }
    }
    ARRAY_FREE(&large);
}

static int largest_first(const void *a, const void *b)
{
    const struct prefix_share *first = a;
    const struct prefix_share *second = b;
    return first->count != second->count ? COMPARE(second->count, first->count)
                                         : strcmp(first->text, second->text);
}

prefix_shares prefixes_summarize(const struct prefixes *prefixes, uint64_t *counts)
{
    for (size_t i = prefixes->list.count; i-- > 1;) {
        counts[prefixes->list.items[i].parent] += counts[i];
    }
    prefix_shares shares = {0};
    collect(&shares, prefixes, counts, NO_PREFIX);
    if (shares.count > 0) {
        qsort(shares.items, shares.count, sizeof *shares.items, largest_first);
    }
    return shares;
}

void prefixes_free(struct prefixes *prefixes)
{
    ARRAY_EACH(prefix, &prefixes->list) {
        free(prefix->text);
    }
    ARRAY_FREE(&prefixes->list);
    json_decref(prefixes->indexes);
}
