/* Histories as JSON Lines. docs/histories.md describes the format. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "harness/history/history.h"

#define HISTORY_MAX_LINE (64 * MIB)

/* Equal histories give equal bytes. The caller checks the stream for errors. */
void history_write(const struct history *history, FILE *out);
bool history_save(const struct history *history, const char *path, struct error *error);

/* Both fill an empty history, which must be freed whether or not they succeed. Errors name the
 * line. */
bool history_read(struct history *history, FILE *in, struct error *error);
bool history_load(struct history *history, const char *path, struct error *error);
