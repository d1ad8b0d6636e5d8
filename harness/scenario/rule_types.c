/* The field types that say how a run is judged: `anomalies`, `forbid` and `leases`. */
#include "harness/scenario/field.h"

#define STRING "{\"type\": \"string\"}"
#define STRINGS "{\"type\": [\"string\", \"array\"], \"items\": " STRING "}"
#define ANOMALY                                                                                    \
    "{\"type\": [\"string\", \"object\"], \"minProperties\": 1, \"maxProperties\": 1, "            \
    "\"additionalProperties\": {\"type\": [\"string\", \"number\"]}}"

static bool is_text(const struct item *item)
{
    return item->kind == ITEM_SCALAR && !item_is_null(item);
}

static check_set listed_checks(const struct scenario *scenario)
{
    check_set listed = 0;
    for (size_t i = 0; i < scenario->anomaly_count; i++) {
        listed |= CHECK_BIT(scenario->anomalies[i].check);
    }
    return listed;
}

static bool read_anomaly(struct reader *reader, const struct field *field, const struct item *item,
                         struct listed_anomaly *anomaly)
{
    bool has_key = item->kind == ITEM_MAP && item->count == 2 && is_text(&item->items[1]);
    const struct item *name = has_key ? &item->items[0] : item;
    if (!is_text(name)) {
        return reader_mismatch(reader, field, item,
                               "a list such as [lost-write, double-lock: mylock]");
    }
    if (has_key) {
        struct slice key = item->items[1].text;
        anomaly->key = (struct slice){scenario_keep(reader->scenario, key), key.length};
    }
    return check_find_or_suggest(name->text, &anomaly->check, reader->error) ||
           reader_locate(reader, name);
}

static bool read_anomalies(struct reader *reader, const struct field *field,
                           const struct item *item, void *target)
{
    struct scenario *scenario = target;
    size_t count;
    const struct item *items = item_elements(item, &count);
    struct listed_anomaly *anomalies = scenario_allocate(scenario, count + 1, sizeof *anomalies);
    for (size_t i = 0; i < count; i++) {
        if (!read_anomaly(reader, field, &items[i], &anomalies[i])) {
            return false;
        }
    }
    scenario->anomalies = anomalies;
    scenario->anomaly_count = count;
    scenario->rules.forbidden = count == 0 ? EVERY_CHECK : 0;
    return true;
}

static bool write_anomalies(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct scenario *scenario = source;
    buffer_append_byte(writer->out, '[');
    for (size_t i = 0; i < scenario->anomaly_count; i++) {
        const struct listed_anomaly *anomaly = &scenario->anomalies[i];
        buffer_printf(writer->out, "%s%s", i > 0 ? ", " : "", check_info(anomaly->check)->name);
        if (anomaly->key.data != NULL) {
            buffer_append_text(writer->out, ": ");
            yaml_append_scalar(writer->out, anomaly->key);
        }
    }
    buffer_append_byte(writer->out, ']');
    return scenario->anomaly_count > 0;
}

const struct field_type type_anomalies = {
    read_anomalies,
    write_anomalies,
    "{\"anyOf\": [" ANOMALY ", {\"type\": \"array\", \"items\": " ANOMALY "}]}",
};

static bool read_forbid(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    struct scenario *scenario = target;
    check_set listed = listed_checks(scenario);
    size_t count;
    const struct item *names = item_elements(item, &count);
    for (const struct item *name = names; name < names + count; name++) {
        check_set named = 0;
        if (!is_text(name)) {
            return reader_mismatch(reader, field, name, "all, or a list such as [double-lock]");
        }
        if (!check_set_add(&named, name->text, reader->error)) {
            return reader_locate(reader, name);
        }
        if (named != EVERY_CHECK && (named & listed) != 0) {
            return reader_refuse(reader, name, "%s cannot be both in 'anomalies' and in 'forbid'",
                                 name->text.data);
        }
        scenario->rules.forbidden |= named & ~listed;
    }
    return true;
}

static bool write_forbid(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct scenario *scenario = source;
    check_set forbidden = scenario->rules.forbidden;
    if ((forbidden | listed_checks(scenario)) == EVERY_CHECK) {
        buffer_append_text(writer->out, "all");
    } else {
        buffer_append_byte(writer->out, '[');
        check_set_append(writer->out, forbidden, ", ");
        buffer_append_byte(writer->out, ']');
    }
    return forbidden != 0;
}

const struct field_type type_forbid = {read_forbid, write_forbid, STRINGS};

static bool read_leases(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    struct rules *rules = target;
    size_t count;
    const struct item *items = item_elements(item, &count);
    struct slice *patterns = scenario_allocate(reader->scenario, count + 1, sizeof *patterns);
    for (size_t i = 0; i < count; i++) {
        if (!is_text(&items[i])) {
            return reader_mismatch(reader, field, &items[i], "patterns such as ['lock:*']");
        }
        patterns[i] =
            (struct slice){scenario_keep(reader->scenario, items[i].text), items[i].text.length};
    }
    rules_add(rules, &(struct rules){.has_leases = true, .leases = patterns, .lease_count = count});
    return true;
}

static bool write_leases(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct rules *rules = source;
    buffer_append_byte(writer->out, '[');
    for (size_t i = 0; i < rules->lease_count; i++) {
        buffer_append_text(writer->out, i > 0 ? ", " : "");
        yaml_append_scalar(writer->out, rules->leases[i]);
    }
    buffer_append_byte(writer->out, ']');
    return rules->has_leases;
}

const struct field_type type_leases = {read_leases, write_leases, STRINGS};
