/* What a search tells its user. */
#pragma once

#include "harness/explore/tally.h"

/* "seed 17 failed: late-read (string)", where its scenario is, and how to replay it. */
void summary_print_case(const struct tally_case *shown);
/* The rare paths, anomalies and failures that were reached, the totals, and the verdict. */
void summary_print(const struct tally *tally);
/* Appends the totals and the verdict, on one line. */
void summary_describe(struct buffer *out, const struct tally *tally);
void summary_print_missing_shards(const struct tally *tally);
/* "1,204 of 10,000 seeds, 52 a second, 2.8 min left" */
void summary_show_progress(const struct tally *tally, int64_t elapsed_us);
