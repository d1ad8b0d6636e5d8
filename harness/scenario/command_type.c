/* The field type of `send`: a line as redis-cli takes it, or a list of arguments. */
#include "base/words.h"
#include "harness/scenario/field.h"

static bool read_arguments(struct reader *reader, const struct field *field,
                           const struct item *list, struct command_line *command)
{
    struct slice *args = scenario_allocate(reader->scenario, list->count, sizeof *args);
    *command = (struct command_line){args, list->count};
    for (size_t i = 0; i < list->count; i++) {
        const struct item *arg = &list->items[i];
        if (arg->kind != ITEM_SCALAR) {
            return reader_mismatch(reader, field, arg, "text for each argument");
        }
        args[i] = (struct slice){scenario_keep(reader->scenario, arg->text), arg->text.length};
    }
    return true;
}

static bool read_command(struct reader *reader, const struct field *field, const struct item *item,
                         void *target)
{
    if (item->kind == ITEM_LIST && item->count > 0) {
        return read_arguments(reader, field, item, target);
    }
    if (item->kind != ITEM_SCALAR || slice_trim(item->text).length == 0) {
        return reader_mismatch(reader, field, item, "a command");
    }
    return scenario_split_command(reader->scenario, item->text, target) ||
           reader_refuse(reader, item, "a quote in this command is not closed, or text follows it");
}

void command_line_append(struct buffer *out, struct command_line command)
{
    for (size_t i = 0; i < command.count; i++) {
        buffer_append_text(out, i > 0 ? " " : "");
        append_word(out, command.args[i]);
    }
}

static bool write_command(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    struct buffer line = {0};
    command_line_append(&line, *(const struct command_line *)source);
    yaml_append_scalar(writer->out, buffer_slice(&line));
    buffer_free(&line);
    return true;
}

const struct field_type type_command = {read_command, write_command,
                                        "{\"type\": [\"string\", \"array\"], \"minItems\": 1}"};
