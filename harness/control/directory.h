/* Where running clusters have their control sockets: a folder that only this user can enter. */
#pragma once

#include "base/error.h"

/* Listens for a new cluster. Without a name it takes the first free number. Returns the
 * descriptor, or -1. The caller frees `path`. */
int directory_register(const char *name, char **path, struct error *error);
void directory_unregister(const char *path);

/* Connects to the cluster of that name. With NULL it takes the one in $LAPSE_CLUSTER, the one
 * that was started in this folder, or the only one. Returns the descriptor, or -1. */
int directory_connect(const char *name, struct error *error);
