/*
 * Real servers on simulated machines.
 *
 * A guest is an unmodified program with a preloaded library (preload/), which hands its clocks,
 * sockets and files to the simulator. Only one of its threads or children runs at a time, and only
 * while the simulator waits for it, so all that it does follows from the seed.
 */
#pragma once

#include "harness/cluster/lockstep/shared.h"
#include "harness/cluster/sim/sim.h"

/* What the guests of one world share. */
struct lockstep;
/* One life of a program. */
struct guest;

struct lockstep *lockstep_new(struct error *error);
/* Free the guests first. Accepts NULL. */
void lockstep_free(struct lockstep *lockstep);
/* NULL, or why a guest could not be held. The world must then stop, as nothing in it is sure. */
const char *lockstep_obstacle(const struct lockstep *lockstep);

struct guest_request {
    struct sim_machine *machine;  /* which must not be running */
    const char *folder;           /* on its disk. The program knows it as SHARED_FOLDER */
    const char *program;          /* looked up in PATH if it has no slash */
    const char *const *arguments; /* from its name on, and ending with NULL */
};

/* Boots the machine. The guest then ends as any program on it does. */
struct guest *guest_start(struct lockstep *lockstep, const struct guest_request *request,
                          struct error *error);
/* Once its machine has stopped. No process of it is left afterwards. Accepts NULL. */
void guest_free(struct guest *guest);

/* Sets the obstacle, unless there is one. `what` completes "it ...". */
void guest_refuse(struct guest *guest, const char *what);
/* Adds what it has printed since the last call to the machine's log. */
void guest_collect_log(struct guest *guest);
/* After a SIM_EXIT: "exited with status 1", "was killed by SIGSEGV". The caller frees it. */
char *guest_describe_exit(const struct guest *guest);
