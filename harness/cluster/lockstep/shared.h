/*
 * The memory that the harness shares with a server in lockstep, and with the server's children.
 *
 * Either the harness runs or one thread of the server does, so nothing here needs a lock. The
 * harness sets a thread's `has_turn`, and sleeps. The thread runs until it has a request, and then
 * clears `has_turn` and rings the bell. Bytes for sockets pass through this memory without a
 * request, so a turn of the server's event loop takes one exchange.
 */
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#include "base/macros.h"
#include "base/random.h"

#define LOCKSTEP_LIBRARY_NAME "liblapse-lockstep.so"

/* The server's name for its folder. The real name differs from run to run. */
#define SHARED_FOLDER "/proc/self/fd/6"

/* The descriptors that a server starts with. */
enum {
    SHARED_LIBRARY_DESCRIPTOR = 3,
    SHARED_MEMORY_DESCRIPTOR,
    SHARED_BELL_DESCRIPTOR, /* an eventfd */
    SHARED_FOLDER_DESCRIPTOR,
};

enum {
    SHARED_MAX_THREADS = 128,
    SHARED_MAX_PROCESSES = 32,
    SHARED_MAX_HANDLES = 10240,
    SHARED_QUEUE_SIZE = 64 * 1024,
    /* Linux's own are all lower, so a process ID that escapes the library names no stranger. */
    SHARED_FIRST_PROCESS_ID = 5000000,
};

#define NO_DEADLINE INT64_MAX

/* What a thread may await, besides the address of a condition variable. */
enum {
    AWAIT_TIME,
    AWAIT_EVENT, /* a change in a socket or a pipe, or the end of a thread or a process */
};

enum thread_state {
    THREAD_UNUSED,
    THREAD_READY,
    THREAD_WAITING,
};

struct shared_thread {
    _Atomic uint32_t has_turn; /* a futex */
    enum thread_state state;
    int process;
    pid_t real_id;
    uintptr_t awaited;
    int64_t deadline_ns; /* on the monotonic clock */
};

enum shared_process_state {
    SHARED_PROCESS_UNUSED,
    SHARED_PROCESS_LIVE,
    SHARED_PROCESS_DEAD, /* and not yet waited for */
};

/* The first is the server itself. */
struct shared_process {
    enum shared_process_state state;
    pid_t id;
    pid_t real_id;
    int first_thread;
    uint64_t signals; /* a bit for each that the first thread is to raise, counted from 1 */
};

struct shared_queue {
    uint32_t start;
    uint32_t end;
};

/* A socket, a listener or a file of the simulator's. Handle 0 is never used. */
struct shared_handle {
    uint32_t holders; /* a bit for each process that has it open */
    bool has_changed;
    bool is_connected;
    bool is_finished; /* the peer will send no more */
    bool is_shut;     /* nor will the server */
    int failure;      /* an errno value, or 0 */
    int next_caller;  /* from a listener on, the connections that wait to be accepted */
    uint16_t local_port;
    uint16_t peer_port;
    struct shared_queue input;
    struct shared_queue output;
};

enum request_kind {
    REQUEST_WAIT, /* as the thread's state says */
    REQUEST_END_THREAD,
    REQUEST_LISTEN,
    REQUEST_CONNECT,
    REQUEST_OPEN,
    REQUEST_WRITE,
    REQUEST_TRUNCATE,
    REQUEST_SYNC,
    REQUEST_RENAME,
    REQUEST_REMOVE,
    REQUEST_MAKE_DIRECTORY,
    REQUEST_KIND_COUNT,
};

struct shared_request {
    enum request_kind kind;
    int handle;
    int64_t number;      /* a port, the flags of open, or a size */
    int64_t offset;      /* of a write, or -1 for the end */
    int64_t result;      /* a handle or a count, or an errno value negated */
    char text[PATH_MAX]; /* a host, or a path within the folder */
    char new_path[PATH_MAX];
    char bytes[SHARED_QUEUE_SIZE];
};

/* As they stood at the last exchange, and the virtual time that the thread has used since. */
struct shared_clocks {
    int64_t monotonic_ns;
    int64_t wall_us;
    int64_t drift_ppm;
    int64_t cpu_us;
    int64_t spent_ns;
    int64_t turn_ends_ns; /* on the monotonic clock */
};

struct shared {
    bool is_script; /* the program that the harness started, which may then need its environment */
    bool is_attached;
    bool has_hung;
    /* What the server did that cannot be simulated. Any thread may say so, in its turn or not. */
    _Atomic bool is_refused;
    char refusal[128];
    struct shared_clocks clocks;
    int64_t sync_delay_ns; /* of a slow disk */
    bool cannot_fork;
    struct random entropy;
    uint64_t local_events; /* counts those that may have made a pipe ready */
    int child_crash;       /* as from waitpid, or 0 */
    pid_t last_process_id;
    int thread_count; /* none from here on has been used */
    struct shared_thread threads[SHARED_MAX_THREADS];
    struct shared_process processes[SHARED_MAX_PROCESSES];
    struct shared_request request;
    int change_count;
    int changes[SHARED_MAX_HANDLES];
    struct shared_handle handles[SHARED_MAX_HANDLES];
    /* Only the pages that are touched take memory. */
    struct {
        char input[SHARED_QUEUE_SIZE];
        char output[SHARED_QUEUE_SIZE];
    } bytes[SHARED_MAX_HANDLES];
};

static inline size_t queue_length(const struct shared_queue *queue)
{
    return queue->end - queue->start;
}

static inline size_t queue_room(const struct shared_queue *queue)
{
    return SHARED_QUEUE_SIZE - queue->end;
}

static inline void queue_consume(struct shared_queue *queue, size_t count)
{
    queue->start += (uint32_t)count;
    if (queue->start == queue->end) {
        *queue = (struct shared_queue){0};
    }
}

/* Waking too many is harmless, as every thread looks again at what it waits for. */
static inline void shared_wake(struct shared *shared, uintptr_t awaited)
{
    for (int i = 0; i < shared->thread_count; i++) {
        if (shared->threads[i].state == THREAD_WAITING && shared->threads[i].awaited == awaited) {
            shared->threads[i].state = THREAD_READY;
        }
    }
}

static inline void shared_note_local_event(struct shared *shared)
{
    shared->local_events++;
    shared_wake(shared, AWAIT_EVENT);
}

/* Asks the harness to look at a handle when the turn is over. */
static inline void shared_note_change(struct shared *shared, int handle)
{
    if (!shared->handles[handle].has_changed) {
        shared->handles[handle].has_changed = true;
        shared->changes[shared->change_count++] = handle;
    }
}

static inline void shared_release(struct shared *shared, int handle, int process)
{
    shared->handles[handle].holders &= ~(UINT32_C(1) << process);
    shared_note_change(shared, handle);
}

static inline void shared_signal(struct shared *shared, int process, int signal_number)
{
    shared->processes[process].signals |= UINT64_C(1) << (signal_number - 1);
    shared->threads[shared->processes[process].first_thread].state = THREAD_READY;
}
