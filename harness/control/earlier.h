/* What the checks found in parts of a history that are gone. It holds no pointers. */
#pragma once

#include "harness/check/check.h"

enum {
    EARLIER_SENTENCE_SIZE = 512,
    EARLIER_VERDICTS = VERDICT_VIOLATION - VERDICT_ANOMALY + 1,
};

struct earlier_check {
    size_t evidence;
    /* For each verdict from VERDICT_ANOMALY on, how many findings had it, and the first one. */
    size_t counts[EARLIER_VERDICTS];
    char sentences[EARLIER_VERDICTS][EARLIER_SENTENCE_SIZE];
};

/* All zeroes is nothing. */
struct earlier {
    size_t operations;
    size_t judged;
    size_t not_understood;
    size_t missed; /* of the operations, those that went before the checks had run on them */
    struct earlier_check checks[CHECK_COUNT];
};

/* Judges the history. */
void earlier_make(struct earlier *earlier, const struct history *history);
void earlier_add(struct earlier *sum, const struct earlier *more);
/* Adds its findings to those of a later part. `when` is put before each sentence. */
void earlier_add_to_judgement(const struct earlier *earlier, const char *when,
                              struct judgement *judgement);
