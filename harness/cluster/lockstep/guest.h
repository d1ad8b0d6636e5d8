/* What the parts of the harness's side share. */
#pragma once

#include <sched.h>

#include "harness/cluster/lockstep/lockstep.h"
#include "harness/cluster/process/child.h"
#include "harness/cluster/sim/world.h"

struct lockstep {
    int library;
    char *folder; /* with a real folder for each machine */
    struct cleanup *removal;
    char *obstacle;
    cpu_set_t processors; /* that the harness was free to use before */
};

/* What stands behind the shared handle of the same index: at most one of the three. */
struct backing {
    struct guest *guest;
    int index;
    struct socket *socket;
    struct listener *listener;
    struct file *file;
};

/* A descriptor of 0 means none. */
struct guest {
    struct lockstep *lockstep;
    struct sim_machine *machine;
    struct host *host;
    char *program;
    char *disk_folder;
    char *real_folder;

    struct shared *shared;
    struct child *child;
    int bell;
    int watcher;                     /* an epoll, for the bell and the ends of processes */
    int exits[SHARED_MAX_PROCESSES]; /* a pidfd for each child that has had a turn */
    int log;
    off_t log_collected;
    int status;            /* as from waitpid */
    bool is_changing_disk; /* the real folder is one call ahead of the simulated disk */

    struct timer *alarm; /* for the next turn */
    struct random scheduling;
    ARRAY(struct backing *) backings; /* NULL where a handle is free */
};

/* scheduler.c */
void guest_begin_turns(struct guest *guest);

/* handover.c */
bool handover_prepare(struct guest *guest, struct error *error);
/* Lets the thread run until it has a request. False if its process ended or was refused first. */
bool hand_over(struct guest *guest, struct shared_thread *thread);

/* Requests give a handle or a count, or an errno value negated. */

/* handles.c */
/* NULL if there are too many. */
struct backing *backing_new(struct guest *guest);
/* NULL if the server named one that does not exist. */
struct backing *backing_at(const struct guest *guest, int index);
/* Acts on what the server has done to its handles. */
void handles_settle(struct guest *guest);
void handles_free(struct guest *guest);

/* sockets.c */
int64_t serve_listen(struct guest *guest, const struct shared_request *request);
int64_t serve_connect(struct guest *guest, const struct shared_request *request);
/* Moves bytes both ways. False once the server has let go of it, and all is sent. */
bool connection_settle(struct backing *backing);

/* files.c */
int64_t serve_open(struct guest *guest, const struct shared_request *request);
int64_t serve_file(struct guest *guest, const struct shared_request *request);
int64_t serve_path(struct guest *guest, const struct shared_request *request);

/* folder.c */
/* Makes the real folder a copy of the one on the simulated disk. */
bool folder_restore(struct guest *guest, struct error *error);
/* Refuses the guest if the two have come to differ. */
void folder_compare(struct guest *guest);

/* executable.c */
enum executable_kind {
    EXECUTABLE_DYNAMIC,
    EXECUTABLE_STATIC,
    EXECUTABLE_SCRIPT, /* or anything that cannot be read */
};

enum executable_kind executable_kind_of(const char *program);
