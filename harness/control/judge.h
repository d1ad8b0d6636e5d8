/*
 * Judges a cluster while it runs. The checks work on a snapshot, one job at a time, so that no
 * client waits for them. When the history is full, it is judged and then trimmed.
 */
#pragma once

#include "harness/control/verdict.h"

/* `text` is valid during the call. */
typedef void verdict_handler(void *context, int status, const char *text);

struct judge;

/* With a `history_limit` of 0, the history is never trimmed. */
struct judge *judge_new(struct host *host, size_t history_limit);
/* Accepts NULL. */
void judge_free(struct judge *judge);

void judge_attach(struct judge *judge, struct run *run, struct run_result *result);
/* Call before the run is freed. Handlers that have not been called never will be. */
void judge_detach(struct judge *judge);

/* Of what was recorded since the last reset. The request must last until the handler is called. */
void judge_give_verdict(struct judge *judge, const struct verdict_request *request,
                        verdict_handler *handler, void *context);
/* Calls the handler once the history can be thrown away. Unless a verdict has covered all of it,
 * what the checks find there is kept for the last verdict. */
void judge_retire(struct judge *judge, verdict_handler *handler, void *context);

/* Once it is idle, the last verdict can have all that it has found. */
bool judge_is_idle(const struct judge *judge);
void judge_add_findings(const struct judge *judge, struct verdict_request *request);
