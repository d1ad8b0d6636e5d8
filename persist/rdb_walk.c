#include "persist/rdb_walk.h"

#include <inttypes.h>

#include "base/contract.h"

/* What follows each tag, as pattern letters. A module's items end with the tag 0. */
static const char module_items[] = {'\0', 'n', 'n', 'w', 't', 's'};
static const char array_elements[] = {'s', 't', 't', 's'};

static bool skip_item(char letter, struct rdb_cursor *cursor, struct buffer *scratch)
{
    uint64_t number;
    struct slice string;
    switch (letter) {
    case '\0':
        return true;
    case 'n':
        return rdb_take_length(cursor, &number);
    case 's':
        return rdb_take_string(cursor, scratch, &string);
    case 'w':
        return rdb_skip_bytes(cursor, 4);
    case 't':
        return rdb_skip_bytes(cursor, 8);
    case 'i':
        return rdb_skip_bytes(cursor, 16);
    default:
        UNREACHABLE();
    }
}

static bool take_tag(struct rdb_cursor *cursor, size_t tag_count, uint64_t *tag)
{
    return rdb_take_length(cursor, tag) &&
           (*tag < tag_count || error_set(cursor->error, "no item has the tag %" PRIu64, *tag));
}

static bool opens_loop(char letter)
{
    return letter == '(' || letter == '[';
}

static bool closes_loop(char letter)
{
    return letter == ')' || letter == ']';
}

static const char *after_loop(const char *opening)
{
    const char *next = opening + 1;
    while (!closes_loop(*next)) {
        next = opens_loop(*next) ? after_loop(next) : next + 1;
    }
    return next + 1;
}

static bool skip_insertion_point(struct rdb_cursor *cursor)
{
    uint64_t is_present;
    uint64_t index;
    return take_tag(cursor, 2, &is_present) && (!is_present || rdb_take_length(cursor, &index));
}

static bool enter_loop(struct rdb_walk *walk, struct rdb_cursor *cursor)
{
    uint64_t rounds;
    if (!rdb_take_length(cursor, &rounds) ||
        (*walk->next == '[' && !skip_insertion_point(cursor))) {
        return false;
    }
    if (rounds == 0) {
        walk->next = after_loop(walk->next);
        return true;
    }
    REQUIRE(walk->depth < RDB_WALK_MAX_DEPTH);
    walk->loops[walk->depth].body = ++walk->next;
    walk->loops[walk->depth++].rounds_left = rounds;
    return true;
}

static void end_round(struct rdb_walk *walk)
{
    if (--walk->loops[walk->depth - 1].rounds_left > 0) {
        walk->next = walk->loops[walk->depth - 1].body;
    } else {
        walk->depth--;
        walk->next++;
    }
}

bool rdb_walk_step(struct rdb_walk *walk, struct rdb_cursor *cursor, struct buffer *scratch)
{
    char letter = *walk->next;
    if (opens_loop(letter)) {
        return enter_loop(walk, cursor);
    }
    if (closes_loop(letter)) {
        end_round(walk);
        return true;
    }
    uint64_t tag = 0;
    bool ok;
    if (letter == 'm') {
        ok = take_tag(cursor, sizeof module_items, &tag) &&
             skip_item(module_items[tag], cursor, scratch);
    } else if (letter == 'a') {
        ok = skip_item('n', cursor, scratch) && take_tag(cursor, sizeof array_elements, &tag) &&
             skip_item(array_elements[tag], cursor, scratch);
    } else {
        ok = skip_item(letter, cursor, scratch);
    }
    bool module_goes_on = letter == 'm' && tag != 0;
    walk->next += ok && !module_goes_on;
    return ok;
}
