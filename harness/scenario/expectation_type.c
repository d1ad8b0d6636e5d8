/* The field type of `expect`. */
#include <math.h>

#include "base/number.h"
#include "harness/scenario/field.h"

static const struct field expectation_keys[] = {
    {.name = "error"}, {.name = "contains"}, {.name = "escaped"}, {.name = "not"},
    {.name = "any"},   {.name = "min"},      {.name = "max"},     {0},
};

static bool read_expectation(struct reader *reader, const struct field *field,
                             const struct item *item, void *target);

static bool read_text(struct reader *reader, const struct field *field, const struct item *item,
                      enum expectation_kind kind, struct expectation *expectation)
{
    expectation->kind = kind;
    if (item->kind == ITEM_MAP && item->count == 2 && item_find(item, "escaped") != NULL) {
        return reader_unescape(reader, field, &item->items[1], &expectation->text);
    }
    if (item->kind != ITEM_SCALAR) {
        return reader_mismatch(reader, field, item, "text");
    }
    expectation->text =
        (struct slice){scenario_keep(reader->scenario, item->text), item->text.length};
    return true;
}

static bool read_items(struct reader *reader, const struct field *field, const struct item *items,
                       size_t count, struct expectation *expectation)
{
    struct expectation *parts = scenario_allocate(reader->scenario, count, sizeof *parts);
    expectation->items = parts;
    expectation->count = count;
    for (size_t i = 0; i < count; i++) {
        if (!read_expectation(reader, field, &items[i], &parts[i])) {
            return false;
        }
    }
    return true;
}

static bool read_bound(struct reader *reader, const struct item *map, const char *name,
                       double *bound)
{
    const struct item *item = item_find(map, name);
    if (item == NULL || (item->kind == ITEM_SCALAR && parse_double(item->text, bound))) {
        return true;
    }
    int64_t size;
    if (item->kind != ITEM_SCALAR || !unit_parse(&unit_bytes, item->text, &size)) {
        return reader_mismatch(reader, &(struct field){.name = name}, item, "a number");
    }
    *bound = (double)size;
    return true;
}

static bool read_range(struct reader *reader, const struct item *map, struct expectation *range)
{
    *range = (struct expectation){.kind = EXPECT_RANGE, .min = -INFINITY, .max = INFINITY};
    if (!read_bound(reader, map, "min", &range->min) ||
        !read_bound(reader, map, "max", &range->max)) {
        return false;
    }
    return range->min <= range->max || reader_refuse(reader, map, "'min' is more than 'max'");
}

static bool read_condition(struct reader *reader, const struct field *field, const struct item *map,
                           struct expectation *expectation)
{
    if (!fields_check_keys(reader, map, (const struct field *[]){expectation_keys, NULL})) {
        return false;
    }
    size_t bounds = (size_t)(item_find(map, "min") != NULL) + (item_find(map, "max") != NULL);
    if (map->count / 2 != MAX(bounds, 1)) {
        return reader_refuse(reader, map, "'%s' takes one condition, or 'min' and 'max'",
                             field->name);
    }
    if (bounds > 0) {
        return read_range(reader, map, expectation);
    }
    struct slice key = map->items[0].text;
    const struct item *value = &map->items[1];
    if (slice_is(key, "not")) {
        expectation->kind = EXPECT_NOT;
        return read_items(reader, field, value, 1, expectation);
    }
    if (slice_is(key, "any")) {
        expectation->kind = EXPECT_ANY;
        return value->kind == ITEM_LIST && value->count > 0
                   ? read_items(reader, field, value->items, value->count, expectation)
                   : reader_mismatch(reader, &(struct field){.name = "any"}, value, "a list");
    }
    if (slice_is(key, "escaped")) {
        return read_text(reader, field, map, EXPECT_TEXT, expectation);
    }
    return read_text(reader, field, value, slice_is(key, "error") ? EXPECT_ERROR : EXPECT_CONTAINS,
                     expectation);
}

static bool read_expectation(struct reader *reader, const struct field *field,
                             const struct item *item, void *target)
{
    struct expectation *expectation = target;
    if (item_is_null(item)) {
        expectation->kind = EXPECT_NULL;
        return true;
    }
    if (item->kind == ITEM_LIST) {
        expectation->kind = EXPECT_LIST;
        return read_items(reader, field, item->items, item->count, expectation);
    }
    return item->kind == ITEM_MAP ? read_condition(reader, field, item, expectation)
                                  : read_text(reader, field, item, EXPECT_TEXT, expectation);
}

static void append_bytes(struct buffer *out, struct slice bytes)
{
    if (is_printable(bytes)) {
        yaml_append_scalar(out, bytes);
    } else {
        yaml_append_escaped(out, "escaped", bytes);
    }
}

static void append_keyed(struct buffer *out, const char *key, struct slice text)
{
    buffer_printf(out, "{%s: ", key);
    append_bytes(out, text);
    buffer_append_byte(out, '}');
}

static void append_range(struct buffer *out, const struct expectation *range)
{
    char text[NUMBER_TEXT_SIZE];
    bool has_min = isfinite(range->min) || !isfinite(range->max);
    if (has_min) {
        buffer_append_text(out, "{min: ");
        buffer_append(out, format_double(text, range->min));
    }
    if (isfinite(range->max)) {
        buffer_append_text(out, has_min ? ", max: " : "{max: ");
        buffer_append(out, format_double(text, range->max));
    }
    buffer_append_byte(out, '}');
}

static void append_items(struct buffer *out, const char *opening, const struct expectation *whole,
                         const char *closing)
{
    buffer_append_text(out, opening);
    for (size_t i = 0; i < whole->count; i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        expectation_append(out, &whole->items[i]);
    }
    buffer_append_text(out, closing);
}

void expectation_append(struct buffer *out, const struct expectation *expectation)
{
    switch (expectation->kind) {
    case EXPECT_NOTHING:
        break;
    case EXPECT_TEXT:
        append_bytes(out, expectation->text);
        break;
    case EXPECT_NULL:
        buffer_append_text(out, "null");
        break;
    case EXPECT_LIST:
        append_items(out, "[", expectation, "]");
        break;
    case EXPECT_ERROR:
        append_keyed(out, "error", expectation->text);
        break;
    case EXPECT_RANGE:
        append_range(out, expectation);
        break;
    case EXPECT_CONTAINS:
        append_keyed(out, "contains", expectation->text);
        break;
    case EXPECT_NOT:
        append_items(out, "{not: ", expectation, "}");
        break;
    case EXPECT_ANY:
        append_items(out, "{any: [", expectation, "]}");
        break;
    }
}

static bool write_expectation(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct expectation *expectation = source;
    expectation_append(writer->out, expectation);
    return expectation->kind != EXPECT_NOTHING;
}

const struct field_type type_expectation = {
    read_expectation,
    write_expectation,
    "{\"propertyNames\": {\"enum\": [\"error\", \"contains\", \"escaped\", \"not\", \"any\","
    " \"min\", \"max\"]}}",
};
