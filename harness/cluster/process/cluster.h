/* A scenario's nodes as real processes on loopback, with no root and no fixed ports. */
#pragma once

#include "harness/cluster/cluster.h"

struct process_options {
    const char *server;     /* NULL for lapse-server */
    const char *log_folder; /* NULL to keep no logs */
    bool uses_tls;
};

/* Starts nothing yet. The scenario and the options' texts must outlive it. */
struct cluster *process_cluster_new(struct host *host, const struct scenario *scenario,
                                    const struct process_options *options, struct error *error);
/* Ends the nodes, and removes their files. Accepts NULL. */
void process_cluster_free(struct cluster *cluster);

/* Ends the nodes, empties their folders and sets every clock right, ready for another run. */
bool process_cluster_wipe(struct cluster *cluster, struct error *error);

/* Two descriptors: the clock library, and the page of the clock that PARTY_CLIENTS names. */
int process_cluster_clock_library(const struct cluster *cluster);
int process_cluster_application_clock(const struct cluster *cluster);

/* It holds a folder for each node, by the node's name, and any certificates. */
const char *process_cluster_folder(const struct cluster *cluster);
