/* The field types that hold one word or number. */
#include "harness/scenario/field.h"

#define TEXT_SCHEMA "{\"type\": [\"string\", \"number\", \"boolean\"]}"
#define BOOLEAN_SCHEMA "{\"enum\": [true, false, \"yes\", \"no\", \"on\", \"off\"]}"

static bool read_text(struct reader *reader, const struct field *field, const struct item *item,
                      void *target)
{
    if (item->kind != ITEM_SCALAR || item_is_null(item)) {
        return reader_mismatch(reader, field, item, "text");
    }
    if (strlen(item->text.data) != item->text.length) {
        return reader_refuse(reader, item, "'%s' cannot hold a NUL byte", field->name);
    }
    *(const char **)target = scenario_keep(reader->scenario, item->text);
    return true;
}

static bool write_text(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const char *text = *(const char *const *)source;
    yaml_append_scalar(writer->out, slice_of(text != NULL ? text : ""));
    return text != NULL;
}

const struct field_type type_text = {read_text, write_text, TEXT_SCHEMA};

static bool read_flag(struct reader *reader, const struct field *field, const struct item *item,
                      void *target)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (item->kind == ITEM_SCALAR && slice_is(item->text, spellings[i])) {
            *(bool *)target = i % 2 == 1;
            return true;
        }
    }
    return reader_mismatch(reader, field, item, "true or false");
}

static bool write_flag(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    bool is_set = *(const bool *)source;
    buffer_append_text(writer->out, is_set ? "true" : "false");
    return is_set;
}

const struct field_type type_flag = {read_flag, write_flag, BOOLEAN_SCHEMA};

static bool read_switch(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    bool is_on = false;
    bool ok = read_flag(reader, field, item, &is_on);
    *(struct optional *)target = GIVEN(is_on);
    return ok;
}

static bool write_switch(struct writer *writer, const struct field *field, const void *source)
{
    const struct optional *state = source;
    write_flag(writer, field, &(bool){state->value != 0});
    return state->given;
}

const struct field_type type_switch = {read_switch, write_switch, BOOLEAN_SCHEMA};

static bool refuse_range(struct reader *reader, const struct field *field, const struct item *item)
{
    struct buffer range = {0};
    buffer_append_text(&range, "a value from ");
    unit_append(field->unit, &range, field->min);
    buffer_append_text(&range, " to ");
    unit_append(field->unit, &range, field->max);
    reader_mismatch(reader, field, item, buffer_text(&range));
    buffer_free(&range);
    return false;
}

static bool read_number(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    int64_t *number = target;
    if (item->kind != ITEM_SCALAR || !unit_parse(field->unit, item->text, number)) {
        return reader_mismatch(reader, field, item, field->unit->description);
    }
    return (*number >= field->min && *number <= field->max) || refuse_range(reader, field, item);
}

static bool write_number(struct writer *writer, const struct field *field, const void *source)
{
    int64_t number = *(const int64_t *)source;
    unit_append(field->unit, writer->out, number);
    return number != 0;
}

const struct field_type type_number = {read_number, write_number, NULL};

static bool read_optional(struct reader *reader, const struct field *field, const struct item *item,
                          void *target)
{
    struct optional *number = target;
    number->given = true;
    return read_number(reader, field, item, &number->value);
}

static bool write_optional(struct writer *writer, const struct field *field, const void *source)
{
    const struct optional *number = source;
    write_number(writer, field, &number->value);
    return number->given;
}

const struct field_type type_optional = {read_optional, write_optional, NULL};

static bool read_choice(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    struct buffer wanted = {0};
    unsigned choice = 0;
    for (; field->choices[choice] != NULL && !slice_is(item->text, field->choices[choice]);
         choice++) {
        const char *joint = choice == 0 ? "" : field->choices[choice + 1] == NULL ? " or " : ", ";
        buffer_printf(&wanted, "%s%s", joint, field->choices[choice]);
    }
    *(unsigned *)target = choice;
    bool ok = field->choices[choice] != NULL ||
              reader_mismatch(reader, field, item, buffer_text(&wanted));
    buffer_free(&wanted);
    return ok;
}

static bool write_choice(struct writer *writer, const struct field *field, const void *source)
{
    unsigned choice = *(const unsigned *)source;
    buffer_append_text(writer->out, field->choices[choice]);
    return choice != 0;
}

const struct field_type type_choice = {read_choice, write_choice, NULL};

/* A record whose first member, the offset, may stand alone. */
static bool read_clock(struct reader *reader, const struct field *field, const struct item *item,
                       void *target)
{
    if (item->kind == ITEM_MAP && item->count > 0) {
        return type_record.read(reader, field, item, target);
    }
    struct field offset = field->members[0];
    offset.name = field->name;
    return field_read(reader, &offset, item, target);
}

static bool write_clock(struct writer *writer, const struct field *field, const void *source)
{
    const struct clock_change *clock = source;
    return clock->drift_ppm.given ? type_record.write(writer, field, source)
                                  : write_optional(writer, field->members, &clock->offset_us);
}

const struct field_type type_clock = {read_clock, write_clock, NULL};
