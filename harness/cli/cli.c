#include "harness/cli/cli.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/version.h"
#include "harness/cli/help.h"
#include "harness/cli/terminal.h"

int cli_refuse(const struct error *error)
{
    terminal_complain(error->message);
    return EXIT_BAD_INPUT;
}

const struct cli_command *cli_find_command(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = slice_of(name)};
    for (const struct cli_command *const *each = cli_commands; *each != NULL; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
        suggestion_consider(&suggestion, (*each)->name);
    }
    error_suggest(error, &suggestion, "command");
    return NULL;
}

static int invoke(const struct cli_command *command, char **arguments)
{
    struct invocation invocation;
    struct error error;
    int status = EXIT_AS_EXPECTED;
    if (!invocation_parse(&invocation, command, arguments, &error)) {
        status = cli_refuse(&error);
        fprintf(stderr, "Try 'lapse %s --help'.\n", command->name);
    } else if (invocation.wants_help) {
        help_print_command(stdout, command);
    } else {
        status = command->run(&invocation);
    }
    invocation_free(&invocation);
    return status;
}

int cli_main(int argc, char **argv)
{
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("lapse " LAPSE_VERSION);
        return EXIT_AS_EXPECTED;
    }
    struct error error;
    const struct cli_command *command =
        cli_find_command(is_help_option(argv[1]) ? "help" : argv[1], &error);
    if (command == NULL) {
        cli_refuse(&error);
        fputs("Try 'lapse --help'.\n", stderr);
        return EXIT_BAD_INPUT;
    }
    return invoke(command, argv + 2);
}
