/* The field type of `steps`: finds each step's form, and reads or writes it by that. */
#include "harness/scenario/format.h"

static bool refuse_unknown_step(struct reader *reader, const struct item *map)
{
    /* The mistyped keyword is the key that no step takes. */
    const struct field *tables[STEP_KIND_COUNT + 2] = {common_step_fields};
    for (size_t kind = 0; kind < STEP_KIND_COUNT; kind++) {
        tables[kind + 1] = step_forms[kind].fields;
    }
    return fields_check_keys(reader, map, tables) &&
           reader_refuse(reader, map, "this step says nothing to do, such as 'send' or 'sleep'");
}

static bool find_kind(struct reader *reader, const struct item *map, enum step_kind *kind)
{
    const char *found = NULL;
    for (size_t each = 0; each < STEP_KIND_COUNT; each++) {
        const char *keyword = step_forms[each].keyword;
        if (item_find(map, keyword) == NULL) {
            continue;
        }
        if (found != NULL) {
            return reader_refuse(reader, map, "'%s' and '%s' are two steps; start each with a dash",
                                 found, keyword);
        }
        found = keyword;
        *kind = (enum step_kind)each;
    }
    return found != NULL || refuse_unknown_step(reader, map);
}

static const struct field_type *key_type(const struct step *step)
{
    return step->kind == STEP_CLOCK ? &type_clock_owner : &type_node;
}

static bool read_per_node(struct reader *reader, const struct field *field, const struct item *map,
                          struct step step)
{
    if (map->kind != ITEM_MAP || map->count == 0) {
        return reader_mismatch(reader, field, map, "a map from nodes to values, as in {b: ...}");
    }
    for (size_t i = 0; i < map->count; i += 2) {
        struct step each = step;
        if (!key_type(&step)->read(reader, field, &map->items[i], &each.node) ||
            !field_read(reader, field, &map->items[i + 1], &each)) {
            return false;
        }
        ARRAY_PUSH(&reader->scenario->steps, each);
        step.say = NULL;
    }
    return true;
}

bool step_read(struct reader *reader, const struct item *item)
{
    if (item->kind != ITEM_MAP) {
        return reader_mismatch(reader, &(struct field){.name = "steps"}, item,
                               "a step such as 'kill: a'");
    }
    /* An initializer would zero only the union's first member. */
    struct step step;
    memset(&step, 0, sizeof step);
    step.line = item->line;
    if (!find_kind(reader, item, &step.kind)) {
        return false;
    }
    const struct step_form *form = &step_forms[step.kind];
    const struct field *tables[] = {form->fields, common_step_fields, NULL};
    if (!fields_check_keys(reader, item, tables) ||
        !fields_read(reader, common_step_fields, item, form->keyword, &step)) {
        return false;
    }
    if (form->is_per_node) {
        return read_per_node(reader, form->fields, item_find(item, form->keyword), step);
    }
    if (!fields_read(reader, form->fields, item, form->keyword, &step)) {
        return false;
    }
    ARRAY_PUSH(&reader->scenario->steps, step);
    return true;
}

static bool read_steps(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    (void)target;
    if (item->kind != ITEM_LIST) {
        return reader_mismatch(reader, field, item, "a list, with a dash before each step");
    }
    for (size_t i = 0; i < item->count; i++) {
        if (!step_read(reader, &item->items[i])) {
            return false;
        }
    }
    return true;
}

static size_t write_per_node(struct writer *writer, const struct field *field,
                             const struct step *step)
{
    buffer_printf(writer->out, "%s: {", field->name);
    key_type(step)->write(writer, field, &step->node);
    buffer_append_text(writer->out, ": ");
    field->type->write(writer, field, (const char *)step + field->offset);
    buffer_append_byte(writer->out, '}');
    return 1;
}

void step_write(struct writer *writer, const struct step *step)
{
    const struct step_form *form = &step_forms[step->kind];
    size_t start = writer->out->length;
    size_t count = form->is_per_node ? write_per_node(writer, form->fields, step)
                                     : fields_write(writer, form->fields, 0, step);
    count += fields_write(writer, common_step_fields, count, step);
    if (count > 1) {
        buffer_insert(writer->out, start, SLICE("{"));
        buffer_append_byte(writer->out, '}');
    }
}

static bool write_steps(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct scenario *scenario = source;
    if (scenario->steps.count == 0) {
        buffer_append_text(writer->out, "[]");
    }
    ARRAY_EACH(step, &scenario->steps) {
        writer_start_line(writer);
        buffer_append_text(writer->out, "- ");
        step_write(writer, step);
    }
    return true;
}

const struct field_type type_steps = {read_steps, write_steps, NULL};
