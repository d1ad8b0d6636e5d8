/* What the parts of the system host share. */
#pragma once

#include <event2/event.h>

#include "base/tree.h"
#include "host/system_host.h"

struct system_host {
    struct host host;
    struct event_base *events;
    struct event *signals[2];
    uint64_t turn;
    int64_t wall_offset_us;
    bool stopped;
    int status;
    int log_descriptor;
    struct timers *timers;
    struct jobs *jobs;
    struct tls *tls; /* NULL until it is configured */
};

static inline struct system_host *system_host_of(struct host *host)
{
    return CONTAINER_OF(host, struct system_host, host);
}

/* A persistent event, not yet added. */
struct event *system_event_new(struct host *host, int descriptor, short what,
                               event_callback_fn callback, void *context);
/* Accepts NULL. Call it before the descriptor is closed. */
void system_event_free(struct event *event);

/* timers.c */
struct timers *timers_new(struct host *host, struct error *error);
void timers_free(struct timers *timers);
/* Whether a timer is due already. If none is, the loop will be woken for the first. */
bool timers_prepare(struct timers *timers);
void timers_fire(struct timers *timers);
struct mono_time system_now(struct host *host);
struct timer *system_create_timer(struct host *host);
void system_start_timer(struct timer *timer, int64_t delay_us);
void system_stop_timer(struct timer *timer);
void system_destroy_timer(struct timer *timer);

/* jobs.c */
struct jobs *jobs_new(struct host *host, struct error *error);
void jobs_free(struct jobs *jobs);
void system_submit_job(struct host *host, enum job_queue queue, struct job *job);
/* For name lookups, which host_finish_jobs does not wait for. */
void system_submit_lookup(struct host *host, struct job *job);
void system_finish_jobs(struct host *host);

/* snapshot.c */
struct snapshot *system_start_snapshot(struct host *host, const struct snapshot_request *request,
                                       struct error *error);
void system_cancel_snapshot(struct host *host, struct snapshot *snapshot);

/* disk.c */
extern const struct disk_ops system_disk_ops;
int system_file_descriptor(struct file *file);
/* Takes ownership of the descriptor. `path` is for error messages. */
struct file *system_file_new(int descriptor, const char *path);

/* log.c */
void system_log(struct host *host, struct slice line);
void system_close_log(struct system_host *system);

/* process.c */
int64_t system_wall_micros(struct host *host);
void system_entropy(struct host *host, void *bytes, size_t count);
struct host_usage system_usage(struct host *host);

/* tls_settings.c */
void tls_free(struct tls *tls);

/* network.c */
extern const struct network_ops system_network_ops;
