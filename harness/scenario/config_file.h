/* Reads a user's redis.conf into settings, and knows how directives combine. */
#pragma once

#include "harness/scenario/scenario.h"

/* Reads the files that the scenario and its nodes name, with all that they include. */
bool config_files_load(struct scenario *scenario, struct error *error);

/* Whether the harness decides this itself, whatever a config file says. */
bool setting_is_owned(struct setting setting);
/* Whether a second one of this name adds to the first, instead of replacing it. */
bool setting_accumulates(const char *name);
/* Whether its value is a line of words, with quotes where they need them, instead of one word. */
bool setting_has_many_words(const char *name);
