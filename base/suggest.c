#include "base/suggest.h"

#include "base/words.h"

enum {
    LONGEST_NAME = 64
};

/* Insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(struct slice a, struct slice b)
{
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = ascii_lower(a.data[i - 1]) != ascii_lower(b.data[j - 1]);
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
                a.data[i - 2] == b.data[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a.length][b.length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
    struct slice candidate = slice_of(name);
    size_t allowed = MAX(candidate.length / 3, 1);
    size_t longer = MAX(suggestion->typed.length, candidate.length);
    if (longer > LONGEST_NAME ||
        longer - MIN(suggestion->typed.length, candidate.length) > allowed) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (distance <= allowed && (suggestion->nearest == NULL || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

bool error_suggest(struct error *error, const struct suggestion *suggestion, const char *noun)
{
    struct buffer message = {0};
    buffer_printf(&message, "unknown %s '", noun);
    append_printable(&message, slice_head(suggestion->typed, LONGEST_NAME));
    buffer_append_byte(&message, '\'');
    if (suggestion->nearest != NULL) {
        buffer_printf(&message, "; did you mean '%s'?", suggestion->nearest);
    }
    error_format(error, 0, "%s", buffer_text(&message));
    buffer_free(&message);
    return false;
}
