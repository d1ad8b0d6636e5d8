/* Reads and writes maps by their tables of fields. */
#include "harness/scenario/field.h"

#include <ctype.h>

#include "base/suggest.h"
#include "base/words.h"

bool reader_locate(struct reader *reader, const struct item *item)
{
    return scenario_locate(reader->scenario, item->line, reader->error);
}

bool reader_mismatch(struct reader *reader, const struct field *field, const struct item *item,
                     const char *wanted)
{
    if (item_is_null(item)) {
        return reader_refuse(reader, item, "'%s' expects %s, and has no value", field->name,
                             wanted);
    }
    if (item->kind == ITEM_SCALAR) {
        return reader_refuse(reader, item, "'%s' expects %s, not '%.64s'", field->name, wanted,
                             item->text.data);
    }
    return reader_refuse(reader, item, "'%s' expects %s, not this %s", field->name, wanted,
                         item->kind == ITEM_LIST ? "list" : "map");
}

const struct item *item_elements(const struct item *item, size_t *count)
{
    *count = item->kind == ITEM_LIST ? item->count : 1;
    return item->kind == ITEM_LIST ? item->items : item;
}

static bool check_key(struct reader *reader, const struct item *key,
                      const struct field *const *tables)
{
    struct suggestion suggestion = {.typed = key->text};
    for (; *tables != NULL; tables++) {
        for (const struct field *field = *tables; field->name != NULL; field++) {
            if (slice_is(key->text, field->name)) {
                return true;
            }
            suggestion_consider(&suggestion, field->name);
        }
    }
    error_suggest(reader->error, &suggestion, "key");
    if (item_is_null(key + 1)) {
        struct error cause = *reader->error;
        return reader_refuse(reader, key,
                             "%s (a key needs a space after its colon, and inside {} text with a "
                             "comma needs quotes)",
                             cause.message);
    }
    return reader_locate(reader, key);
}

bool fields_check_keys(struct reader *reader, const struct item *map,
                       const struct field *const *tables)
{
    for (size_t i = 0; i < map->count; i += 2) {
        if (!check_key(reader, &map->items[i], tables)) {
            return false;
        }
    }
    return true;
}

bool field_read(struct reader *reader, const struct field *field, const struct item *item,
                void *record)
{
    return field->type->read(reader, field, item, (char *)record + field->offset);
}

bool fields_read(struct reader *reader, const struct field *fields, const struct item *map,
                 const char *owner, void *record)
{
    for (const struct field *field = fields; field->name != NULL; field++) {
        const struct item *value = item_find(map, field->name);
        if (value == NULL && field->is_required) {
            return reader_refuse(reader, map, "%s needs '%s'", owner, field->name);
        }
        if (value != NULL && !field_read(reader, field, value, record)) {
            return false;
        }
    }
    return true;
}

bool field_write(struct writer *writer, const struct field *field, const char *prefix,
                 const void *record)
{
    struct buffer *out = writer->out;
    size_t start = out->length;
    buffer_printf(out, "%s%s: ", prefix, field->name);
    bool is_given = field->type->write(writer, field, (const char *)record + field->offset);
    if (!is_given && !field->is_required) {
        buffer_truncate(out, start);
        return false;
    }
    return true;
}

size_t fields_write(struct writer *writer, const struct field *fields, size_t written,
                    const void *record)
{
    size_t count = 0;
    for (const struct field *field = fields; field->name != NULL; field++) {
        count += field_write(writer, field, written + count > 0 ? ", " : "", record);
    }
    return count;
}

static bool read_record(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    if (item->kind != ITEM_MAP && !item_is_null(item)) {
        return reader_mismatch(reader, field, item, "a map of keys and values");
    }
    return fields_check_keys(reader, item, (const struct field *[]){field->members, NULL}) &&
           fields_read(reader, field->members, item, field->name, target);
}

static bool write_record(struct writer *writer, const struct field *field, const void *source)
{
    buffer_append_byte(writer->out, '{');
    size_t count = fields_write(writer, field->members, 0, source);
    buffer_append_byte(writer->out, '}');
    return count > 0;
}

const struct field_type type_record = {read_record, write_record, NULL};

bool is_printable(struct slice text)
{
    struct buffer shown = {0};
    append_printable(&shown, text);
    bool is_unchanged = shown.length == text.length;
    buffer_free(&shown);
    return is_unchanged;
}

static bool can_stand_bare(struct slice text)
{
    if (text.length == 0 || slice_is(text, "null") || text.data[text.length - 1] == ' ') {
        return false;
    }
    bool is_negative =
        text.length > 1 && text.data[0] == '-' && text.data[1] != ' ' && text.data[1] != '-';
    if (!isalnum((unsigned char)*text.data) && strchr("+/_.", *text.data) == NULL && !is_negative) {
        return false;
    }
    for (size_t i = 0; i < text.length; i++) {
        bool ends_word = i + 1 == text.length || text.data[i + 1] == ' ';
        if (strchr(",[]{}#?", text.data[i]) != NULL || (text.data[i] == ':' && ends_word)) {
            return false;
        }
    }
    return true;
}

static void append_double_quoted(struct buffer *out, struct slice text)
{
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '\x7f') {
            buffer_printf(out, byte == '\n' ? "\\n" : "\\x%02x", byte);
        } else {
            buffer_printf(out, byte == '"' || byte == '\\' ? "\\%c" : "%c", byte);
        }
    }
    buffer_append_byte(out, '"');
}

void yaml_append_scalar(struct buffer *out, struct slice text)
{
    if (!is_printable(text)) {
        append_double_quoted(out, text);
    } else if (can_stand_bare(text)) {
        buffer_append(out, text);
    } else {
        buffer_append_byte(out, '\'');
        for (size_t i = 0; i < text.length; i++) {
            buffer_append(out,
                          text.data[i] == '\'' ? SLICE("''") : (struct slice){text.data + i, 1});
        }
        buffer_append_byte(out, '\'');
    }
}

void writer_start_line(struct writer *writer)
{
    struct buffer *out = writer->out;
    buffer_truncate(out, out->length - (out->data[out->length - 1] == ' '));
    buffer_append_text(out, "\n  ");
}

bool reader_unescape(struct reader *reader, const struct field *field, const struct item *item,
                     struct slice *bytes)
{
    char *quoted = text_format("\"%s\"", item->kind == ITEM_SCALAR ? item->text.data : "\"");
    struct command_line words;
    bool ok =
        scenario_split_command(reader->scenario, slice_of(quoted), &words) && words.count == 1;
    free(quoted);
    if (!ok) {
        return reader_mismatch(reader, field, item, "text with redis-cli's escapes, such as \\xff");
    }
    *bytes = words.args[0];
    return true;
}

void yaml_append_escaped(struct buffer *out, const char *key, struct slice bytes)
{
    struct buffer quoted = {0};
    append_quoted(&quoted, bytes);
    buffer_printf(out, "{%s: ", key);
    yaml_append_scalar(out, (struct slice){quoted.data + 1, quoted.length - 2});
    buffer_append_byte(out, '}');
    buffer_free(&quoted);
}
