/*
 * The command line. Each subcommand is a file that defines a `struct cli_command`, and a row in
 * harness/cli/commands.c. Parsing and help both come from those declarations.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

enum exit_status {
    EXIT_AS_EXPECTED = 0,
    EXIT_FAILED = 1, /* a violation or a failed expectation */
    EXIT_BAD_INPUT = 2,
    EXIT_INCONCLUSIVE = 3,
    EXIT_INTERRUPTED = 130,
};

#define ANY_NUMBER SIZE_MAX

struct cli_option {
    const char *name;  /* without the dashes */
    const char *value; /* such as "N" or "DIR"; NULL for a flag */
    const char *help;
    bool repeats;
};

struct cli_example {
    const char *line;
    const char *meaning;
};

struct invocation;

struct cli_command {
    const char *name;
    const char *operands; /* for the usage line, such as "NAME|FILE..."; may be NULL */
    const char *summary;  /* one short line, with no full stop */
    const char *details;  /* paragraphs for --help; may be NULL */
    size_t min_operands;
    size_t max_operands;
    bool takes_program;                 /* after "--" */
    const struct cli_option *options;   /* ends with {0}; may be NULL */
    const struct cli_example *examples; /* ends with {0} */
    int (*run)(const struct invocation *invocation);
};

struct given_option {
    const struct cli_option *option;
    const char *value;
};

struct invocation {
    const struct cli_command *command;
    ARRAY(const char *) operands;
    ARRAY(struct given_option) options;
    char **program; /* ends with NULL; NULL when none was given */
    bool wants_help;
};

/* Ends with NULL. In the order of `lapse --help`. */
extern const struct cli_command *const cli_commands[];

int cli_main(int argc, char **argv);
const struct cli_command *cli_find_command(const char *name, struct error *error);

/* Prints "lapse: " and the message on standard error, and returns EXIT_BAD_INPUT. */
int cli_refuse(const struct error *error);

/* `arguments` follow the command's name and end with NULL. Free the result even on failure. */
bool invocation_parse(struct invocation *invocation, const struct cli_command *command,
                      char **arguments, struct error *error);
void invocation_free(struct invocation *invocation);

/* In all of these, `name` must be one of the command's options. */
bool option_given(const struct invocation *invocation, const char *name);
/* The value of its occurrence number `index`, counting from 0, or NULL. */
const char *option_text_at(const struct invocation *invocation, const char *name, size_t index);
const char *option_text(const struct invocation *invocation, const char *name);
/* Leaves `value` alone when the option was not given. */
bool option_integer(const struct invocation *invocation, const char *name, int64_t min, int64_t max,
                    int64_t *value, struct error *error);
