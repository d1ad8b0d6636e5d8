/*
 * The library that is preloaded into a server to hold it in lockstep. It takes the place of the C
 * library's calls for time, waiting, threads, children, TCP, entropy and writing files.
 *
 * It is also loaded into a wrapper script's shell and helpers. There it stays out of the way.
 */
#pragma once

#include <errno.h>
#include <stdio.h>

#include "harness/cluster/lockstep/shared.h"

#define BILLION INT64_C(1000000000)

/* Marks a function that replaces the C library's. */
#define REPLACES __attribute__((visibility("default")))
#define SAME_AS(name) __attribute__((visibility("default"), alias(#name)))

/* The C library's own function. */
#define REAL(name)                                                                                 \
    __extension__({                                                                                \
        static void *found;                                                                        \
        (__typeof__(name) *)(found != NULL ? found : (found = find_real(#name)));                  \
    })

static inline int fail_with(int code)
{
    errno = code;
    return -1;
}

/* turns.c */

/* NULL until is_held has been true. */
extern struct shared *shared;
extern int own_process;
extern _Thread_local struct shared_thread *own_thread;

void *find_real(const char *name);
/* Whether this process is in lockstep. Libraries call in before any constructor has run. */
bool is_held(void);
/* What a new thread does first. */
void await_first_turn(struct shared_thread *thread);
/* Sends `shared->request`. Gives its result, or -1 and errno. */
int64_t ask(enum request_kind kind);
/* Gives up the turn for good. */
void end_thread(void);
/* `what` completes "the server ...". */
_Noreturn void refuse(const char *what);
/* Lets others run. It may return early. False, at once, if the deadline has passed. */
bool await(uintptr_t awaited, int64_t deadline_ns);
void sleep_until(int64_t deadline_ns);
/* Takes virtual time, and lets others run if the thread has had its share. */
void spend(int64_t nanoseconds);

/* clocks.c */
int64_t monotonic_ns(void);
int64_t deadline_after(int64_t seconds, int64_t nanoseconds);
/* Of a time on either clock. */
int64_t deadline_at(const struct timespec *time);
/* Notes that the thread is not just watching the clock. */
void note_progress(void);
/* Comparisons cost time from now on. */
void start_billing(void);

/* threads.c */
struct shared_thread *add_thread(int process);
void forget_other_threads(void);
void end_if_cancelled(void);

/* descriptors.c */
enum descriptor_kind {
    DESCRIPTOR_REAL, /* all that is not simulated, such as a pipe */
    DESCRIPTOR_UNCONNECTED,
    DESCRIPTOR_LISTENER,
    DESCRIPTOR_CONNECTION,
    DESCRIPTOR_FILE,
    DESCRIPTOR_TIMER,
};

/* A real descriptor of the same number holds its flags and options. */
struct descriptor {
    enum descriptor_kind kind;
    int handle;
    bool is_ipv6;
    bool appends;
    uint16_t bound_port;
    int64_t due_ns; /* of a timer */

    int epoll; /* that watches this socket or timer, or 0 */
    uint32_t watched;
    uint64_t watch_data;
    uint64_t quiet_at; /* of an epoll: `local_events` when none of its real ones was ready */
};

enum {
    MAX_DESCRIPTORS = SHARED_MAX_HANDLES + 1024
};

extern struct descriptor descriptors[MAX_DESCRIPTORS];
extern int descriptor_count; /* none from here on has been used */

/* Takes over a real descriptor, and returns it. */
int descriptor_add(int number, struct descriptor descriptor);
void descriptor_hold(struct descriptor *descriptor, int handle);
enum descriptor_kind kind_of(int number);
bool is_socket(int number);
bool is_blocking(int number);

/* sockets.c */
/* As poll gives them. */
uint32_t socket_events(const struct descriptor *descriptor);
ssize_t socket_read(int number, void *bytes, size_t size, int flags);
ssize_t socket_write(int number, const void *bytes, size_t size, int flags);

/* timers.c */
/* When the first of those that are not yet due will be. */
int64_t next_timer_ns(void);
ssize_t timer_read(int number, void *bytes, size_t size);

/* polling.c */
bool await_event(int64_t deadline_ns);

/* files.c */
ssize_t file_write(int number, const void *bytes, size_t size);

/* machine.c */
/* Whether the file would tell of the real machine. If so, `opened` is what open should give. */
bool open_machine_file(const char *path, int *opened);
