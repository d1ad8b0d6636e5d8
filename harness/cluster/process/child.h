/*
 * A program that cannot outlive the harness, and neither can whatever it starts. Its parent is a
 * small guardian process, which the kernel tells of the harness's end, even by SIGKILL.
 */
#pragma once

#include <sys/types.h>

#include "base/socket.h"

enum {
    CHILD_FIRST_EXTRA_DESCRIPTOR = 3,
    CHILD_MAX_EXTRA_DESCRIPTORS = 4,
};

struct child_request {
    const char *program;            /* looked up in PATH if it has no slash */
    const char *const *arguments;   /* from its name on, and ending with NULL */
    const char *const *environment; /* "NAME=value" to add, ending with NULL; may be NULL */
    int output;                     /* for its standard output and error, or 0 to keep ours */
    /* It gets them as CHILD_FIRST_EXTRA_DESCRIPTOR and so on. 0 ends them. */
    int extra_descriptors[CHILD_MAX_EXTRA_DESCRIPTORS];
    /* It keeps standard input and our process group, so Ctrl-C reaches it. */
    bool is_interactive;
    /* What it leaves running when it exits goes on until child_free. */
    bool spares_leftovers;
    /* `status` is as from waitpid. The child may be freed here. */
    void (*on_exit)(void *context, int status);
    void *context;
};

struct child;

struct child *child_start(struct host *host, const struct child_request *request,
                          struct error *error);
/* With no host, and no call of `on_exit`. Once `child_news` can be read, `child_status` gives its
 * status as from waitpid. */
struct child *child_spawn(const struct child_request *request, struct error *error);
int child_news(const struct child *child);
int child_status(const struct child *child);
pid_t child_process(const struct child *child);

/* SIGTERM goes to the program alone, and other signals to all that it has started too. */
void child_signal(const struct child *child, int signal_number);
/* Sends SIGTERM to whichever of its processes listens on that port, or else to the program. A
 * wrapper script that got the signal would end at once, and its server would be killed. */
void child_stop_listener(const struct child *child, uint16_t port);
/* The process below which all that it starts can be found. */
pid_t child_guardian(const struct child *child);
/* Kills it if need be, and waits until it is gone. Accepts NULL. */
void child_free(struct child *child);

/* Runs it to its end, with no host, and appends what it wrote. */
bool child_capture(const char *const *arguments, struct buffer *output, struct error *error);

/* As a shell gives it: 128 plus the signal for one that was killed. */
int child_exit_code(int status);
/* Whether such a code tells of a signal that comes of a fault, and not of an order. */
bool exit_code_is_crash(int code);
/* "exited with status 1", "was killed by SIGSEGV". The caller frees it. */
char *child_describe_exit(int status);
