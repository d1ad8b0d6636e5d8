/* lapse list, and lapse show */
#include "harness/cli/commands.h"
#include "harness/cli/terminal.h"
#include "harness/tools/run/catalog.h"

static int run_list(const struct invocation *invocation)
{
    (void)invocation;
    catalog entries = {0};
    struct error error;
    bool ok = catalog_add_library(&entries, false, &error);
    size_t width = 0;
    for (size_t i = 0; i < builtin_scenario_count; i++) {
        width = MAX(width, strlen(builtin_scenarios[i].name));
    }
    for (size_t i = 0; ok && i < entries.count; i++) {
        terminal_print(STYLE_BOLD, "%-*s  ", (int)width, entries.items[i].scenario.name);
        terminal_print(STYLE_PLAIN, "%s\n", entries.items[i].scenario.about);
    }
    catalog_free(&entries);
    return ok ? EXIT_AS_EXPECTED : cli_refuse(&error);
}

const struct cli_command cli_list = {
    .name = "list",
    .summary = "List the built-in scenarios",
    .examples =
        (const struct cli_example[]){{"lapse list | grep clock", "Those about clocks"}, {0}},
    .run = run_list,
};

static int run_show(const struct invocation *invocation)
{
    struct error error;
    const struct builtin_scenario *builtin =
        catalog_find_builtin(invocation->operands.items[0], &error);
    if (builtin == NULL) {
        return cli_refuse(&error);
    }
    terminal_print(STYLE_PLAIN, "%.*s", SLICE_ARGS(builtin->yaml));
    return EXIT_AS_EXPECTED;
}

const struct cli_command cli_show = {
    .name = "show",
    .operands = "NAME",
    .summary = "Print a built-in scenario",
    .min_operands = 1,
    .max_operands = 1,
    .examples =
        (const struct cli_example[]){{"lapse show demo > mine.yaml", "Start your own from it"},
                                     {0}},
    .run = run_show,
};
