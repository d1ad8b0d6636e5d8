#include "harness/workload/syntax.h"

#include "base/contract.h"
#include "base/macros.h"

#define OPTION_CHANCE 0.4

enum {
    MOST_REPEATS = 2
};

/* The place of the first of `stops` that is outside all brackets, or the length. */
static size_t find_outside(struct slice text, const char *stops)
{
    size_t at = 0;
    for (int depth = 0; at < text.length && (depth > 0 || strchr(stops, text.data[at]) == NULL);
         at++) {
        depth += text.data[at] == '[' || text.data[at] == '<';
        depth -= text.data[at] == ']' || text.data[at] == '>';
    }
    return at;
}

static struct slice take_outside(struct slice *rest, const char *stops)
{
    struct slice part = slice_head(*rest, find_outside(*rest, stops));
    *rest = slice_skip(*rest, MIN(part.length + 1, rest->length));
    return part;
}

static void draw_choice(struct terms *terms, struct slice text, struct random *random);

static void draw_item(struct terms *terms, struct slice item, struct random *random)
{
    if (item.data[0] != '[' && item.data[0] != '<') {
        REQUIRE(terms->count < SYNTAX_MAX_TERMS);
        terms->items[terms->count++] = item;
        return;
    }
    struct slice inside = {item.data + 1, item.length - 2};
    bool repeats = inside.data[inside.length - 1] == '.';
    inside.length -= repeats ? strlen(" ...") : 0;
    for (int i = 0; i < (repeats ? MOST_REPEATS : 1); i++) {
        if (item.data[0] == '<' || random_chance(random, OPTION_CHANCE)) {
            draw_choice(terms, inside, random);
        }
    }
}

static void draw_choice(struct terms *terms, struct slice text, struct random *random)
{
    struct slice chosen = take_outside(&text, "|");
    for (uint64_t seen = 2; text.length > 0; seen++) {
        struct slice other = take_outside(&text, "|");
        chosen = random_below(random, seen) == 0 ? other : chosen;
    }
    while (chosen.length > 0) {
        draw_item(terms, take_outside(&chosen, " "), random);
    }
}

void syntax_draw(struct terms *terms, const char *syntax, struct random *random)
{
    terms->count = 0;
    draw_choice(terms, slice_of(syntax), random);
}

size_t terms_count(const struct terms *terms, size_t first, const char *words)
{
    size_t count = 0;
    for (size_t i = first; i < terms->count; i++) {
        count += slice_is_among(terms->items[i], words);
    }
    return count;
}
