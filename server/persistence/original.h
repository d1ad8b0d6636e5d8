/* A file that was loaded without its unsupported data is copied before anything replaces it. */
#pragma once

#include "base/error.h"

struct node;

/* Call before a save or a rewrite. Does nothing unless such a file has no copy yet. */
bool original_keep(struct node *node, struct error *error);
