#include "harness/explore/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

enum {
    CPU_LIMIT_SECONDS = 60 /* of one attempt, which normally takes a few milliseconds */
};

/* It takes every n-th attempt, and runs as far ahead as its pipe allows. */
struct worker {
    pid_t process; /* 0 when none runs */
    int trials;
    int errors; /* its standard error */
};

struct workers {
    const known_kinds *known;
    worker_attempt *attempt;
    const void *context;
    uint64_t next;
    uint64_t end;
    size_t size;
    struct worker workers[];
};

static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    is_interrupted = true;
}

static void handle_interrupts(void (*handler)(int))
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handler}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = handler}, NULL);
}

void workers_catch_interrupts(void)
{
    handle_interrupts(note_interrupt);
}

_Noreturn static void work(const struct workers *pool, uint64_t first, int trials)
{
    handle_interrupts(SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (uint64_t index = first; index < pool->end && !is_interrupted; index += pool->size) {
        struct trial trial = {0};
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_LIMIT_SECONDS}, NULL);
        pool->attempt(pool->context, index, &trial);
        if (write(trials, &trial, sizeof trial) != sizeof trial ||
            trial.verdict == TRIAL_INTERRUPTED) {
            break;
        }
    }
    _exit(EXIT_SUCCESS);
}

/* False and errno on failure. */
static bool start_worker(struct workers *pool, struct worker *worker, uint64_t first)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    fflush(NULL);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    pid_t process = errors < 0 ? -1 : fork();
    if (process == 0) {
        close(ends[0]);
        dup2(errors, STDERR_FILENO);
        work(pool, first, ends[1]);
    }
    int code = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        close(errors);
        errno = code;
        return false;
    }
    *worker = (struct worker){process, ends[0], errors};
    return true;
}

/* Returns its wait status, and the start of what it wrote to standard error. */
static int reap_worker(struct worker *worker, char *errors, size_t size)
{
    int status = 0;
    close(worker->trials);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    ssize_t length = pread(worker->errors, errors, size - 1, 0);
    errors[MAX(length, 0)] = '\0';
    close(worker->errors);
    worker->process = 0;
    return status;
}

/* A sanitizer ends its report with a summary. A broken invariant is one line. */
static struct slice summary_line(const char *errors)
{
    const char *summary = strstr(errors, "SUMMARY: ");
    struct slice rest = slice_of(summary != NULL ? summary + strlen("SUMMARY: ") : errors);
    return slice_take_until(&rest, '\n');
}

static void explain_exit(const struct workers *pool, struct worker *worker, struct trial *trial)
{
    char errors[32 * KIB];
    int status = reap_worker(worker, errors, sizeof errors);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        struct kind kind = kind_of(SYMPTOM_HANG, SLICE(""));
        trial_add_failure(trial, pool->known, &kind, "the run used up its processor time");
        return;
    }
    struct slice line = summary_line(errors);
    if (line.length == 0) {
        line = slice_of(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "an early exit");
    }
    char *sentence = slice_to_text(line);
    struct kind kind = kind_of(SYMPTOM_CRASH, line);
    trial_add_failure(trial, pool->known, &kind, sentence);
    free(sentence);
}

static bool read_trial(const struct worker *worker, struct trial *trial)
{
    for (size_t done = 0; done < sizeof *trial;) {
        ssize_t count = read(worker->trials, (char *)trial + done, sizeof *trial - done);
        if (count <= 0) {
            *trial = (struct trial){0};
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

struct workers *workers_start(worker_attempt *attempt, const void *context, uint64_t count,
                              size_t workers, const known_kinds *known)
{
    struct workers *pool = allocate_zeroed(1, sizeof *pool + workers * sizeof(struct worker));
    *pool = (struct workers){known, attempt, context, 0, count, workers};
    for (uint64_t index = 0; index < MIN(workers, count); index++) {
        /* workers_next tries again, and reports a failure. */
        start_worker(pool, &pool->workers[index % workers], index);
    }
    return pool;
}

void workers_next(struct workers *pool, struct trial *trial)
{
    uint64_t index = pool->next++;
    struct worker *worker = &pool->workers[index % pool->size];
    *trial = (struct trial){0};
    if (worker->process == 0 && !start_worker(pool, worker, index)) {
        struct error error;
        error_format(&error, errno, "cannot start a worker");
        trial_refuse(trial, error.message);
        return;
    }
    bool has_come = !is_interrupted && read_trial(worker, trial);
    if (is_interrupted) {
        trial->verdict = TRIAL_INTERRUPTED;
    } else if (!has_come) {
        explain_exit(pool, worker, trial);
    }
}

void workers_free(struct workers *pool)
{
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        if (worker->process != 0) {
            kill(worker->process, SIGTERM);
        }
    }
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        if (worker->process != 0) {
            char ignored[1];
            reap_worker(worker, ignored, sizeof ignored);
        }
    }
    free(pool);
}
