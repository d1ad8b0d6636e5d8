/* Finds the programs that a cluster runs. */
#pragma once

#include "harness/cluster/cluster.h"

/* A file that is installed beside this program. The caller frees the path. */
char *programs_companion(const char *name, struct error *error);
/* A descriptor for reading one, or -1. */
int programs_open_companion(const char *name, struct error *error);

/* By the name or path of its program, or of a file that describes it. NULL stands for
 * lapse-server. Each is looked at only once, and the result lasts as long as this process. */
const struct server *programs_find_server(const char *name, struct error *error);
/* A server that can run as a Sentinel: its `own` if that is given, or the one named if it can, or
 * else one on the PATH. */
const struct server *programs_find_sentinel(const char *own, const char *name, struct error *error);
