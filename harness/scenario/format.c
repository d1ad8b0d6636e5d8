/* The top level of a scenario file. */
#include "harness/scenario/format.h"

#include <ctype.h>

#include "base/clock.h"

#define IN_NODE(member) offsetof(struct scenario_node, member)
#define IN_SCENARIO(member) offsetof(struct scenario, member)

enum {
    MAX_NODE_NAME = 32
};

static const struct field node_fields[] = {
    {"replicaof", &type_optional_node, IN_NODE(replicaof), .help = "The node that it follows"},
    {"clock", &type_clock, IN_NODE(clock), "Its offset from true time", .members = clock_fields},
    {"config", &type_settings, IN_NODE(config), .help = "Directives for this node alone"},
    {"config_file", &type_text, IN_NODE(config_file.path),
     .help = "A redis.conf for this node alone"},
    {"server", &type_text, IN_NODE(server),
     .help = "The program to run for it, or a YAML file that describes one"},
    {"rdb", &type_text, IN_NODE(rdb), .help = "An RDB file to start from"},
    {0},
};

const struct field node_field = {"a node", &type_record, .members = node_fields};

static const struct field sentinel_fields[] = {
    {"clock", &type_clock, IN_NODE(clock), "Its offset from true time", .members = clock_fields},
    {"config", &type_settings, IN_NODE(config), .help = "Directives for this Sentinel alone"},
    {"server", &type_text, IN_NODE(server), .help = "The program to run for it"},
    {0},
};

static const struct field sentinel_field = {"a Sentinel", &type_record, .members = sentinel_fields};

/* Names become parts of file names and environment variables. */
static bool is_member_name(struct slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.data[i];
        if (!isalpha(c) && (i == 0 || (!isdigit(c) && c != '_' && c != '-'))) {
            return false;
        }
    }
    return name.length > 0 && name.length <= MAX_NODE_NAME && !slice_is(name, "all") &&
           !slice_is(name, "null");
}

static bool read_member_name(struct reader *reader, const struct item *key,
                             struct scenario_node *member)
{
    *member = (struct scenario_node){.name = scenario_keep(reader->scenario, key->text),
                                     .line = key->line};
    return is_member_name(key->text) ||
           reader_refuse(reader, key,
                         "'%.64s' cannot name a node: use a letter and then letters, "
                         "digits, - or _, up to %d in all, and not 'all' or 'null'",
                         key->text.data, MAX_NODE_NAME);
}

static bool read_nodes(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    struct scenario *scenario = target;
    if (item->kind != ITEM_MAP || item->count == 0) {
        return reader_mismatch(reader, field, item, "a map such as {a: {}, b: {replicaof: a}}");
    }
    if (item->count / 2 > SCENARIO_MAX_NODES) {
        return reader_refuse(reader, item, "a scenario has at most %d nodes", SCENARIO_MAX_NODES);
    }
    /* Names come first, as a node may follow one that is listed after it. */
    for (const struct item *key = item->items; key < item->items + item->count; key += 2) {
        struct scenario_node node;
        if (!read_member_name(reader, key, &node)) {
            return false;
        }
        ARRAY_PUSH(&scenario->nodes, node);
    }
    for (size_t node = 0; node < scenario->nodes.count; node++) {
        if (!field_read(reader, &node_field, &item->items[2 * node + 1],
                        &scenario->nodes.items[node])) {
            return false;
        }
    }
    return true;
}

static bool write_nodes(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct scenario *scenario = source;
    ARRAY_EACH(node, &scenario->nodes) {
        writer_start_line(writer);
        buffer_printf(writer->out, "%s: ", node->name);
        type_record.write(writer, &node_field, node);
    }
    return true;
}

const struct field_type type_nodes = {read_nodes, write_nodes, NULL};

