/*
 * Waiting, in real time, for a thread to give its turn back. One that does not is judged by its
 * state and its processor time, and never by the time of day, so a busy machine changes nothing.
 */
#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness/cluster/lockstep/guest.h"
#include "host/files.h"

enum {
    BELL = SHARED_MAX_PROCESSES, /* in the epoll, where the ends of processes go by their index */
    LOOK_PERIOD_MS = 100,
    LOOKS_FOR_BLOCKED = 20,
    LOOKS_FOR_UNATTACHED = 50, /* a wrapper script may have work to do first */
};

#define SPINNING_CPU_US (1 * SECOND)
#define HANGING_CPU_US (5 * SECOND)

/* What has been seen of a thread since it last used any virtual time. */
struct stall {
    int64_t spent_ns;
    int64_t first_cpu_us; /* 0 before the first look */
    int looks_asleep;
};

static bool watch(struct guest *guest, int descriptor, uint32_t tag)
{
    /* With edges, the bell need never be read. */
    struct epoll_event event = {EPOLLIN | EPOLLET, {.u32 = tag}};
    return epoll_ctl(guest->watcher, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

bool handover_prepare(struct guest *guest, struct error *error)
{
    guest->watcher = epoll_create1(EPOLL_CLOEXEC);
    return (watch(guest, guest->bell, BELL) && watch(guest, child_news(guest->child), 0)) ||
           error_set_system(error, errno, "cannot watch %s", guest->program);
}

static bool watch_child(struct guest *guest, int process)
{
    if (process != 0 && guest->exits[process] == 0) {
        guest->exits[process] =
            (int)syscall(SYS_pidfd_open, guest->shared->processes[process].real_id, 0);
        return watch(guest, guest->exits[process], (uint32_t)process);
    }
    return true;
}

static void note_child_end(struct guest *guest, int process)
{
    struct shared *shared = guest->shared;
    epoll_ctl(guest->watcher, EPOLL_CTL_DEL, guest->exits[process], NULL);
    close(guest->exits[process]);
    guest->exits[process] = 0;
    shared->processes[process].state = SHARED_PROCESS_DEAD;
    for (size_t i = 0; i < SHARED_MAX_THREADS; i++) {
        if (shared->threads[i].process == process) {
            shared->threads[i].state = THREAD_UNUSED;
            shared->threads[i].has_turn = 0;
        }
    }
    for (int handle = 0; handle < (int)guest->backings.count; handle++) {
        if (backing_at(guest, handle) != NULL) {
            shared_release(shared, handle, process);
        }
    }
    shared_note_local_event(shared);
}

static void note_server_end(struct guest *guest)
{
    guest->status = child_status(guest->child);
    host_stop(guest->host, child_exit_code(guest->status));
}

static bool is_asleep(pid_t process, pid_t thread)
{
    char *path = text_format("/proc/%d/task/%d/stat", process, thread);
    struct buffer text = {0};
    struct error ignored;
    const char *after_name =
        file_load(path, 4 * KIB, &text, &ignored) ? strrchr(buffer_text(&text), ')') : NULL;
    bool asleep = after_name != NULL && slice_starts_with(slice_of(after_name), ") S");
    buffer_free(&text);
    free(path);
    return asleep;
}

static int64_t cpu_us_of(pid_t process)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return used.tv_sec * SECOND + used.tv_nsec / 1000;
}

/* Whether a thread that shares its memory would run, if time went on. */
static bool keeps_another_waiting(const struct shared *shared, const struct shared_thread *thread)
{
    for (size_t i = 0; i < SHARED_MAX_THREADS; i++) {
        const struct shared_thread *other = &shared->threads[i];
        if (other != thread && other->process == thread->process &&
            (other->state == THREAD_READY ||
             (other->state == THREAD_WAITING && other->deadline_ns != NO_DEADLINE))) {
            return true;
        }
    }
    return false;
}

/* SIGABRT comes first, as servers answer it with a stack trace in their log. */
static void abort_hung(struct guest *guest, pid_t process, pid_t thread)
{
    tgkill(process, thread, guest->shared->has_hung ? SIGKILL : SIGABRT);
    guest->shared->has_hung = true;
}

static void look_at(struct guest *guest, const struct shared_thread *thread, struct stall *stall)
{
    const struct shared *shared = guest->shared;
    pid_t process = shared->processes[thread->process].real_id;
    pid_t id = thread == shared->threads ? process : thread->real_id;
    int64_t cpu_us = cpu_us_of(process);
    if (stall->first_cpu_us == 0 || stall->spent_ns != shared->clocks.spent_ns) {
        *stall = (struct stall){.spent_ns = shared->clocks.spent_ns, .first_cpu_us = cpu_us};
    }
    stall->looks_asleep = is_asleep(process, id) ? stall->looks_asleep + 1 : 0;
    int64_t used_us = cpu_us - stall->first_cpu_us;

    if (!shared->is_attached) {
        if (stall->looks_asleep >= LOOKS_FOR_UNATTACHED || used_us >= HANGING_CPU_US) {
            guest_refuse(guest, "does not load a preloaded library, and may be linked statically");
        }
    } else if (stall->looks_asleep >= LOOKS_FOR_BLOCKED) {
        guest_refuse(guest, "waits by other means than epoll, poll, select and POSIX threads");
    } else if (used_us >= SPINNING_CPU_US && keeps_another_waiting(shared, thread)) {
        guest_refuse(guest, "has a thread that never rests, which io-threads can cause");
    } else if (used_us >= HANGING_CPU_US) {
        abort_hung(guest, process, id);
        stall->first_cpu_us = 0;
    }
}

bool hand_over(struct guest *guest, struct shared_thread *thread)
{
    struct shared *shared = guest->shared;
    int process = thread->process;
    if (!watch_child(guest, process)) {
        guest_refuse(guest, "has a child that cannot be watched");
        return false;
    }
    thread->has_turn = 1;
    syscall(SYS_futex, &thread->has_turn, FUTEX_WAKE, 1);

    for (struct stall stall = {0}; guest->lockstep->obstacle == NULL;) {
        struct epoll_event event;
        int count = epoll_wait(guest->watcher, &event, 1, LOOK_PERIOD_MS);
        if (shared->is_refused) {
            shared->refusal[sizeof shared->refusal - 1] = '\0';
            guest_refuse(guest, shared->refusal);
        } else if (count <= 0) {
            look_at(guest, thread, &stall);
        } else if (event.data.u32 == BELL) {
            return true;
        } else if (event.data.u32 == 0) {
            note_server_end(guest);
            return false;
        } else {
            note_child_end(guest, (int)event.data.u32);
            if ((int)event.data.u32 == process) {
                return false;
            }
        }
    }
    return false;
}
