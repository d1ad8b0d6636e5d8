/* The directives of Redis and Valkey that are not in our table. */
#pragma once

#include "base/suggest.h"

enum foreign_verdict {
    FOREIGN_UNKNOWN,
    FOREIGN_AGREES,  /* the value describes what we do anyway */
    FOREIGN_IGNORED, /* it tunes something that does not change results */
    FOREIGN_REFUSED, /* going without it would change results or access; `error` says so */
};

enum foreign_verdict foreign_directive_judge(struct slice name, struct slice value,
                                             struct error *error);
void foreign_directive_suggest(struct suggestion *suggestion);
/* The directive, of ours or theirs, that an unknown name is nearest to. */
struct suggestion config_suggest(struct slice name);
