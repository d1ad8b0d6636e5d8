/* Reads a command's arguments against its table of options. */
#include <ctype.h>
#include <inttypes.h>

#include "base/contract.h"
#include "base/number.h"
#include "base/suggest.h"
#include "harness/cli/cli.h"
#include "harness/cli/help.h"

static const struct cli_option *find_option(const struct cli_command *command, struct slice name,
                                            struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (const struct cli_option *option = command->options; option != NULL && option->name != NULL;
         option++) {
        if (slice_equal(name, slice_of(option->name))) {
            return option;
        }
        suggestion_consider(&suggestion, option->name);
    }
    error_suggest(error, &suggestion, "option");
    return NULL;
}

/* "-5s" is an operand: a clock's offset. */
static bool is_option(const char *argument)
{
    return argument[0] == '-' && (argument[1] == '-' || isalpha((unsigned char)argument[1]));
}

/* Leaves `cursor` at the last argument that the option takes. */
static bool take_option(struct invocation *invocation, char ***cursor, struct error *error)
{
    const char *text = **cursor + strspn(**cursor, "-");
    const char *equals = strchr(text, '=');
    struct slice name = {text, strcspn(text, "=")};
    const struct cli_option *option = find_option(invocation->command, name, error);
    if (option == NULL) {
        return false;
    }
    if (!option->repeats && option_given(invocation, option->name)) {
        return error_set(error, "--%s is given twice", option->name);
    }
    if (option->value == NULL && equals != NULL) {
        return error_set(error, "--%s takes no value", option->name);
    }
    const char *value = option->value == NULL ? "" : equals != NULL ? equals + 1 : *++*cursor;
    if (option->value != NULL && (value == NULL || *value == '\0')) {
        return error_set(error, "--%s needs a value: --%s %s", option->name, option->name,
                         option->value);
    }
    ARRAY_PUSH(&invocation->options, (struct given_option){option, value});
    return true;
}

static bool check_operand_count(const struct invocation *invocation, struct error *error)
{
    const struct cli_command *command = invocation->command;
    if (invocation->operands.count < command->min_operands) {
        return error_set(error, "%s needs %s", command->name, command->operands);
    }
    if (invocation->operands.count > command->max_operands) {
        return error_set(error, "unexpected argument '%s'",
                         invocation->operands.items[command->max_operands]);
    }
    return true;
}

bool invocation_parse(struct invocation *invocation, const struct cli_command *command,
                      char **arguments, struct error *error)
{
    *invocation = (struct invocation){.command = command};
    bool options_ended = false;
    for (; *arguments != NULL && invocation->program == NULL; arguments++) {
        if (options_ended && command->takes_program) {
            invocation->program = arguments;
        } else if (options_ended || !is_option(*arguments)) {
            ARRAY_PUSH(&invocation->operands, *arguments);
        } else if (strcmp(*arguments, "--") == 0) {
            options_ended = true;
        } else if (is_help_option(*arguments)) {
            invocation->wants_help = true;
            return true;
        } else if (!take_option(invocation, &arguments, error)) {
            return false;
        }
    }
    return check_operand_count(invocation, error);
}

void invocation_free(struct invocation *invocation)
{
    ARRAY_FREE(&invocation->operands);
    ARRAY_FREE(&invocation->options);
}

const char *option_text_at(const struct invocation *invocation, const char *name, size_t index)
{
    struct error error;
    const struct cli_option *option = find_option(invocation->command, slice_of(name), &error);
    REQUIRE(option != NULL);
    ARRAY_EACH(given, &invocation->options) {
        if (given->option == option && index-- == 0) {
            return given->value;
        }
    }
    return NULL;
}

const char *option_text(const struct invocation *invocation, const char *name)
{
    return option_text_at(invocation, name, 0);
}

bool option_given(const struct invocation *invocation, const char *name)
{
    return option_text(invocation, name) != NULL;
}

bool option_integer(const struct invocation *invocation, const char *name, int64_t min, int64_t max,
                    int64_t *value, struct error *error)
{
    const char *text = option_text(invocation, name);
    if (text != NULL && (!parse_int64(slice_of(text), value) || *value < min || *value > max)) {
        return error_set(error,
                         "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                         name, min, max, text);
    }
    return true;
}
