/* The field types that refer to nodes and variants by name. */
#include "base/suggest.h"
#include "harness/scenario/field.h"

#define NAME_SCHEMA "{\"type\": \"string\"}"
#define NAMES_SCHEMA "{\"type\": [\"string\", \"array\"], \"items\": " NAME_SCHEMA "}"

struct names {
    const char *noun;
    const char *items[MAX(SCENARIO_MAX_NODES, SCENARIO_MAX_VARIANTS)];
    size_t count;
};

static struct names node_names(const struct scenario *scenario)
{
    struct names names = {.noun = "node"};
    ARRAY_EACH(node, &scenario->nodes) {
        names.items[names.count++] = node->name;
    }
    return names;
}

static struct names variant_names(const struct scenario *scenario)
{
    struct names names = {.noun = "variant"};
    ARRAY_EACH(variant, &scenario->variants) {
        names.items[names.count++] = variant->name;
    }
    return names;
}

static bool read_name(struct reader *reader, const struct field *field, const struct item *item,
                      const struct names *names, size_t *index)
{
    if (item->kind != ITEM_SCALAR || item_is_null(item)) {
        return reader_mismatch(reader, field, item, "a name");
    }
    struct suggestion suggestion = {.typed = item->text};
    for (*index = 0; *index < names->count; ++*index) {
        if (slice_is(item->text, names->items[*index])) {
            return true;
        }
        suggestion_consider(&suggestion, names->items[*index]);
    }
    error_suggest(reader->error, &suggestion, names->noun);
    return reader_locate(reader, item);
}

static bool read_node(struct reader *reader, const struct field *field, const struct item *item,
                      void *target)
{
    struct names names = node_names(reader->scenario);
    return read_name(reader, field, item, &names, target);
}

static bool write_node(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    buffer_append_text(writer->out, writer->scenario->nodes.items[*(const size_t *)source].name);
    return true;
}

const struct field_type type_node = {read_node, write_node, NAME_SCHEMA};

static bool read_optional_node(struct reader *reader, const struct field *field,
                               const struct item *item, void *target)
{
    size_t node = 0;
    bool ok = read_node(reader, field, item, &node);
    *(struct optional *)target = GIVEN((int64_t)node);
    return ok;
}

static bool write_optional_node(struct writer *writer, const struct field *field,
                                const void *source)
{
    const struct optional *node = source;
    return node->given && write_node(writer, field, &(size_t){(size_t)node->value});
}

const struct field_type type_optional_node = {read_optional_node, write_optional_node, NAME_SCHEMA};

/* "all" is the empty set. */
static bool read_set(struct reader *reader, const struct field *field, const struct item *item,
                     const struct names *names, uint32_t *set)
{
    if (item->kind == ITEM_SCALAR && slice_is(item->text, "all")) {
        return true;
    }
    size_t count;
    const struct item *elements = item_elements(item, &count);
    for (size_t i = 0; i < count; i++) {
        size_t index = 0;
        if (!read_name(reader, field, &elements[i], names, &index)) {
            return false;
        }
        if (*set & NODE_BIT(index)) {
            return reader_refuse(reader, item, "'%s' names %s twice", field->name,
                                 names->items[index]);
        }
        *set |= NODE_BIT(index);
    }
    return count > 0 || reader_refuse(reader, item, "'%s' names no %s", field->name, names->noun);
}

static bool write_set(struct buffer *out, const struct names *names, uint32_t set)
{
    const char *joint = "[";
    for (size_t i = 0; i < names->count; i++) {
        if (set & NODE_BIT(i)) {
            buffer_append_text(out, joint);
            yaml_append_scalar(out, slice_of(names->items[i]));
            joint = ", ";
        }
    }
    buffer_append_text(out, set != 0 ? "]" : "all");
    return set != 0;
}

static bool read_node_set(struct reader *reader, const struct field *field, const struct item *item,
                          void *target)
{
    struct names names = node_names(reader->scenario);
    return read_set(reader, field, item, &names, target);
}

static bool write_node_set(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    struct names names = node_names(writer->scenario);
    return write_set(writer->out, &names, *(const uint32_t *)source);
}

const struct field_type type_node_set = {read_node_set, write_node_set, NAMES_SCHEMA};

static bool read_variant_set(struct reader *reader, const struct field *field,
                             const struct item *item, void *target)
{
    struct names names = variant_names(reader->scenario);
    return read_set(reader, field, item, &names, target);
}

static bool write_variant_set(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    struct names names = variant_names(writer->scenario);
    return write_set(writer->out, &names, *(const uint32_t *)source);
}

const struct field_type type_variant_set = {read_variant_set, write_variant_set, NAMES_SCHEMA};
