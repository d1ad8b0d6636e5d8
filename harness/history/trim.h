/* Lets the history of a cluster that stays up start afresh, so that it needs bounded memory. */
#pragma once

#include "harness/history/history.h"

/* Roughly how many bytes it takes. */
size_t history_size(const struct history *history);

/*
 * Drops what happened before `now`, and notes with an event that those writes are not recorded.
 * What the checks need in order to understand the rest stays: the events, the scripts, and the
 * commands that are still awaited or that gave a connection its state, up to `most_kept` bytes.
 *
 * Nodes, clients, events and links keep their indices, and history_complete still takes what
 * history_invoke returned. Nothing else that pointed into the history stays valid.
 */
void history_trim(struct history *history, int64_t now, size_t most_kept);
