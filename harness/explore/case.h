/* What becomes of a seed that was not sound: it is run again, shrunk, saved and shown. */
#pragma once

#include "harness/explore/exploration.h"

/* A folder for a run in progress, or with "" the one that holds them all. The caller frees it. */
char *case_scratch_path(const struct exploration *search, const char *name);

/* The trial has left its files in the scratch folder that has the plan's name. */
bool case_report(const struct exploration *search, struct tally *tally, const struct scenario *plan,
                 const struct trial *trial, struct error *error);
