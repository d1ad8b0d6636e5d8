/*
 * The parts from which the scenario format is declared. One table of fields drives the parser,
 * the writer and the JSON Schema, so the three cannot drift apart.
 */
#pragma once

#include "harness/scenario/document.h"
#include "harness/scenario/scenario.h"
#include "harness/scenario/units.h"

struct field;

struct reader {
    struct scenario *scenario;
    struct error *error;
};

struct writer {
    const struct scenario *scenario;
    struct buffer *out;
};

struct field_type {
    bool (*read)(struct reader *reader, const struct field *field, const struct item *item,
                 void *target);
    /* Appends the value. False if it is one that stands for "not given". */
    bool (*write)(struct writer *writer, const struct field *field, const void *source);
    /* JSON Schema for the value. NULL where that follows from the unit, choices or members. */
    const char *schema;
};

struct field {
    const char *name;
    const struct field_type *type;
    size_t offset; /* in the struct that the field belongs to */
    const char *help;
    bool is_required;

    /* For the types that use them. Lists end with NULL or {0}. */
    const struct measure *unit;
    int64_t min;
    int64_t max;
    const char *const *choices;
    const struct field *members;
};

/* Beside each, the C type that it fills. */
extern const struct field_type type_text;          /* const char * */
extern const struct field_type type_flag;          /* bool */
extern const struct field_type type_switch;        /* struct optional */
extern const struct field_type type_number;        /* int64_t */
extern const struct field_type type_optional;      /* struct optional */
extern const struct field_type type_date;          /* struct optional */
extern const struct field_type type_choice;        /* an enum */
extern const struct field_type type_record;        /* a struct with `members` */
extern const struct field_type type_clock;         /* struct clock_change */
extern const struct field_type type_node;          /* size_t */
extern const struct field_type type_optional_node; /* struct optional */
extern const struct field_type type_node_set;      /* uint32_t */
extern const struct field_type type_party;         /* size_t: a node, or the clients */
extern const struct field_type type_parties;       /* struct step */
extern const struct field_type type_sides;         /* struct step: parties, or groups of them */
extern const struct field_type type_clock_owner;   /* size_t: a node, the application or all */
extern const struct field_type type_variant_set;   /* uint32_t */
extern const struct field_type type_command;       /* struct command_line */
extern const struct field_type type_pieces;        /* struct pieces */
extern const struct field_type type_expectation;   /* struct expectation */
extern const struct field_type type_settings;      /* struct settings */
extern const struct field_type type_nodes;         /* the scenario itself */
extern const struct field_type type_anomalies;     /* the scenario itself */
extern const struct field_type type_forbid;        /* the scenario itself, after its anomalies */
extern const struct field_type type_leases;        /* struct rules */
extern const struct field_type type_steps;         /* the scenario itself */

/* Puts the item's place before the reader's error. Both are false, for `return`. */
bool reader_locate(struct reader *reader, const struct item *item);
#define reader_refuse(reader, item, ...)                                                           \
    (error_format((reader)->error, 0, __VA_ARGS__), reader_locate(reader, item), error_result())

/* Refuses with "'name' expects `wanted`, not ...". */
bool reader_mismatch(struct reader *reader, const struct field *field, const struct item *item,
                     const char *wanted);

/* Reads text with redis-cli's escapes. The scenario owns the bytes. */
bool reader_unescape(struct reader *reader, const struct field *field, const struct item *item,
                     struct slice *bytes);

/* A list's items, or a lone value as a list of one. */
const struct item *item_elements(const struct item *item, size_t *count);

/* `tables` ends with NULL. Refuses a key of `map` that is in none of them. */
bool fields_check_keys(struct reader *reader, const struct item *map,
                       const struct field *const *tables);
bool field_read(struct reader *reader, const struct field *field, const struct item *item,
                void *record);
/* Reads the fields in the table's order. `owner` names the map when one is missing. */
bool fields_read(struct reader *reader, const struct field *fields, const struct item *map,
                 const char *owner, void *record);

/* Appends `prefix`, the name and the value, or nothing when the value is not given. */
bool field_write(struct writer *writer, const struct field *field, const char *prefix,
                 const void *record);
/* Appends ", name: value" for each field that is given, and returns how many were. The first
 * has no comma when `written`, the number of entries so far, is 0. */
size_t fields_write(struct writer *writer, const struct field *fields, size_t written,
                    const void *record);

bool is_directive_name(struct slice name);
/* Refuses what is no name of a directive, and the directives that the harness sets itself. */
bool setting_check_name(struct slice name, struct error *error);

/* Starts an indented line under a top-level key. */
void writer_start_line(struct writer *writer);

/* Appends UTF-8 text as a YAML scalar that can stand anywhere, in quotes if it needs them. */
void yaml_append_scalar(struct buffer *out, struct slice text);
/* Appends "{key: text}", with the bytes as reader_unescape reads them. */
void yaml_append_escaped(struct buffer *out, const char *key, struct slice bytes);
/* Whether it is UTF-8 with no control characters. */
bool is_printable(struct slice text);
