/*
 * Runs numbered attempts in forked workers, and hands back their trials in order, so that the
 * number of workers changes nothing but the speed. An attempt that crashes or hangs has that as
 * its failure, and the rest go on.
 */
#pragma once

#include "harness/explore/trial.h"

/* Fills a zeroed trial. It sees memory as it was when its worker began, so leave what it reads
 * alone until workers_free. */
typedef void worker_attempt(const void *context, uint64_t index, struct trial *trial);

/* From now on, SIGINT and SIGTERM make all trials TRIAL_INTERRUPTED. */
void workers_catch_interrupts(void);

/* For `count` indices, from 0 on. Crashes and hangs may be among the `known`. */
struct workers *workers_start(worker_attempt *attempt, const void *context, uint64_t count,
                              size_t workers, const known_kinds *known);
/* Waits for the next trial, of which there must be one. */
void workers_next(struct workers *pool, struct trial *trial);
/* Ends any attempts that still run. */
void workers_free(struct workers *pool);
