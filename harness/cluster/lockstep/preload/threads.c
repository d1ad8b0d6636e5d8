/* Threads, which run only when the harness gives them a turn. */
#include <pthread.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    FIRST_LOCK_RETRY_NS = 10000,
    LAST_LOCK_RETRY_NS = 10000000,
};

/* What this process knows of the thread with the same index. */
static struct started {
    bool is_live;
    bool is_cancelled;
    int destructor_rounds;
    pthread_t id;
    void *(*run)(void *);
    void *argument;
} started[SHARED_MAX_THREADS];

static pthread_key_t ending;

struct shared_thread *add_thread(int process)
{
    int index = 0;
    while (index < SHARED_MAX_THREADS && shared->threads[index].state != THREAD_UNUSED) {
        index++;
    }
    if (index == SHARED_MAX_THREADS) {
        refuse("starts too many threads");
    }
    shared->thread_count = MAX(shared->thread_count, index + 1);
    shared->threads[index].state = THREAD_READY;
    shared->threads[index].process = process;
    shared->threads[index].real_id = 0;
    return &shared->threads[index];
}

void forget_other_threads(void)
{
    memset(started, 0, sizeof started);
}

/* It keeps the turn until the last round, as other destructors, such as an allocator's, do work. */
static void on_thread_end(void *value)
{
    struct started *self = value;
    if (++self->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(ending, self);
    } else {
        self->is_live = false;
        end_thread();
    }
}

static void *run_thread(void *argument)
{
    struct started *self = argument;
    await_first_turn(&shared->threads[self - started]);
    pthread_setspecific(ending, self);
    return self->run(self->argument);
}

REPLACES int pthread_create(pthread_t *restrict id, const pthread_attr_t *restrict attributes,
                            void *(*run)(void *), void *restrict argument)
{
    static bool has_key;
    if (!is_held()) {
        return REAL(pthread_create)(id, attributes, run, argument);
    }
    has_key = has_key || pthread_key_create(&ending, on_thread_end) == 0;
    struct shared_thread *thread = add_thread(own_process);
    struct started *self = &started[thread - shared->threads];
    *self = (struct started){.run = run, .argument = argument};
    /* The C library allocates, and the allocator may read the clock and so lose the turn. */
    thread->state = THREAD_WAITING;
    thread->awaited = AWAIT_TIME;
    thread->deadline_ns = NO_DEADLINE;
    int code = REAL(pthread_create)(id, attributes, run_thread, self);
    self->id = *id;
    self->is_live = code == 0;
    thread->state = code == 0 ? THREAD_READY : THREAD_UNUSED;
    return code;
}

static struct started *find_live(pthread_t id)
{
    for (struct started *each = started; each < started + SHARED_MAX_THREADS; each++) {
        if (each->is_live && pthread_equal(each->id, id)) {
            return each;
        }
    }
    return NULL;
}

REPLACES int pthread_join(pthread_t id, void **result)
{
    while (find_live(id) != NULL && !pthread_equal(id, pthread_self())) {
        await_event(NO_DEADLINE);
    }
    return REAL(pthread_join)(id, result);
}

REPLACES int pthread_cancel(pthread_t id)
{
    struct started *target = find_live(id);
    if (target == NULL) {
        return is_held() ? ESRCH : REAL(pthread_cancel)(id);
    }
    target->is_cancelled = true;
    shared->threads[target - started].state = THREAD_READY;
    return 0;
}

void end_if_cancelled(void)
{
    if (own_thread != NULL && started[own_thread - shared->threads].is_cancelled) {
        int state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
        if (state == PTHREAD_CANCEL_ENABLE) {
            pthread_exit(PTHREAD_CANCELED); /* NOLINT(performance-no-int-to-ptr) */
        }
    }
}

REPLACES void pthread_testcancel(void)
{
    end_if_cancelled();
    REAL(pthread_testcancel)();
}

/* A lock is busy only if its holder lost the turn. That is rare, so trying again will do, and
 * unlocking needs no replacement. */
REPLACES int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    int code = pthread_mutex_trylock(mutex);
    if (code == EBUSY && !is_held()) {
        return REAL(pthread_mutex_lock)(mutex);
    }
    for (int64_t pause_ns = FIRST_LOCK_RETRY_NS; code == EBUSY;
         pause_ns = MIN(2 * pause_ns, LAST_LOCK_RETRY_NS)) {
        sleep_until(monotonic_ns() + pause_ns);
        code = pthread_mutex_trylock(mutex);
    }
    return code;
}

static int await_condition(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline_ns)
{
    end_if_cancelled();
    pthread_mutex_unlock(mutex);
    await((uintptr_t)condition, deadline_ns);
    pthread_mutex_lock(mutex);
    end_if_cancelled();
    return monotonic_ns() < deadline_ns ? 0 : ETIMEDOUT;
}

REPLACES int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex)
{
    return is_held() ? await_condition(condition, mutex, NO_DEADLINE)
                     : REAL(pthread_cond_wait)(condition, mutex);
}

REPLACES int pthread_cond_timedwait(pthread_cond_t *restrict condition,
                                    pthread_mutex_t *restrict mutex,
                                    const struct timespec *restrict deadline)
{
    return is_held() ? await_condition(condition, mutex, deadline_at(deadline))
                     : REAL(pthread_cond_timedwait)(condition, mutex, deadline);
}

REPLACES int pthread_cond_broadcast(pthread_cond_t *condition)
{
    if (!is_held()) {
        return REAL(pthread_cond_broadcast)(condition);
    }
    shared_wake(shared, (uintptr_t)condition);
    return 0;
}

REPLACES int pthread_cond_signal(pthread_cond_t *condition)
{
    return pthread_cond_broadcast(condition);
}
