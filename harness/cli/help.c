#include "harness/cli/help.h"

#include "harness/cli/commands.h"

enum {
    OPTION_COLUMN = 22
};

bool is_help_option(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

void help_print_overview(FILE *stream)
{
    fputs("Lapse tests key expiry under replication: it starts Redis-compatible nodes, bends\n"
          "their clocks and links, records what clients saw, and judges it.\n\n"
          "Usage: lapse COMMAND [ARGUMENT]...\n\nCommands:\n",
          stream);
    for (const struct cli_command *const *each = cli_commands; *each != NULL; each++) {
        fprintf(stream, "  %-10s %s\n", (*each)->name, (*each)->summary);
    }
    fputs("\nStart with 'lapse run demo'. 'lapse COMMAND --help' gives options and examples, and\n"
          "'lapse --version' the version. Set NO_COLOR for plain output.\n\n"
          "Exit status: 0 as expected, 1 a violation or a failed expectation, 2 bad input,\n"
          "3 inconclusive.\n",
          stream);
}

static void print_usage(FILE *stream, const struct cli_command *command)
{
    fprintf(stream, "Usage: lapse %s%s", command->name,
            command->options != NULL ? " [OPTION]..." : "");
    if (command->operands != NULL) {
        fprintf(stream, " %s", command->operands);
    }
    fputs(command->takes_program ? " [-- COMMAND...]\n" : "\n", stream);
}

static void print_options(FILE *stream, const struct cli_option *options)
{
    fputs("\nOptions:\n", stream);
    for (const struct cli_option *option = options; option->name != NULL; option++) {
        int width =
            fprintf(stream, "  --%s %s", option->name, option->value != NULL ? option->value : "");
        fprintf(stream, "%*s %s\n", MAX(OPTION_COLUMN - width, 0), "", option->help);
    }
}

void help_print_command(FILE *stream, const struct cli_command *command)
{
    print_usage(stream, command);
    fprintf(stream, "\n%s.\n", command->summary);
    if (command->details != NULL) {
        fprintf(stream, "\n%s\n", command->details);
    }
    if (command->options != NULL) {
        print_options(stream, command->options);
    }
    fputs("\nExamples:\n", stream);
    for (const struct cli_example *example = command->examples; example->line != NULL; example++) {
        fprintf(stream, "  %s\n      %s\n", example->line, example->meaning);
    }
}

static int run_help(const struct invocation *invocation)
{
    if (invocation->operands.count == 0) {
        help_print_overview(stdout);
        return EXIT_AS_EXPECTED;
    }
    struct error error;
    const struct cli_command *command = cli_find_command(invocation->operands.items[0], &error);
    if (command == NULL) {
        return cli_refuse(&error);
    }
    help_print_command(stdout, command);
    return EXIT_AS_EXPECTED;
}

const struct cli_command cli_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Describe the commands, or one of them",
    .max_operands = 1,
    .examples =
        (const struct cli_example[]){{"lapse help run", "The same as lapse run --help."}, {0}},
    .run = run_help,
};
