/* The JSON Schema of scenarios, for editors. */
#include <jansson.h>

#include "harness/scenario/format.h"
#include "harness/tools/reference/reference.h"

static json_t *schema_of(const struct field *field);

static json_t *map_of(json_t *values)
{
    return json_pack("{ss si so}", "type", "object", "minProperties", 1, "additionalProperties",
                     values);
}

static void add_fields(json_t *record, const struct field *fields, bool is_per_node)
{
    for (const struct field *field = fields; field->name != NULL; field++) {
        json_t *value = schema_of(field);
        value = is_per_node ? map_of(value) : value;
        json_object_set_new(value, "description", json_string(field->help));
        json_object_set_new(json_object_get(record, "properties"), field->name, value);
        if (field->is_required) {
            json_object_set_new(record, "type", json_string("object"));
            json_array_append_new(json_object_get(record, "required"), json_string(field->name));
        }
    }
}

static json_t *record_of(const struct field *fields, bool is_per_node)
{
    json_t *record = json_pack("{s[ss] s{} s[] sb}", "type", "object", "null", "properties",
                               "required", "additionalProperties", false);
    add_fields(record, fields, is_per_node);
    return record;
}

/* A number is held to the field's range. Of text, only the form can be. */
static json_t *quantity_of(const struct field *field)
{
    struct buffer pattern = {0};
    buffer_append_text(&pattern, field->min < 0 ? "^[+-]?(" : "^\\+?(");
    unit_append_pattern(field->unit, &pattern);
    buffer_append_text(&pattern, field->min <= 0 ? "|0+)$" : ")$");
    bool is_bare = unit_may_be_bare(field->unit);
    json_t *schema =
        json_pack("{s[ss] ss sI sI}", "type", "integer", "string", "pattern", buffer_text(&pattern),
                  "minimum", (json_int_t)(is_bare ? field->min : MAX(field->min, 0)), "maximum",
                  (json_int_t)(is_bare ? field->max : 0));
    buffer_free(&pattern);
    return schema;
}

static json_t *steps_schema(void)
{
    json_t *forms = json_array();
    for (enum step_kind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        json_t *record = record_of(step_forms[kind].fields, step_forms[kind].is_per_node);
        add_fields(record, common_step_fields, false);
        json_array_append_new(forms, record);
    }
    return json_pack("{ss s{ss so}}", "type", "array", "items", "type", "object", "anyOf", forms);
}

static json_t *schema_of(const struct field *field)
{
    if (field->type == &type_steps) {
        return steps_schema();
    }
    if (field->type == &type_nodes) {
        return map_of(schema_of(&node_field));
    }
    if (field->type == &type_clock) {
        json_t *record = record_of(field->members, false);
        json_object_update_new(record, json_pack("{ss si}", "type", "object", "minProperties", 1));
        return json_pack("{s[oo]}", "anyOf", quantity_of(&field->members[0]), record);
    }
    if (field->unit != NULL) {
        return quantity_of(field);
    }
    if (field->members != NULL) {
        return record_of(field->members, false);
    }
    if (field->choices == NULL) {
        return json_loads(field->type->schema, 0, NULL);
    }
    json_t *names = json_array();
    for (const char *const *choice = field->choices; *choice != NULL; choice++) {
        json_array_append_new(names, json_string(*choice));
    }
    return json_pack("{so}", "enum", names);
}

void reference_write_schema(struct buffer *out)
{
    json_t *root = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                             "title", "A Lapse scenario");
    json_object_update_new(root, schema_of(&scenario_field));
    char *text = json_dumps(root, JSON_INDENT(1));
    buffer_printf(out, "%s\n", text);
    free(text);
    json_decref(root);
}
