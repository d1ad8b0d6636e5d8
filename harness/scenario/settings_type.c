/* The field type of `config`: a map of the directives of redis.conf. */
#include <ctype.h>

#include "harness/scenario/field.h"

enum {
    MAX_DIRECTIVES = 256
};

static const struct {
    const char *name;
    const char *reason;
} reserved_directives[] = {
    {"port", "the harness picks free ports"},
    {"tls-port", "the harness picks free ports"},
    {"bind", "nodes listen on loopback only"},
    {"dir", "each node gets a folder of its own"},
    {"logfile", "the harness keeps each node's log"},
    {"daemonize", "the harness must be able to end the node"},
    {"include", "use 'config_file'"},
    {"replicaof", "the harness links the nodes; in a scenario, put 'replicaof' beside 'config'"},
    {"slaveof", "the harness links the nodes; in a scenario, put 'replicaof' beside 'config'"},
};

bool is_directive_name(struct slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (!isalnum((unsigned char)name.data[i]) && name.data[i] != '-' && name.data[i] != '_') {
            return false;
        }
    }
    return name.length > 0;
}

bool setting_check_name(struct slice name, struct error *error)
{
    if (!is_directive_name(name)) {
        /* What follows the first word may be a password. */
        struct slice word = slice_head(slice_take_until(&name, ' '), 64);
        return error_set(error, "'%.*s%s' is not a directive; write {name: value}",
                         SLICE_ARGS(word), name.length > 0 ? " ..." : "");
    }
    for (size_t i = 0; i < COUNT_OF(reserved_directives); i++) {
        if (slice_is(name, reserved_directives[i].name)) {
            return error_set(error, "'%s' cannot be set here: %s", reserved_directives[i].name,
                             reserved_directives[i].reason);
        }
    }
    return true;
}

/* YAML's true and false are Redis's yes and no. */
static struct slice redis_spelling(const struct item *word)
{
    if (!word->is_quoted && slice_is(word->text, "true")) {
        return SLICE("yes");
    }
    return !word->is_quoted && slice_is(word->text, "false") ? SLICE("no") : word->text;
}

static bool read_value(struct reader *reader, const struct item *key, struct buffer *value)
{
    size_t count;
    const struct item *words = item_elements(key + 1, &count);
    for (size_t i = 0; i < count; i++) {
        if (words[i].kind != ITEM_SCALAR || item_is_null(&words[i]) ||
            !is_printable(words[i].text)) {
            return reader_mismatch(reader, &(struct field){.name = key->text.data}, &words[i],
                                   "a line of text (\"\" for an empty one)");
        }
        buffer_append_text(value, i > 0 ? " " : "");
        buffer_append(value, redis_spelling(&words[i]));
    }
    return true;
}

static bool read_setting(struct reader *reader, const struct item *key, struct setting *setting)
{
    char *name = scenario_allocate(reader->scenario, key->text.length + 1, 1);
    for (size_t i = 0; i < key->text.length; i++) {
        name[i] = ascii_lower(key->text.data[i]);
    }
    struct buffer value = {0};
    bool ok = (setting_check_name(key->text, reader->error) || reader_locate(reader, key)) &&
              read_value(reader, key, &value);
    *setting =
        (struct setting){name, scenario_keep(reader->scenario, buffer_slice(&value)), key->line};
    buffer_free(&value);
    return ok;
}

static bool read_settings(struct reader *reader, const struct field *field, const struct item *item,
                          void *target)
{
    if (item->kind != ITEM_MAP && !item_is_null(item)) {
        return reader_mismatch(reader, field, item, "a map of directives, such as {hz: 10}");
    }
    size_t count = item->count / 2;
    if (count > MAX_DIRECTIVES) {
        return reader_refuse(reader, item, "this has more than %d directives", MAX_DIRECTIVES);
    }
    struct setting *items = scenario_allocate(reader->scenario, count, sizeof *items);
    *(struct settings *)target = (struct settings){items, count};
    for (size_t i = 0; i < count; i++) {
        if (!read_setting(reader, &item->items[2 * i], &items[i])) {
            return false;
        }
    }
    return true;
}

static bool write_settings(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct settings *settings = source;
    buffer_append_byte(writer->out, '{');
    for (size_t i = 0; i < settings->count; i++) {
        buffer_printf(writer->out, "%s%s: ", i > 0 ? ", " : "", settings->items[i].name);
        yaml_append_scalar(writer->out, slice_of(settings->items[i].value));
    }
    buffer_append_byte(writer->out, '}');
    return settings->count > 0;
}

const struct field_type type_settings = {
    read_settings,
    write_settings,
    "{\"type\": [\"object\", \"null\"], \"additionalProperties\":"
    " {\"type\": [\"string\", \"number\", \"boolean\", \"array\"]}}",
};
