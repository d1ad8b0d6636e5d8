/*
 * The user's own programs: runs them with the cluster's variables and clock, and names their
 * connections. It lasts as long as the cluster, through any resets.
 */
#pragma once

#include "harness/cluster/process/child.h"
#include "harness/run/run.h"

struct application_request {
    struct cluster *cluster; /* of real processes */
    size_t nodes;
    uint16_t first_port; /* 0 for any free ones */
    const char *control; /* the path of the cluster's control socket */
    const char *log;     /* a file for what the programs of `exec` print; NULL to pass it on */
    bool has_programs;
};

struct application *application_new(const struct application_request *request, struct error *error);
/* Ends whatever still runs, and says which programs that was. Accepts NULL. */
void application_free(struct application *application);

/* Call when a run is ready, before any program starts. */
void application_join(struct application *application, const struct stage *stage);
/* Starts a program that has the terminal. It is ended by application_free. */
bool application_run(struct application *application, char *const *arguments,
                     void (*on_exit)(void *context, int status), void *context,
                     struct error *error);
/* Whether a program runs, and so may be writing to the terminal. */
bool application_is_running(const struct application *application);
