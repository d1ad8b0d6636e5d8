/* Tells of a run on the terminal. */
#pragma once

#include "harness/cli/terminal.h"
#include "harness/run/run.h"

/* A run_request's `narrate`. It needs no context. */
void narration_print_step(void *context, enum cue cue, const struct report_step *step);
void narration_print_judgement(const struct report *report, bool brief);

enum style narration_style_of(enum verdict verdict);
/* The defaults, with a progress line. */
struct check_options narration_check_options(void);
