/* One run of a scenario from start to finish, on whichever kind of cluster. */
#pragma once

#include "harness/cluster/process/cluster.h"
#include "harness/cluster/sim/sim.h"
#include "harness/control/verdict.h"
#include "harness/driver/needs.h"

#define PROGRAM_LOG "program" /* and ".log" */

struct plant;

struct launch {
    /* Its scenario is required. The cluster, `application`, `on_ready` and `on_done` are set
     * here. */
    struct run_request request;
    bool is_simulated;
    const struct plant *plant;      /* may be NULL */
    struct process_options options; /* `log_folder` serves the simulator too */
    bool skips_audit;               /* of the simulator */
    bool shows_progress;
    bool logs_programs; /* what they print goes to PROGRAM_LOG, or with no `log_folder` nowhere */

    /* For a cluster that stays up. Each may be zero. */
    uint16_t first_port;
    size_t history_limit; /* in bytes */
    const char *name;
    char **program; /* which ends the run when it ends */
    void (*on_ready)(const struct stage *stage, const char *control, void *context);
    /* Called once the nodes are gone, with the rules and what was found earlier. Whoever took the
     * cluster down gets the status that it returns, and the text. */
    int (*conclude)(struct run_result *result, struct verdict_request *verdict, struct buffer *text,
                    void *context);

    /* Called before the simulated world is freed. May be NULL. */
    void (*on_simulated)(struct sim *sim, void *context);
};

/* Whether the scenario needs something that one of its servers lacks. */
bool launch_lacks(const struct launch *launch, struct need *need);
/* Refuses what would only fail later, such as a misspelt directive, with its file and line. */
bool launch_check(const struct launch *launch, struct error *error);

/* A cluster that cannot be made gives RUN_REFUSED. Returns the program's exit status, or -1. */
int launch_run(const struct launch *launch, struct run_result *result);

/* Whether the server can run on virtual time, by a short trial. If not, `error` says why. */
bool launch_can_simulate(const char *server, struct error *error);
