/* The JSON Schema of scenarios, for editors. */
#include <jansson.h>

#include "harness/scenario/format.h"
#include "harness/tools/reference/reference.h"

static json_t *schema_of(const struct field *field);

static void add_fields(json_t *record, const struct field *fields, bool is_per_node)
{
    for (const struct field *field = fields; field->name != NULL; field++) {
        json_t *value = schema_of(field);
        value = is_per_node ? json_pack("{ss so}", "type", "object", "additionalProperties", value)
                            : value;
        json_object_set_new(value, "description", json_string(field->help));
        json_object_set_new(json_object_get(record, "properties"), field->name, value);
        if (field->is_required) {
            json_array_append_new(json_object_get(record, "required"), json_string(field->name));
        }
    }
}

/* It states no type, as some records may be null or a lone value. */
static json_t *record_of(const struct field *fields, bool is_per_node)
{
    json_t *record =
        json_pack("{s{} s[] sb}", "properties", "required", "additionalProperties", false);
    add_fields(record, fields, is_per_node);
    return record;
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
        return json_pack("{ss so}", "type", "object", "additionalProperties",
                         schema_of(&node_field));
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
    json_t *root = json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                             "title", "A Lapse scenario", "type", "object");
    json_object_update_new(root, schema_of(&scenario_field));
    char *text = json_dumps(root, JSON_INDENT(1));
    buffer_printf(out, "%s\n", text);
    free(text);
    json_decref(root);
}
