/* What a search tells its user. */
#pragma once

#include "harness/explore/tally.h"

/* "seed 17 failed (late-read): ...", where its scenario is, and how to replay it. */
void summary_print_case(const struct tally_case *shown);
/* The rare paths and anomalies that were reached, the totals, and the verdict. */
void summary_print(const struct tally *tally);
void summary_print_missing_shards(const struct tally *tally);
