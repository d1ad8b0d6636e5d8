/* Finds the files that the user means by a path. */
#pragma once

#include "persist/playback.h"

/* Adds them to an empty playback, and sets its `is_aof`. */
bool locate_files(struct playback *playback, const char *path, struct error *error);
