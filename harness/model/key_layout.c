#include "harness/model/key_layout.h"

#include <limits.h>

#include "base/number.h"

/* The place after the first `word` that comes at `start` or later. It may be past the end. */
static size_t after_word(const struct key_walk *walk, size_t start, const char *word)
{
    while (start < walk->count && !slice_is(walk->args[start], word)) {
        start++;
    }
    return start + 1;
}

static void visit_other_db(const struct key_walk *walk, size_t key_at, size_t db_at)
{
    int64_t db;
    if (db_at < walk->count && parse_int64(walk->args[db_at], &db) && db >= 0 && db <= INT_MAX) {
        walk->visit(walk->context, (int)db, walk->args[key_at], true);
    }
}

static void visit_move(const struct key_layout *layout, const struct key_walk *walk)
{
    (void)layout;
    visit_other_db(walk, 1, 2);
}

static void visit_copy(const struct key_layout *layout, const struct key_walk *walk)
{
    (void)layout;
    for (size_t at = 3; (at = after_word(walk, at, "db")) < walk->count;) {
        visit_other_db(walk, 2, at);
    }
}

static void visit_store(const struct key_layout *layout, const struct key_walk *walk)
{
    (void)layout;
    for (size_t i = 2; i + 1 < walk->count; i++) {
        if (slice_is_among(walk->args[i], "store storedist")) {
            walk->visit(walk->context, walk->db, walk->args[i + 1], true);
        }
    }
}

static void visit_streams(const struct key_layout *layout, const struct key_walk *walk)
{
    size_t first = after_word(walk, layout->writes_list ? 4 : 1, "streams");
    for (size_t i = first; first < walk->count && i < first + (walk->count - first) / 2; i++) {
        walk->visit(walk->context, walk->db, walk->args[i], layout->writes_list);
    }
}

static void visit_migrated(const struct key_layout *layout, const struct key_walk *walk)
{
    (void)layout;
    for (size_t i = after_word(walk, 6, "keys"); i < walk->count; i++) {
        walk->visit(walk->context, walk->db, walk->args[i], true);
    }
}

/* Those with keys among their options. */
static const struct {
    const char *names;
    void (*visit)(const struct key_layout *layout, const struct key_walk *walk);
} irregulars[] = {
    {"move", visit_move},
    {"copy", visit_copy},
    {"sort georadius georadiusbymember", visit_store},
    {"xread xreadgroup", visit_streams},
    {"migrate", visit_migrated},
};

/* `rest` follows the first word of "[key ...]" or "[key value ...]". */
static void read_list(struct key_layout *layout, uint8_t place, struct slice rest)
{
    layout->stride = slice_starts_with(rest, "...]") ? 1 : 2;
    bool repeats_last = place > layout->stride && (layout->fixed >> (place - layout->stride) & 1) &&
                        !(layout->written >> (place - layout->stride) & 1 && !layout->writes_list);
    layout->list = repeats_last ? (uint8_t)(place - layout->stride) : place;
    layout->fixed &= (uint8_t) ~(1U << layout->list);
    slice_take_until(&rest, ']');
    layout->after = slice_is(rest, " timeout");
}

struct key_layout key_layout_of(const struct model_command *command)
{
    bool writes = command->flags & MODEL_WRITES;
    bool writes_all = writes && (strstr(command->syntax, "target") == NULL ||
                                 strstr(command->syntax, "source") != NULL);
    struct key_layout layout = {.writes_list = writes_all};
    struct slice rest = slice_of(command->syntax);
    for (uint8_t place = strchr(command->name, '|') != NULL ? 2 : 1; rest.length > 0; place++) {
        struct slice word = slice_take_until(&rest, ' ');
        if (slice_is(word, "[key")) {
            read_list(&layout, place, rest);
        }
        if (word.data[0] == '[') {
            break;
        }
        layout.is_counted |= slice_is(word, "numkeys");
        if (slice_is_among(word, "key source target new-key")) {
            layout.fixed |= (uint8_t)(1U << place);
            layout.written |= (uint8_t)(writes_all || slice_is(word, "target") ? 1U << place : 0);
        }
    }
    for (size_t i = 0; i < COUNT_OF(irregulars); i++) {
        if (slice_is_among(slice_of(command->name), irregulars[i].names)) {
            layout.visit_others = irregulars[i].visit;
        }
    }
    return layout;
}

static size_t end_of_list(const struct key_layout *layout, const struct key_walk *walk)
{
    uint64_t count;
    if (!layout->is_counted) {
        return walk->count - layout->after;
    }
    return parse_uint64(walk->args[layout->list - 1], &count) && count < walk->count
               ? MIN(layout->list + count * layout->stride, walk->count)
               : 0;
}

void key_layout_visit(const struct key_layout *layout, const struct key_walk *walk)
{
    for (size_t i = 1; layout->fixed >> i != 0 && i < walk->count; i++) {
        if (layout->fixed >> i & 1) {
            walk->visit(walk->context, walk->db, walk->args[i], layout->written >> i & 1);
        }
    }
    if (layout->list != 0 && layout->list < walk->count) {
        for (size_t i = layout->list, end = end_of_list(layout, walk); i < end;
             i += layout->stride) {
            walk->visit(walk->context, walk->db, walk->args[i], layout->writes_list);
        }
    }
    if (layout->visit_others != NULL) {
        layout->visit_others(layout, walk);
    }
}
