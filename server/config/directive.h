/* The table of directives, which drives config files, flags, CONFIG and the reference page. */
#pragma once

#include "server/config/config.h"

struct node;
struct directive;

/* How one kind of field is read and written. Error messages are Redis's. */
struct directive_type {
    bool takes_many_words; /* otherwise `count` is 1 */
    /* Leaves the field alone when it fails. */
    bool (*parse)(const struct directive *directive, void *field, const struct slice *words,
                  size_t count, struct error *error);
    void (*format)(const struct directive *directive, const void *field, struct buffer *out);
    void (*release)(void *field); /* may be NULL */
};

extern const struct directive_type boolean_directive;        /* bool */
extern const struct directive_type integer_directive;        /* int64_t, from min to max */
extern const struct directive_type memory_directive;         /* the same, with units such as mb */
extern const struct directive_type choice_directive;         /* int, an index into choices */
extern const struct directive_type text_directive;           /* char * */
extern const struct directive_type file_name_directive;      /* the same, with no folder */
extern const struct directive_type save_points_directive;    /* struct save_points */
extern const struct directive_type events_directive;         /* unsigned, of event_classes */
extern const struct directive_type shutdown_flags_directive; /* unsigned */
extern const struct directive_type words_directive;          /* struct words */
extern const struct directive_type address_directive;        /* struct address */
extern const struct directive_type output_limits_directive;  /* struct output_limit[] */

enum directive_flag {
    DIRECTIVE_IMMUTABLE = 1 << 0, /* CONFIG SET refuses it */
    DIRECTIVE_PROTECTED = 1 << 1, /* CONFIG SET needs enable-protected-configs */
    DIRECTIVE_OWN = 1 << 2,       /* Redis does not know it */
    DIRECTIVE_RELOADS =
        1 << 3, /* it names a file, which is read again even if the name is the same */
};

struct directive {
    const char *name;
    const char *initial;
    const char *about;
    const struct directive_type *type;
    size_t offset; /* in struct config */
    int64_t min;
    int64_t max;
    const char *const *choices; /* ends with NULL */
    const char *alias;
    unsigned flags;
    /* Makes a running node follow a new value. Most are simply read at each use. */
    bool (*apply)(struct node *node, struct error *error);
};

extern const struct directive directives[];
extern const size_t directive_count;

/* By name or alias, in any letter case. NULL when there is none. */
const struct directive *directive_find(struct slice name);
/* Sets it from one string, as CONFIG SET does. */
bool directive_set(const struct directive *directive, struct config *config, struct slice value,
                   struct error *error);
void directive_format(const struct directive *directive, const struct config *config,
                      struct buffer *out);
