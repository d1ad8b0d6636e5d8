/* A tally as JSON. docs/search.md describes the format. */
#pragma once

#include "harness/explore/tally.h"

#define TALLY_FILE_NAME "explore.json"

/* In that file of the folder. */
bool tally_save(const struct tally *tally, const char *folder, struct error *error);
/* Fills an empty tally, which must be freed whether or not it succeeds. */
bool tally_load(struct tally *tally, const char *folder, struct error *error);
