/* Trimming, as XADD and XTRIM ask for it. */
#pragma once

#include "harness/model/commands/pending.h"

#define POLICY_SYNTAX "[KEEPREF|DELREF|ACKED]"
#define TRIM_SYNTAX "<MAXLEN [=|~] count|MINID [=|~] id> [LIMIT count]"

struct trim {
    bool is_stated;
    bool is_by_id;
    bool is_loose;
    bool has_limit;
    size_t length;
    struct entry_id id;
    unsigned policy;
};

/* Takes one option, if the next is one for trimming. */
bool take_trim_option(struct execution *run, struct trim *trim);
/* Returns how many entries that may have taken out. */
struct range trim_stream(struct execution *run, struct key *key, const struct trim *trim);
