/* Probes with values as some release of Redis would have saved them. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/packing.h"
#include "harness/explore/probes.h"

enum {
    MOST_ELEMENTS = 12,
    PLAIN_NODE = 1, /* of a list, for one large element */
    PACKED_NODE = 2,
    STREAM_TYPE = 15,
    STREAM_VERSION = 9,
};

#define YEAR_2100_MS INT64_C(4102444800000)

/* What comes after each element's name. */
enum element_parts {
    VALUE = 1 << 0,
    SCORE = 1 << 1,
    DEADLINE = 1 << 2,
};

#define LIST "LRANGE restored 0 -1"
#define SET "SMEMBERS restored"
#define SORTED_SET "ZRANGE restored 0 -1 WITHSCORES"
#define HASH "HGETALL restored"

static const struct encoding {
    int type;
    int version; /* the first RDB version of a current server that has it */
    enum packing packing;
    const char *read;
    unsigned parts;
    bool has_nodes;
} encodings[] = {
    {10, 9, PACKING_ZIPLIST, .read = LIST},
    {11, 9, PACKING_INTSET, .read = SET},
    {12, 9, PACKING_ZIPLIST, SORTED_SET, .parts = SCORE},
    {13, 9, PACKING_ZIPLIST, HASH, .parts = VALUE},
    {14, 9, PACKING_ZIPLIST, LIST, .has_nodes = true},
    {16, 10, PACKING_LISTPACK, HASH, .parts = VALUE},
    {17, 10, PACKING_LISTPACK, SORTED_SET, .parts = SCORE},
    {18, 10, PACKING_LISTPACK, LIST, .has_nodes = true},
    {20, 11, PACKING_LISTPACK, .read = SET},
    {PACKED_HASH_WITH_DEADLINES, 12, PACKING_LISTPACK, HASH, .parts = VALUE | DEADLINE},
};

typedef ARRAY(struct slice) item_array;

PRINTF_LIKE(3, 4)
static void add_item(struct planner *planner, item_array *items, const char *format, ...)
{
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    ARRAY_PUSH(items, slice_of(scenario_keep(planner->plan, buffer_slice(&text))));
    buffer_free(&text);
}

/* They rise with the index, from far below zero to far above it, and lie at the edges of widths. */
static int64_t integer_at(struct planner *planner, int index, int count, int widest)
{
    int half = (count + 1) / 2;
    int rank = index < half ? half - 1 - index : index - half;
    int step = widest / half;
    int bits = rank * step + (int)random_between(&planner->random, 1, step);
    int64_t size = (INT64_C(1) << bits) - random_between(&planner->random, 0, 1);
    return index < half ? -size : size;
}

/* No two indexes give the same. */
static void add_element(struct planner *planner, item_array *items, int index, int64_t integer)
{
    static const int lengths[] = {1, 1, 1, 63, 64, 125, 126, 251, 252, 4095, 4096};
    if (planner_maybe(planner, 0.7)) {
        add_item(planner, items, "%" PRId64, integer);
    } else {
        add_item(planner, items, "%-*c", PLANNER_ONE_OF(planner, lengths), 'a' + index);
    }
}

static item_array draw_items(struct planner *planner, const struct encoding *encoding)
{
    static const int widest[] = {14, 30, 52}; /* a score holds no more */
    int count = (int)random_between(&planner->random, 2, MOST_ELEMENTS);
    int bits = PLANNER_ONE_OF(planner, widest);
    item_array items = {0};
    for (int i = 0; i < count; i++) {
        int64_t integer = integer_at(planner, i, count, bits);
        if (encoding->packing == PACKING_INTSET) {
            add_item(planner, &items, "%" PRId64, integer);
        } else {
            add_element(planner, &items, i, integer);
        }
        if (encoding->parts & VALUE) {
            add_element(planner, &items, i, -integer);
        }
        if (encoding->parts & SCORE) {
            bool is_whole = bits > 30 || planner_maybe(planner, 0.7);
            add_item(planner, &items, "%" PRId64 "%s", integer, is_whole ? "" : ".5");
        }
        /* Those that have none come last. */
        if (encoding->parts & DEADLINE) {
            add_item(planner, &items, "%" PRId64, i < count - 1 ? YEAR_2100_MS + i : 0);
        }
    }
    return items;
}