static bool read_named_sentinels(struct reader *reader, const struct item *item)
{
    if (item->count / 2 > SCENARIO_MAX_SENTINELS) {
        return reader_refuse(reader, item, "a scenario has at most %d Sentinels",
                             SCENARIO_MAX_SENTINELS);
    }
    for (const struct item *key = item->items; key < item->items + item->count; key += 2) {
        struct scenario_node sentinel;
        if (!read_member_name(reader, key, &sentinel) ||
            !field_read(reader, &sentinel_field, key + 1, &sentinel)) {
            return false;
        }
        ARRAY_PUSH(&reader->scenario->sentinels, sentinel);
    }
    return true;
}

static bool read_sentinels(struct reader *reader, const struct field *field,
                           const struct item *item, void *target)
{
    int64_t count = 0;
    bool ok = item->kind == ITEM_MAP ? read_named_sentinels(reader, item)
                                     : type_number.read(reader, field, item, &count);
    scenario_add_sentinels(target, ok ? (size_t)count : 0);
    /* Steps come next, and their sets of members have no room for more. */
    return ok && (scenario_member_count(target) <= SCENARIO_MAX_NODES ||
                  reader_refuse(reader, item, "a scenario has at most %d nodes and Sentinels",
                                SCENARIO_MAX_NODES));
}

static bool write_sentinels(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct scenario *scenario = source;
    ARRAY_EACH(sentinel, &scenario->sentinels) {
        writer_start_line(writer);
        buffer_printf(writer->out, "%s: ", sentinel->name);
        type_record.write(writer, &sentinel_field, sentinel);
    }
    return scenario->sentinels.count > 0;
}

static const struct field_type type_sentinels = {
    read_sentinels,
    write_sentinels,
    "{\"type\": [\"integer\", \"object\"], \"minimum\": 0, \"maximum\": 9, \"maxProperties\": 9}",
};

/* A variant in a list is named by its settings: "hz=100 active-expire-effort=3". */
static const char *name_by_settings(struct scenario *scenario, struct settings config)
{
    struct buffer name = {0};
    for (size_t i = 0; i < config.count; i++) {
        buffer_printf(&name, "%s%s=%s", i > 0 ? " " : "", config.items[i].name,
                      config.items[i].value);
    }
    const char *kept = config.count > 0 ? scenario_keep(scenario, buffer_slice(&name)) : "default";
    buffer_free(&name);
    return kept;
}

static bool read_variant(struct reader *reader, const struct field *field, const struct item *key,
                         const struct item *value)
{
    struct scenario *scenario = reader->scenario;
    struct variant variant = {0};
    if (!type_settings.read(reader, field, value, &variant.config) ||
        (key != NULL && !type_text.read(reader, field, key, &variant.name))) {
        return false;
    }
    variant.name = key != NULL ? variant.name : name_by_settings(scenario, variant.config);
    ARRAY_EACH(other, &scenario->variants) {
        if (slice_is(slice_of(other->name), variant.name)) {
            return reader_refuse(reader, value, "the variant '%s' is given twice", variant.name);
        }
    }
    ARRAY_PUSH(&scenario->variants, variant);
    return true;
}

static bool read_variants(struct reader *reader, const struct field *field, const struct item *item,
                          void *target)
{
    (void)target;
    if (item->kind == ITEM_SCALAR) {
        return reader_mismatch(reader, field, item,
                               "a map such as {slow: {hz: 1}, fast: {hz: 100}}");
    }
    size_t stride = item->kind == ITEM_MAP ? 2 : 1;
    if (item->count / stride > SCENARIO_MAX_VARIANTS) {
        return reader_refuse(reader, item, "a scenario has at most %d variants",
                             SCENARIO_MAX_VARIANTS);
    }
    for (size_t i = 0; i < item->count; i += stride) {
        const struct item *key = item->kind == ITEM_MAP ? &item->items[i] : NULL;
        if (!read_variant(reader, field, key, &item->items[i + stride - 1])) {
            return false;
        }
    }
    return true;
}

