/* Turns the state of a key into the rows of a dump. */
#pragma once

#include "harness/history/history.h"
#include "harness/wire/key_state.h"

typedef ARRAY(struct history_entry) dump_rows;

/* Adds none for a key that is missing. The arena gets the text of the rows. */
void dump_rows_add(dump_rows *rows, struct arena *arena, int db, const struct key_state *state);