static void put_value(struct buffer *out, const struct encoding *encoding, const item_array *items)
{
    size_t nodes = encoding->has_nodes ? 2 : 1;
    packing_put_number(out, (uint64_t)encoding->type, 1);
    packing_put_number(out, YEAR_2100_MS, encoding->parts & DEADLINE ? 8 : 0);
    bool has_tags = encoding->has_nodes && encoding->packing == PACKING_LISTPACK;
    if (encoding->has_nodes) {
        packing_put_length(out, nodes + has_tags);
    }
    if (has_tags) {
        packing_put_length(out, PLAIN_NODE);
        packing_put_length(out, strlen("alone"));
        buffer_append_text(out, "alone");
    }
    for (size_t node = 0; node < nodes; node++) {
        size_t first = items->count * node / nodes;
        if (has_tags) {
            packing_put_length(out, PACKED_NODE);
        }
        packing_put_items(out, encoding->packing, items->items + first,
                          items->count * (node + 1) / nodes - first);
    }
    packing_put_footer(out, encoding->version);
}

static void append_escaped(struct buffer *command, const struct buffer *payload)
{
    for (size_t i = 0; i < payload->length; i++) {
        buffer_printf(command, "\\x%02x", (unsigned char)payload->data[i]);
    }
}

void probe_foreign_payload(struct planner *planner)
{
    const struct encoding *encoding = &PLANNER_ONE_OF(planner, encodings);
    size_t node = planner->situation.primary;
    item_array items = draw_items(planner, encoding);
    struct buffer payload = {0};
    put_value(&payload, encoding, &items);
    struct buffer command = {0};
    buffer_append_text(&command, "RESTORE restored 600000 \"");
    append_escaped(&command, &payload);
    buffer_append_text(&command, "\" REPLACE");
    /* Another server may be older than the encoding. */
    if (planner->venue == VENUE_SIMULATOR) {
        planner_send_sound(planner, node, buffer_text(&command));
    } else {
        planner_send(planner, node, "%s", buffer_text(&command));
    }
    planner_send(planner, node, "%s", encoding->read);
    if (encoding->parts & DEADLINE) {
        planner_send(planner, node, "DUMP restored");
    }
    buffer_free(&command);
    buffer_free(&payload);
    ARRAY_FREE(&items);
}

/* Redis only marks a deleted entry, and writes an entry's fields only if they are not its node's.
 */
static void put_stream(struct buffer *out)
{
    /* The node has two live entries, one deleted, and the field f. An entry is its flags, its ID's
     * distance from 5-5, its contents, and its count of items. */
    struct slice rest = SLICE("2 1 1 f 0  3 0 0 gone 4  2 1 -4 a 4  0 2 0 1 g b 6");
    item_array items = {0};
    while (rest.length > 0) {
        ARRAY_PUSH(&items, slice_take_until(&rest, ' '));
        rest = slice_trim(rest);
    }
    packing_put_number(out, STREAM_TYPE, 1);
    packing_put_length(out, 1);
    packing_put_length(out, 2 * sizeof(uint64_t));
    packing_put_number(out, __builtin_bswap64(5), sizeof(uint64_t));
    packing_put_number(out, __builtin_bswap64(5), sizeof(uint64_t));
    packing_put_items(out, PACKING_LISTPACK, items.items, items.count);
    /* Its length, its last ID, and its number of groups. */
    static const size_t totals[] = {2, 7, 5, 0};
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        packing_put_length(out, totals[i]);
    }
    packing_put_footer(out, STREAM_VERSION);
    ARRAY_FREE(&items);
}

/* The model does not read a stream's payload, so the script judges what it has restored. */
void probe_foreign_stream(struct planner *planner)
{
    struct buffer payload = {0};
    put_stream(&payload);
    struct buffer command = {0};
    buffer_append_text(
        &command, "EVAL \"if redis.pcall('restore',KEYS[1],600000,ARGV[1],'replace').err then "
                  "return end local t='' for _,e in ipairs(redis.call('xrange',KEYS[1],'-','+')) "
                  "do t=t..e[1]..table.concat(e[2]) end if t~='6-1fa7-5gb' then "
                  "return {err='ERR the stream was restored as '..t} end\" 1 restored \"");
    append_escaped(&command, &payload);
    buffer_append_byte(&command, '"');
    planner_send_sound(planner, planner->situation.primary, buffer_text(&command));
    buffer_free(&command);
    buffer_free(&payload);
}
