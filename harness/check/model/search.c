#include "harness/check/model/search.h"

#include "harness/check/model/sweep.h"

enum {
    FIRST_WIDTH = 16,
    WIDENING = 4,
};

enum search_result search_run(struct search *search)
{
    struct frontier_rules rules = {.words = search->schedule->slots / 64 + 1};
    for (rules.width = FIRST_WIDTH;; rules.width *= WIDENING) {
        for (rules.overflow = OVERFLOW_DROP; rules.overflow <= OVERFLOW_MERGE; rules.overflow++) {
            rules.overflowed = false;
            enum search_result result = sweep_run(search, &rules);
            enum search_result doubtful =
                rules.overflow == OVERFLOW_DROP ? SEARCH_IMPOSSIBLE : SEARCH_FOUND;
            if (!rules.overflowed || result != doubtful) {
                return result;
            }
        }
    }
}
