/* The variables by which a user's program finds the cluster that it runs against. */
#pragma once

#include "harness/cluster/stage.h"

#define CLUSTER_VARIABLE "LAPSE_CLUSTER"

/* Each is "NAME=value". */
typedef ARRAY(char *) environment;

/* `control` is the path of the socket that the fault commands use. */
environment environment_of(const struct stage *stage, const char *control);
void environment_free(environment *variables);

/* "redis://default:PASSWORD@127.0.0.1:40121". NODE_NONE stands for the current primary. */
void environment_append_url(struct buffer *out, const struct stage *stage, size_t node,
                            bool shows_password);
