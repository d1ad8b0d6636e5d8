/*
 * Runs numbered attempts in forked workers, and hands back their trials in order, so that the
 * number of workers changes nothing but the speed. An attempt that crashes or hangs has that as
 * its failure, and the rest go on.
 */
#pragma once

#include "harness/explore/trial.h"

/* Fills a zeroed trial. It sees memory as it was when its worker began, so leave what it reads
 * alone until crew_free. */
typedef void crew_attempt(const void *context, uint64_t index, struct trial *trial);

/* From now on, SIGINT and SIGTERM make every crew's trials TRIAL_INTERRUPTED. */
void crew_catch_interrupts(void);

/* For the indices from `first` up to, but not including, `end`. */
struct crew *crew_start(crew_attempt *attempt, const void *context, uint64_t first, uint64_t end,
                        size_t workers);
/* Waits for the next trial, of which there must be one. */
void crew_next(struct crew *crew, struct trial *trial);
/* Ends any attempts that still run. */
void crew_free(struct crew *crew);
