/* lapse reference */
#include "harness/tools/reference/reference.h"

#include "base/suggest.h"
#include "harness/cli/commands.h"
#include "harness/cli/terminal.h"

static const struct {
    const char *name;
    void (*write)(struct buffer *out);
} documents[] = {
    {"commands", reference_write_commands},
    {"judged-commands", reference_write_judged_commands},
    {"config", reference_write_config},
    {"scenario-keys", reference_write_scenario_keys},
    {"schema", reference_write_schema},
    {"man", reference_write_manual},
    {"server-man", reference_write_server_manual},
    {"completion", reference_write_completion},
};

static int run_reference(const struct invocation *invocation)
{
    struct suggestion suggestion = {.typed = slice_of(invocation->operands.items[0])};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        if (slice_is(suggestion.typed, documents[i].name)) {
            struct buffer text = {0};
            documents[i].write(&text);
            terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
            buffer_free(&text);
            return EXIT_AS_EXPECTED;
        }
        suggestion_consider(&suggestion, documents[i].name);
    }
    struct error error;
    error_suggest(&error, &suggestion, "document");
    return cli_refuse(&error);
}

const struct cli_command cli_reference = {
    .name = "reference",
    .operands = "DOCUMENT",
    .summary = "Print a reference document",
    .details = "The documents are commands, judged-commands, config and scenario-keys, in "
               "Markdown; schema, the "
               "JSON Schema "
               "of scenarios; man and server-man; and completion, for bash.",
    .min_operands = 1,
    .max_operands = 1,
    .examples =
        (const struct cli_example[]){{"lapse reference scenario-keys", "Every step and its keys"},
                                     {0}},
    .run = run_reference,
};
