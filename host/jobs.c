/* Background jobs: a thread for each queue, started when it is first needed. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/contract.h"
#include "host/internal.h"

enum {
    LOOKUP_QUEUE = JOB_QUEUE_COUNT,
    WORKER_COUNT,
};

struct job_list {
    struct job *first;
    struct job *last;
    size_t count;
};

struct worker {
    struct jobs *jobs;
    pthread_t thread;
    bool started;
    size_t outstanding; /* submitted and not yet done; the loop's alone */

    /* Under the lock. */
    pthread_cond_t wanted;
    struct job_list waiting;
    struct job_list worked;
};

struct jobs {
    pthread_mutex_t lock;
    pthread_cond_t progressed;
    bool closing;
    struct worker workers[WORKER_COUNT];
    int bell;
    struct event *rings;
};

static void push(struct job_list *list, struct job *job)
{
    job->next = NULL;
    *(list->count++ == 0 ? &list->first : &list->last->next) = job;
    list->last = job;
}

static struct job *pop(struct job_list *list)
{
    struct job *job = list->first;
    if (job != NULL) {
        list->first = job->next;
        list->count--;
    }
    return job;
}

/* Called with the lock held. */
static void work_on(struct worker *worker, struct job *job)
{
    struct jobs *jobs = worker->jobs;
    pthread_mutex_unlock(&jobs->lock);
    job->work(job);
    pthread_mutex_lock(&jobs->lock);
    push(&worker->worked, job);
    if (worker->worked.count == 1) {
        eventfd_write(jobs->bell, 1);
        pthread_cond_signal(&jobs->progressed);
    }
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    struct jobs *jobs = worker->jobs;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->closing) {
        struct job *job = pop(&worker->waiting);
        if (job != NULL) {
            work_on(worker, job);
        } else {
            pthread_cond_wait(&worker->wanted, &jobs->lock);
        }
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

/* Signals are left to the loop's thread. */
static bool start_worker(struct worker *worker)
{
    sigset_t all;
    pthread_attr_t attributes;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    bool started = pthread_create(&worker->thread, &attributes, run_worker, worker) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void submit(struct worker *worker, struct job *job)
{
    worker->outstanding++;
    worker->started = worker->started || start_worker(worker);
    pthread_mutex_lock(&worker->jobs->lock);
    if (worker->started) {
        push(&worker->waiting, job);
        pthread_cond_signal(&worker->wanted);
    } else {
        work_on(worker, job); /* With no thread to be had, a stall beats a lost job. */
    }
    pthread_mutex_unlock(&worker->jobs->lock);
}

void system_submit_job(struct host *host, enum job_queue queue, struct job *job)
{
    submit(&system_host_of(host)->jobs->workers[queue], job);
}

void system_submit_lookup(struct host *host, struct job *job)
{
    submit(&system_host_of(host)->jobs->workers[LOOKUP_QUEUE], job);
}

/* Takes one job at a time, because a `done` may itself call host_finish_jobs. */
static bool finish_one(struct worker *worker, bool wait)
{
    struct jobs *jobs = worker->jobs;
    pthread_mutex_lock(&jobs->lock);
    while (wait && worker->worked.count == 0) {
        pthread_cond_wait(&jobs->progressed, &jobs->lock);
    }
    struct job *job = pop(&worker->worked);
    pthread_mutex_unlock(&jobs->lock);
    if (job == NULL) {
        return false;
    }
    worker->outstanding--;
    job->done(job);
    return true;
}

static void on_bell(int descriptor, short what, void *context)
{
    (void)what;
    struct jobs *jobs = context;
    eventfd_t rings;
    eventfd_read(descriptor, &rings);
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        /* Jobs that these submit wait for another turn, or a chain of them could hold the loop. */
        size_t allowed = jobs->workers[i].outstanding;
        while (allowed > 0 && finish_one(&jobs->workers[i], false)) {
            allowed--;
        }
        if (allowed == 0 && jobs->workers[i].outstanding > 0) {
            eventfd_write(descriptor, 1);
        }
    }
}

static void finish_queues(struct jobs *jobs, size_t queue_count)
{
    size_t i = 0;
    while (i < queue_count) {
        bool finished = jobs->workers[i].outstanding > 0 && finish_one(&jobs->workers[i], true);
        i = finished ? 0 : i + 1; /* Its `done` may have added to any queue. */
    }
}

void system_finish_jobs(struct host *host)
{
    finish_queues(system_host_of(host)->jobs, JOB_QUEUE_COUNT);
}

struct jobs *jobs_new(struct host *host, struct error *error)
{
    int bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (bell < 0) {
        error_format(error, errno, "cannot set up background jobs");
        return NULL;
    }
    struct jobs *jobs = NEW(struct jobs);
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->progressed, NULL);
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        jobs->workers[i].jobs = jobs;
        pthread_cond_init(&jobs->workers[i].wanted, NULL);
    }
    jobs->bell = bell;
    jobs->rings = system_event_new(host, bell, EV_READ, on_bell, jobs);
    event_add(jobs->rings, NULL);
    return jobs;
}

static void dismiss(struct worker *worker)
{
    pthread_cond_signal(&worker->wanted);
    if (worker->started) {
        pthread_join(worker->thread, NULL);
    }
    pthread_cond_destroy(&worker->wanted);
}

void jobs_free(struct jobs *jobs)
{
    if (jobs == NULL) {
        return;
    }
    finish_queues(jobs, WORKER_COUNT);
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_mutex_unlock(&jobs->lock);
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        dismiss(&jobs->workers[i]);
    }
    pthread_cond_destroy(&jobs->progressed);
    pthread_mutex_destroy(&jobs->lock);
    system_event_free(jobs->rings);
    close(jobs->bell);
    free(jobs);
}