static bool write_variants(struct writer *writer, const struct field *field, const void *source)
{
    const struct scenario *scenario = source;
    ARRAY_EACH(variant, &scenario->variants) {
        writer_start_line(writer);
        yaml_append_scalar(writer->out, slice_of(variant->name));
        buffer_append_text(writer->out, ": ");
        type_settings.write(writer, field, &variant->config);
    }
    return scenario->variants.count > 0;
}

static const struct field_type type_variants = {
    read_variants,
    write_variants,
    "{\"type\": [\"object\", \"array\"]}",
};

/* In the order of reading: steps refer to nodes and variants. */
static const struct field scenario_fields[] = {
    {"about", &type_text, IN_SCENARIO(about), .help = "A sentence on what the scenario shows"},
    {"needs", &type_choice, IN_SCENARIO(needs), "What a server must have to run it",
     .choices = feature_names},
    {"seed", &type_optional, IN_SCENARIO(seed), "The seed to run it with, unless --seed is given",
     .unit = &unit_count, .max = INT64_MAX},
    {"date", &type_date, IN_SCENARIO(date_us),
     .help = "True time at the start, unless --date is given"},
    {"sample_every", &type_number, IN_SCENARIO(sample_us), "The least time between INFO samples",
     .unit = &unit_duration, .min = MILLISECOND, .max = 86400 * SECOND},
    {"topology", &type_choice, IN_SCENARIO(topology),
     "With `cluster`, the nodes without `replicaof` are the shards of a Redis Cluster",
     .choices = (const char *const[]){"replication", "cluster", NULL}},
    {"nodes", &type_nodes, 0, "The nodes, by name", .is_required = true},
    {"sentinels", &type_sentinels, 0,
     "How many Sentinels watch them, or a map from names to a `clock`, `config` and `server`",
     .unit = &unit_count, .max = SCENARIO_MAX_SENTINELS},
    {"config", &type_settings, IN_SCENARIO(config), .help = "Directives for every node"},
    {"config_file", &type_text, IN_SCENARIO(config_file.path),
     .help = "A redis.conf for every node, which `config` overrides"},
    {"variants", &type_variants, 0, .help = "Sets of directives to compare, a run for each"},
    {"steps", &type_steps, 0, "What happens, in order", .is_required = true},
    {"anomalies", &type_anomalies, 0,
     .help = "Findings that must occur, each as `check` or `check: key`. With `[]`, none may"},
    {"forbid", &type_forbid, 0,
     .help = "Anomalies that fail the run, or `all` that are not listed"},
    {"leases", &type_leases, IN_SCENARIO(rules), .help = "Patterns of the keys that are locks"},
    {0},
};

const struct field scenario_field = {"a scenario", &type_record, .members = scenario_fields};

/* "dir/lock.yaml" is named "lock". */
static const char *name_from_path(struct scenario *scenario, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    size_t length =
        dot != NULL && dot > name + strspn(name, ".") ? (size_t)(dot - name) : strlen(name);
    return scenario_keep(scenario, (struct slice){name, length});
}

bool scenario_parse(struct scenario *scenario, const char *path, struct slice yaml,
                    struct error *error)
{
    *scenario = (struct scenario){0};
    scenario->path = scenario_keep(scenario, slice_of(path));
    scenario->name = name_from_path(scenario, path);
    if (yaml.length > SCENARIO_MAX_BYTES) {
        return error_set(error, "%s: a scenario has at most %d bytes", path, SCENARIO_MAX_BYTES);
    }
    struct reader reader = {scenario, error};
    struct item root;
    bool ok = document_parse(&root, path, yaml, error) &&
              field_read(&reader, &scenario_field, &root, scenario) &&
              scenario_validate(scenario, error);
    item_free(&root);
    return ok;
}

void scenario_write(const struct scenario *scenario, struct buffer *out)
{
    struct writer writer = {scenario, out};
    for (const struct field *field = scenario_fields; field->name != NULL; field++) {
        if (field_write(&writer, field, "", scenario)) {
            buffer_append_byte(out, '\n');
        }
    }
}
