/* Finds the programs that a cluster runs. */
#pragma once

#include "harness/cluster/cluster.h"

/* A file that is installed beside this program. The caller frees the path. */
char *programs_companion(const char *name, struct error *error);

/* Asks it for its version. NULL stands for lapse-server. The caller frees the path it returns. */
char *programs_find_server(const char *server, struct server_identity *identity,
                           struct error *error);
/* A Redis or Valkey to run as a Sentinel: `server` if it is one, or else one on the PATH. */
char *programs_find_sentinel(const char *server, struct server_identity *identity,
                             struct error *error);
