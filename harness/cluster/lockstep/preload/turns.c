/* Joining the harness, and taking turns with it. */
#include <dlfcn.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

#define HANGING_WORK_NS (30 * BILLION)

struct shared *shared;
int own_process;
_Thread_local struct shared_thread *own_thread;
static _Thread_local int64_t work_without_rest_ns;

void *find_real(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

static void await_turn(void)
{
    while (own_thread->has_turn == 0) {
        syscall(SYS_futex, &own_thread->has_turn, FUTEX_WAIT, 0, NULL);
    }
}

static void raise_signals(void)
{
    struct shared_process *process = &shared->processes[own_process];
    while (process->signals != 0 && own_thread == &shared->threads[process->first_thread]) {
        int bit = __builtin_ctzll(process->signals);
        process->signals &= process->signals - 1;
        raise(bit + 1);
    }
}

void await_first_turn(struct shared_thread *thread)
{
    own_thread = thread;
    await_turn();
    thread->real_id = gettid();
    raise_signals();
}

/* The program that the harness started, or one that has taken its place, but not a shell. */
static bool is_the_server(void)
{
    struct stat named;
    struct stat running;
    const char *name = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    return syscall(SYS_getpid) == getpgrp() && stat(name, &named) == 0 &&
           stat("/proc/self/exe", &running) == 0 && named.st_ino == running.st_ino;
}

/* NULL if the descriptor has been closed, or now stands for another file. */
static struct shared *map_memory(void)
{
    struct stat status;
    if (fstat(SHARED_MEMORY_DESCRIPTOR, &status) != 0 || status.st_size != sizeof *shared) {
        return NULL;
    }
    void *memory =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, SHARED_MEMORY_DESCRIPTOR, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

__attribute__((constructor)) static void attach(void)
{
    static bool has_tried;
    if (has_tried) {
        return;
    }
    has_tried = true;
    shared = is_the_server() ? map_memory() : NULL;
    if (shared != NULL) {
        madvise(shared, sizeof *shared, MADV_DONTDUMP);
        await_first_turn(&shared->threads[0]);
        shared->is_attached = true;
    }
}

bool is_held(void)
{
    if (shared == NULL) {
        attach();
    }
    return shared != NULL;
}

static void ring_bell(void)
{
    syscall(SYS_write, SHARED_BELL_DESCRIPTOR, &(uint64_t){1}, sizeof(uint64_t));
}

void refuse(const char *what)
{
    struct shared *memory = shared != NULL ? shared : map_memory();
    if (memory == NULL) {
        _exit(EXIT_FAILURE);
    }
    snprintf(memory->refusal, sizeof memory->refusal, "%s", what);
    memory->is_refused = true;
    ring_bell();
    for (;;) {
        pause();
    }
}

static void give_up_turn(enum request_kind kind)
{
    shared->request.kind = kind;
    own_thread->has_turn = 0;
    ring_bell();
}

static void exchange(enum request_kind kind)
{
    if (own_thread == NULL) {
        refuse("runs a thread that it did not start with pthread_create");
    }
    int code = errno;
    give_up_turn(kind);
    await_turn();
    errno = code;
}

static void note_rest(void)
{
    work_without_rest_ns = 0;
    note_progress();
}

int64_t ask(enum request_kind kind)
{
    exchange(kind);
    note_rest();
    return shared->request.result < 0 ? fail_with((int)-shared->request.result)
                                      : shared->request.result;
}

void end_thread(void)
{
    give_up_turn(REQUEST_END_THREAD);
    own_thread = NULL;
}

bool await(uintptr_t awaited, int64_t deadline_ns)
{
    if (deadline_ns <= monotonic_ns()) {
        return false;
    }
    if (own_thread != NULL) {
        own_thread->state = THREAD_WAITING;
        own_thread->awaited = awaited;
        own_thread->deadline_ns = deadline_ns;
    }
    exchange(REQUEST_WAIT);
    note_rest();
    raise_signals();
    return true;
}

void sleep_until(int64_t deadline_ns)
{
    while (await(AWAIT_TIME, deadline_ns)) {
    }
}

void spend(int64_t nanoseconds)
{
    shared->clocks.spent_ns += nanoseconds;
    work_without_rest_ns += nanoseconds;
    if (work_without_rest_ns > HANGING_WORK_NS) {
        note_rest(); /* the server's handler has a stack trace to write */
        shared->has_hung = true;
        abort();
    }
    if (monotonic_ns() >= shared->clocks.turn_ends_ns) {
        exchange(REQUEST_WAIT);
        raise_signals();
    }
}
