/* The man pages and bash's completion. */
#include "base/version.h"
#include "harness/cli/cli.h"
#include "harness/tools/reference/reference.h"
#include "server/config/directive.h"

static void append_roff(struct buffer *out, const char *text)
{
    buffer_append_text(out, "\\&");
    for (const char *c = text; *c != '\0'; c++) {
        buffer_append(out, *c == '\\'   ? SLICE("\\e")
                           : *c == '-'  ? SLICE("\\-")
                           : *c == '\n' ? SLICE("\n\\&")
                                        : (struct slice){c, 1});
    }
    buffer_append_byte(out, '\n');
}

/* Frees the term. */
static void append_definition(struct buffer *out, char *term, const char *meaning)
{
    buffer_append_text(out, ".TP\n.B\n");
    append_roff(out, term);
    append_roff(out, meaning);
    free(term);
}

static void append_command(struct buffer *out, const struct cli_command *command)
{
    buffer_printf(out, ".SS lapse %s %s%s\n%s.\n", command->name,
                  command->operands != NULL ? command->operands : "",
                  command->takes_program ? "[\\-\\- COMMAND...]" : "", command->summary);
    if (command->details != NULL) {
        append_roff(out, command->details);
    }
    for (const struct cli_option *option = command->options; option != NULL && option->name != NULL;
         option++) {
        append_definition(
            out, text_format("--%s %s", option->name, option->value != NULL ? option->value : ""),
            option->help);
    }
    for (const struct cli_example *example = command->examples; example->line != NULL; example++) {
        append_definition(out, text_format("$ %s", example->line), example->meaning);
    }
}

void reference_write_manual(struct buffer *out)
{
    buffer_append_text(
        out, ".TH LAPSE 1 \"\" \"Lapse " LAPSE_VERSION "\"\n"
             ".SH NAME\nlapse \\- test key expiry under replication, clock skew and failover\n"
             ".SH SYNOPSIS\n.B lapse\nCOMMAND [OPTION...]\n.SH COMMANDS\n");
    for (const struct cli_command *const *command = cli_commands; *command != NULL; command++) {
        append_command(out, *command);
    }
    buffer_append_text(out,
                       ".SH EXIT STATUS\n0 as expected, 1 a violation or a failed expectation, "
                       "2 bad input or usage, 3 inconclusive.\n"
                       ".SH ENVIRONMENT\n.B NO_COLOR\nturns colour off.\n"
                       ".B LAPSE_CLUSTER\nnames the cluster that the fault commands act on.\n"
                       ".SH SEE ALSO\n.BR lapse\\-server (1)\n");
}

void reference_write_server_manual(struct buffer *out)
{
    buffer_append_text(out,
                       ".TH LAPSE-SERVER 1 \"\" \"Lapse " LAPSE_VERSION "\"\n"
                       ".SH NAME\nlapse\\-server \\- a Redis\\-compatible primary or replica\n"
                       ".SH SYNOPSIS\n.B lapse\\-server\n[redis.conf] [\\-\\-directive value]...\n"
                       ".SH DIRECTIVES\nEach is shown with its default.\n");
    for (const struct directive *row = directives; row < directives + directive_count; row++) {
        append_definition(out, text_format("--%s %s", row->name, row->initial), row->about);
    }
    buffer_append_text(out, ".SH SEE ALSO\n.BR lapse (1)\n");
}

void reference_write_completion(struct buffer *out)
{
    struct buffer names = {0};
    buffer_append_text(
        out,
        "_lapse() {\n    local words\n    case $COMP_CWORD,${COMP_WORDS[1]} in\n    1,*) words='");
    for (const struct cli_command *const *command = cli_commands; *command != NULL; command++) {
        buffer_printf(out, "%s ", (*command)->name);
        buffer_printf(&names, "    *,%s) words=\"--help", (*command)->name);
        for (const struct cli_option *option = (*command)->options;
             option != NULL && option->name != NULL; option++) {
            buffer_printf(&names, " --%s", option->name);
        }
        bool takes_scenario = slice_is_among(slice_of((*command)->name), "run show");
        buffer_printf(&names, "%s\" ;;\n", takes_scenario ? " $(\"$1\" list | cut -d' ' -f1)" : "");
    }
    buffer_printf(
        out,
        "' ;;\n%s    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
        "complete -o default -F _lapse lapse\n",
        buffer_text(&names));
    buffer_free(&names);
}
