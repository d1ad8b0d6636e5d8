/* The field types that refer to nodes and variants by name. */
#include "base/suggest.h"
#include "harness/scenario/field.h"

#define NAME_SCHEMA "{\"type\": \"string\"}"
#define NAMES_SCHEMA "{\"type\": [\"string\", \"array\"], \"items\": " NAME_SCHEMA "}"

struct names {
    const char *noun;
    const char *items[MAX(SCENARIO_MAX_NODES + 2, SCENARIO_MAX_VARIANTS)];
    size_t count;
};

static struct names node_names(const struct scenario *scenario)
{
    struct names names = {.noun = "node"};
    for (; names.count < scenario_member_count(scenario); names.count++) {
        names.items[names.count] = scenario_member_name(scenario, names.count);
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
    buffer_append_text(writer->out,
                       scenario_member_name(writer->scenario, *(const size_t *)source));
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
                     const struct names *names, uint64_t *set)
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
        if (*set >> index & 1) {
            return reader_refuse(reader, item, "'%s' names %s twice", field->name,
                                 names->items[index]);
        }
        *set |= UINT64_C(1) << index;
    }
    return count > 0 || reader_refuse(reader, item, "'%s' names no %s", field->name, names->noun);
}

static bool read_small_set(struct reader *reader, const struct field *field,
                           const struct item *item, const struct names *names, uint32_t *target)
{
    uint64_t set = 0;
    bool ok = read_set(reader, field, item, names, &set);
    *target = (uint32_t)set;
    return ok;
}

static bool write_set(struct buffer *out, const struct names *names, uint64_t set)
{
    const char *joint = "[";
    for (size_t i = 0; i < names->count; i++) {
        if (set >> i & 1) {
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
    return read_small_set(reader, field, item, &names, target);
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
    return read_small_set(reader, field, item, &names, target);
}

static bool write_variant_set(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    struct names names = variant_names(writer->scenario);
    return write_set(writer->out, &names, *(const uint32_t *)source);
}

const struct field_type type_variant_set = {read_variant_set, write_variant_set, NAMES_SCHEMA};

/* The further names come after the nodes', so a node that has one of them keeps it. */
static struct names party_names(const struct scenario *scenario)
{
    struct names names = node_names(scenario);
    names.items[names.count++] = "clients";
    return names;
}

static struct names clock_names(const struct scenario *scenario)
{
    struct names names = node_names(scenario);
    names.items[names.count++] = "app";
    names.items[names.count++] = "all";
    return names;
}

/* The first name after the nodes' is PARTY_CLIENTS, and the second PARTY_ALL. */
static bool read_among(struct reader *reader, const struct field *field, const struct item *item,
                       struct names names, size_t *party)
{
    size_t nodes = scenario_member_count(reader->scenario);
    bool ok = read_name(reader, field, item, &names, party);
    *party = *party < nodes ? *party : *party == nodes ? PARTY_CLIENTS : PARTY_ALL;
    return ok;
}

static bool write_among(struct writer *writer, struct names names, size_t party)
{
    size_t nodes = scenario_member_count(writer->scenario);
    buffer_append_text(writer->out,
                       names.items[party < nodes ? party : nodes + (party == PARTY_ALL)]);
    return true;
}

static bool read_party(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    return read_among(reader, field, item, party_names(reader->scenario), target);
}

static bool write_party(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    return write_among(writer, party_names(writer->scenario), *(const size_t *)source);
}

const struct field_type type_party = {read_party, write_party, NAME_SCHEMA};

static bool read_clock_owner(struct reader *reader, const struct field *field,
                             const struct item *item, void *target)
{
    return read_among(reader, field, item, clock_names(reader->scenario), target);
}

static bool write_clock_owner(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    return write_among(writer, clock_names(writer->scenario), *(const size_t *)source);
}

const struct field_type type_clock_owner = {read_clock_owner, write_clock_owner, NAME_SCHEMA};

static bool read_party_set(struct reader *reader, const struct field *field,
                           const struct item *item, uint64_t *parties)
{
    struct names names = party_names(reader->scenario);
    uint64_t clients = UINT64_C(1) << (names.count - 1);
    uint64_t set = 0;
    bool ok = read_set(reader, field, item, &names, &set);
    *parties = (set & ~clients) | (set & clients ? CLIENTS_BIT : 0);
    return ok;
}

static bool write_party_set(struct writer *writer, uint64_t parties)
{
    struct names names = party_names(writer->scenario);
    uint64_t clients = parties & CLIENTS_BIT ? UINT64_C(1) << (names.count - 1) : 0;
    return write_set(writer->out, &names, (parties & ~CLIENTS_BIT) | clients);
}

static bool read_parties(struct reader *reader, const struct field *field, const struct item *item,
                         void *target)
{
    struct step *step = target;
    uint64_t parties;
    bool ok = read_party_set(reader, field, item, &parties);
    step->nodes = (uint32_t)parties;
    step->has_clients = (parties & CLIENTS_BIT) != 0;
    return ok;
}

static bool write_parties(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct step *step = source;
    return write_party_set(writer, step->nodes | (step->has_clients ? CLIENTS_BIT : 0));
}

const struct field_type type_parties = {read_parties, write_parties, NAMES_SCHEMA};

static bool holds_a_list(const struct item *item)
{
    for (size_t i = 0; item->kind == ITEM_LIST && i < item->count; i++) {
        if (item->items[i].kind == ITEM_LIST) {
            return true;
        }
    }
    return false;
}

static bool read_sides(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    if (!holds_a_list(item)) {
        return read_parties(reader, field, item, target);
    }
    struct step *step = target;
    uint64_t *groups = scenario_allocate(reader->scenario, item->count, sizeof *groups);
    uint64_t named = 0;
    for (size_t i = 0; i < item->count; i++) {
        if (!read_party_set(reader, field, &item->items[i], &groups[i])) {
            return false;
        }
        if (groups[i] == 0 || (groups[i] & named) != 0) {
            return reader_refuse(
                reader, item, "'%s' has %s in two groups", field->name,
                (groups[i] & named & ~CLIENTS_BIT) != 0
                    ? scenario_member_name(reader->scenario,
                                           (size_t)__builtin_ctzll(groups[i] & named))
                : groups[i] == 0 ? "nodes"
                                 : "clients");
        }
        named |= groups[i];
    }
    step->groups = (struct groups){groups, item->count};
    step->has_clients = (named & CLIENTS_BIT) != 0;
    return true;
}

static bool write_sides(struct writer *writer, const struct field *field, const void *source)
{
    const struct groups *groups = &((const struct step *)source)->groups;
    if (groups->count == 0) {
        return write_parties(writer, field, source);
    }
    for (size_t i = 0; i < groups->count; i++) {
        buffer_append_text(writer->out, i == 0 ? "[" : ", ");
        write_party_set(writer, groups->items[i]);
    }
    buffer_append_byte(writer->out, ']');
    return true;
}

const struct field_type type_sides = {
    read_sides,
    write_sides,
    "{\"type\": [\"string\", \"array\"], \"items\": " NAMES_SCHEMA "}",
};
