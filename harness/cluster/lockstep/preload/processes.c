/* Children, each of which is one more thread to the harness, and the IDs that they go by. */
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    FORK_COST_NS = 200000
};

REPLACES pid_t getpid(void)
{
    return is_held() ? shared->processes[own_process].id : REAL(getpid)();
}

REPLACES pid_t getppid(void)
{
    if (!is_held()) {
        return REAL(getppid)();
    }
    return own_process == 0 ? SHARED_FIRST_PROCESS_ID - 1 : shared->processes[0].id;
}

static int find_unused_process(void)
{
    for (int index = 1; index < SHARED_MAX_PROCESSES; index++) {
        if (shared->processes[index].state == SHARED_PROCESS_UNUSED) {
            return index;
        }
    }
    refuse("forks too many children");
}

static void share_handles_with(int process)
{
    for (int number = 0; number < descriptor_count; number++) {
        if (descriptors[number].handle != 0) {
            shared->handles[descriptors[number].handle].holders |= UINT32_C(1) << process;
        }
    }
}

REPLACES pid_t fork(void)
{
    if (!is_held()) {
        return REAL(fork)();
    }
    spend(FORK_COST_NS);
    if (shared->cannot_fork) {
        errno = ENOMEM;
        return -1;
    }
    int index = find_unused_process();
    struct shared_thread *thread = add_thread(index);
    /* The handlers that run before a fork take locks, and so may lose the turn. */
    thread->state = THREAD_WAITING;
    thread->awaited = AWAIT_TIME;
    thread->deadline_ns = NO_DEADLINE;
    pid_t real_id = REAL(fork)();
    if (real_id == 0) {
        own_process = index;
        forget_other_threads();
        await_first_turn(thread);
        return 0;
    }
    if (real_id < 0) {
        thread->state = THREAD_UNUSED;
        return -1;
    }
    thread->state = THREAD_READY;
    share_handles_with(index);
    shared->processes[index] =
        (struct shared_process){.state = SHARED_PROCESS_LIVE,
                                .id = ++shared->last_process_id,
                                .real_id = real_id,
                                .first_thread = (int)(thread - shared->threads)};
    return shared->processes[index].id;
}

/* The first in that state with that ID, or with any ID for -1. Never this process. */
static struct shared_process *find_other(pid_t id, enum shared_process_state state)
{
    for (int index = 0; index < SHARED_MAX_PROCESSES; index++) {
        struct shared_process *each = &shared->processes[index];
        if (index != own_process && each->state == state && (id == -1 || each->id == id)) {
            return each;
        }
    }
    return NULL;
}

static bool is_crash(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
           number == SIGFPE;
}

REPLACES pid_t waitpid(pid_t id, int *status, int options)
{
    if (!is_held()) {
        return REAL(waitpid)(id, status, options);
    }
    struct shared_process *dead;
    while ((dead = find_other(id, SHARED_PROCESS_DEAD)) == NULL) {
        if (own_process != 0 || find_other(id, SHARED_PROCESS_LIVE) == NULL) {
            return fail_with(ECHILD);
        }
        if ((options & WNOHANG) != 0) {
            sched_yield(); /* as the caller may loop until the child has ended */
            return 0;
        }
        await_event(NO_DEADLINE);
    }
    dead->state = SHARED_PROCESS_UNUSED;
    int ending = 0;
    if (REAL(waitpid)(dead->real_id, &ending, 0) < 0) {
        return -1;
    }
    if (is_crash(ending)) {
        shared->child_crash = ending;
    }
    if (status != NULL) {
        *status = ending;
    }
    return dead->id;
}

REPLACES int kill(pid_t id, int signal_number)
{
    if (!is_held()) {
        return REAL(kill)(id, signal_number);
    }
    if (id == getpid()) {
        return raise(signal_number);
    }
    struct shared_process *target = id > 0 ? find_other(id, SHARED_PROCESS_LIVE) : NULL;
    if (target == NULL) {
        return id > 0 && find_other(id, SHARED_PROCESS_DEAD) != NULL ? 0 : fail_with(ESRCH);
    }
    if (signal_number != 0) {
        shared_signal(shared, (int)(target - shared->processes), signal_number);
    }
    return 0;
}
