/* The size of a link fault in files that give it only as text, such as "delay 200ms, rate 1kb". */
#pragma once

#include "harness/history/history.h"

/*
 * The text names only what changed, so the rest is carried over from the events already in
 * `history`. A fault whose text gives no size may have been of any size, and becomes a stall.
 */
void link_size_from_text(const struct history *history, struct history_event *event);
