#include "host/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "host/files.h"

enum {
    REMOVAL_ATTEMPTS = 100,
    REMOVAL_PAUSE_US = 20000,
};

struct cleanup {
    void (*work)(void *context);
    void *context;
    pid_t standby;
    int lifeline; /* a pipe that the kernel closes when this process ends */
};

/* With a session and a name of its own, it is spared what is sent to the terminal's processes or to
 * every `lapse`. */
_Noreturn static void stand_by(const struct cleanup *cleanup, int lifeline, int held)
{
    setsid();
    prctl(PR_SET_NAME, "cleanup");
    dup2(lifeline, STDIN_FILENO);
    if (held > STDOUT_FILENO) {
        close_range(STDOUT_FILENO, (unsigned)held - 1, 0);
    }
    close_range((unsigned)MAX(held, STDIN_FILENO) + 1, ~0U, 0);
    char byte;
    if (read(STDIN_FILENO, &byte, 1) == 0) {
        cleanup->work(cleanup->context);
    }
    _exit(EXIT_SUCCESS);
}

struct cleanup *cleanup_new(void (*work)(void *context), void *context, int held,
                            struct error *error)
{
    struct cleanup cleanup = {.work = work, .context = context};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_format(error, errno, "cannot make a pipe");
        return NULL;
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    cleanup.standby = fork();
    if (cleanup.standby == 0) {
        stand_by(&cleanup, ends[0], held);
    }
    int code = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[0]);
    if (cleanup.standby < 0) {
        close(ends[1]);
        error_format(error, code, "cannot start a process");
        return NULL;
    }
    cleanup.lifeline = ends[1];
    struct cleanup *made = NEW(struct cleanup);
    *made = cleanup;
    return made;
}

/* If this process was killed, those that it started may write for a moment longer. */
static void remove_folder(void *path)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && !folder_remove(path); attempt++) {
        usleep(REMOVAL_PAUSE_US);
    }
}

struct cleanup *cleanup_of_folder(char *path, struct error *error)
{
    return cleanup_new(remove_folder, path, -1, error);
}

void cleanup_finish(struct cleanup *cleanup)
{
    if (cleanup == NULL) {
        return;
    }
    cleanup->work(cleanup->context);
    kill(cleanup->standby, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(cleanup->standby, NULL, 0));
    close(cleanup->lifeline);
    free(cleanup);
}
