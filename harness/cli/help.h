/* Help texts, made from the table of commands. */
#pragma once

#include <stdio.h>

#include "harness/cli/cli.h"

bool is_help_option(const char *argument);
void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const struct cli_command *command);
