/*
 * The one seam between Lapse's logic and the world. host/ implements it on Linux, and
 * harness/cluster/sim/ on virtual time. Sockets are in base/socket.h and files in base/disk.h.
 *
 * A host runs in turns: it calls the handlers of whatever is ready, one at a time, and then the
 * turn handler. No handler is ever called from inside a call to the host, and none is called
 * for an object after that object is closed, so a handler may close anything, itself included.
 */
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "base/slice.h"

struct host;
struct file;
struct socket;

struct timer {
    struct host *host;
    void (*fire)(void *context);
    void *context;
};

/* Jobs in one queue run in order, and a slow disk does not hold up freeing. */
enum job_queue {
    JOB_QUEUE_FREE,
    JOB_QUEUE_DISK,
    JOB_QUEUE_COUNT,
};

/* Embed one in the data that it works on. */
struct job {
    /* Runs off the loop, on data that nothing else touches. Its only host calls are file_*. */
    void (*work)(struct job *job);
    /* Runs on the loop afterwards, and may free the job. */
    void (*done)(struct job *job);
    struct job *next; /* the host's */
};

/* Somewhere to write bytes, blocking if need be. */
struct sink {
    bool (*write)(struct sink *sink, struct slice bytes, struct error *error);
};

struct snapshot_request {
    /* Sees memory as it is during host_start_snapshot. It must change nothing that outlives it,
     * and its only host call is host_bill. */
    bool (*write)(void *context, struct sink *sink, struct error *error);
    /* Where the bytes go, synced before `done`. The caller still owns it, and leaves it alone
     * until then. With NULL, the bytes come out of the snapshot's `stream`. */
    struct file *file;
    /* `error` is NULL on success. The snapshot is freed when this returns. */
    void (*done)(void *context, const struct error *error);
    void *context;
};

struct snapshot {
    /* Read-only, and the caller's to close, before or after `done`. Bytes may remain to be read
     * after `done`; only `done` tells whether they are complete. */
    struct socket *stream;
};

struct host_usage {
    int64_t process_id;
    uint64_t resident_bytes; /* 0 where there is no such thing */
    int64_t user_cpu_us;
    int64_t system_cpu_us;
};

struct host_ops {
    int64_t (*wall_micros)(struct host *host);
    struct mono_time (*now)(struct host *host);
    void (*bill)(struct host *host, int64_t nanoseconds);

    struct timer *(*create_timer)(struct host *host);
    void (*start_timer)(struct timer *timer, int64_t delay_us);
    void (*stop_timer)(struct timer *timer);
    void (*destroy_timer)(struct timer *timer);

    void (*submit_job)(struct host *host, enum job_queue queue, struct job *job);
    void (*finish_jobs)(struct host *host);

    struct snapshot *(*start_snapshot)(struct host *host, const struct snapshot_request *request,
                                       struct error *error);
    void (*cancel_snapshot)(struct host *host, struct snapshot *snapshot);

    void (*entropy)(struct host *host, void *bytes, size_t count);
    struct host_usage (*usage)(struct host *host);
    void (*log)(struct host *host, struct slice line);
    void (*mark)(struct host *host, const char *path);
    void (*stop)(struct host *host, int status);
};

struct host {
    const struct host_ops *ops;
    const struct network_ops *network;
    const struct disk_ops *disk;

    /* Set by the program that runs on the host. Either may be NULL. */
    void (*end_turn)(void *program);
    void (*on_terminate)(void *program); /* SIGTERM or SIGINT; without it, the host stops */
    void *program;

    bool was_interrupted; /* for on_terminate: it is SIGINT */
};

static inline int64_t host_wall_micros(struct host *host)
{
    return host->ops->wall_micros(host);
}

static inline struct wall_time host_wall_time(struct host *host)
{
    return (struct wall_time){host_wall_micros(host) / MILLISECOND};
}

static inline struct mono_time host_now(struct host *host)
{
    return host->ops->now(host);
}

/* Reports what some work would cost on a real machine. Virtual time moves by that much; without
 * it, a loop with a time budget would never end in the simulator. */
static inline void host_bill(struct host *host, int64_t nanoseconds)
{
    host->ops->bill(host, nanoseconds);
}

static inline struct timer *timer_new(struct host *host, void (*fire)(void *), void *context)
{
    struct timer *timer = host->ops->create_timer(host);
    *timer = (struct timer){host, fire, context};
    return timer;
}

/* Fires once, in a later turn even with no delay. Replaces any earlier start. */
static inline void timer_start(struct timer *timer, int64_t delay_us)
{
    timer->host->ops->start_timer(timer, delay_us);
}

static inline void timer_stop(struct timer *timer)
{
    timer->host->ops->stop_timer(timer);
}

/* Accepts NULL. */
static inline void timer_free(struct timer *timer)
{
    if (timer != NULL) {
        timer->host->ops->destroy_timer(timer);
    }
}

static inline void host_submit_job(struct host *host, enum job_queue queue, struct job *job)
{
    host->ops->submit_job(host, queue, job);
}

/* Blocks until every job has run. The one call that runs handlers: each job's `done`. */
static inline void host_finish_jobs(struct host *host)
{
    host->ops->finish_jobs(host);
}

/* Several snapshots may run at once. */
static inline struct snapshot *
host_start_snapshot(struct host *host, const struct snapshot_request *request, struct error *error)
{
    return host->ops->start_snapshot(host, request, error);
}

/* Stops and frees it without calling `done`. */
static inline void host_cancel_snapshot(struct host *host, struct snapshot *snapshot)
{
    host->ops->cancel_snapshot(host, snapshot);
}

static inline uint64_t host_entropy(struct host *host)
{
    uint64_t bits;
    host->ops->entropy(host, &bits, sizeof bits);
    return bits;
}

static inline struct host_usage host_usage(struct host *host)
{
    return host->ops->usage(host);
}

/* Notes that a rare path ran, so that a search can report what it reached. `path` is a string
 * literal, such as "partial resync by the second ID". */
static inline void host_mark(struct host *host, const char *path)
{
    host->ops->mark(host, path);
}

/* Ends the program once this turn is over, turn handler included. */
static inline void host_stop(struct host *host, int status)
{
    host->ops->stop(host, status);
}
