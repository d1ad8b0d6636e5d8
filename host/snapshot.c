/* Snapshots, written by a forked child from its copy-on-write view of memory. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "host/internal.h"
#include "persist/output.h"

enum pipe_end {
    READ_END,
    WRITE_END,
};

struct forked_snapshot {
    struct snapshot snapshot;
    struct snapshot_request request;
    pid_t child;
    /* A pipe that carries the child's error, if it has one, and closes when the child ends. */
    int report;
    struct event *reported;
    struct error error;
    bool failed;
};

/* A socket that the child held would outlive the parent's closing of it. */
static void close_all_but(int a, int b)
{
    const int kept[] = {MIN(a, b), MAX(a, b)};
    int first = STDERR_FILENO + 1;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        for (; first < kept[i]; first++) {
            close(first);
        }
        first = MAX(first, kept[i] + 1);
    }
    closefrom(first);
}

_Noreturn static void run_child(const struct snapshot_request *request, pid_t parent,
                                struct file *output, int report)
{
    signal(SIGTERM, SIG_DFL);
    signal(SIGINT, SIG_IGN); /* Ctrl-C reaches the whole group, and the parent decides. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    close_all_but(system_file_descriptor(output), report);

    struct file_sink sink = file_sink(output);
    struct error error = {0};
    if (request->write(request->context, &sink.sink, &error) &&
        (request->file == NULL || file_sync(output, &error))) {
        _exit(EXIT_SUCCESS);
    }
    ssize_t ignored = write(report, &error, sizeof error);
    (void)ignored;
    _exit(EXIT_FAILURE);
}

/* Returns the child's wait status. */
static int reap(struct forked_snapshot *self)
{
    system_event_free(self->reported);
    close(self->report);
    int status = 0;
    waitpid(self->child, &status, 0);
    return status;
}

static void explain_exit(struct error *error, int status)
{
    if (WIFSIGNALED(status)) {
        error_format(error, 0, "the snapshot process was killed by signal %d (%s)",
                     WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        error_format(error, 0, "the snapshot process exited with status %d", WEXITSTATUS(status));
    }
}

static void on_report(int descriptor, short what, void *context)
{
    (void)what;
    struct forked_snapshot *self = context;
    if (read(descriptor, &self->error, sizeof self->error) > 0) {
        self->failed = true;
        return;
    }
    int status = reap(self);
    if (status != 0 && !self->failed) {
        explain_exit(&self->error, status);
        self->failed = true;
    }
    self->request.done(self->request.context, self->failed ? &self->error : NULL);
    free(self);
}

static bool open_pipe(int ends[2], struct error *error)
{
    return pipe2(ends, O_CLOEXEC) == 0 ||
           error_set_system(error, errno, "cannot create a pipe for a snapshot");
}

static bool fork_child(struct host *host, struct forked_snapshot *self, struct file *output,
                       struct error *error)
{
    int report[2];
    if (!open_pipe(report, error)) {
        return false;
    }
    pid_t parent = getpid();
    self->child = fork();
    if (self->child == 0) {
        run_child(&self->request, parent, output, report[WRITE_END]);
    }
    if (self->child < 0) {
        error_format(error, errno, "cannot fork for a snapshot");
        close(report[READ_END]);
    } else {
        self->report = report[READ_END];
        self->reported = system_event_new(host, self->report, EV_READ, on_report, self);
        event_add(self->reported, NULL);
    }
    close(report[WRITE_END]);
    return self->child > 0;
}

static bool fork_streaming_child(struct host *host, struct forked_snapshot *self,
                                 struct error *error)
{
    int stream[2];
    if (!open_pipe(stream, error)) {
        return false;
    }
    fcntl(stream[WRITE_END], F_SETPIPE_SZ, (int)MIB); /* Fewer switches, where it is allowed. */
    struct file *output = system_file_new(stream[WRITE_END], "the snapshot's stream");
    bool forked = fork_child(host, self, output, error);
    file_close(output);
    if (forked) {
        self->snapshot.stream = system_host_adopt(host, stream[READ_END]);
    } else {
        close(stream[READ_END]);
    }
    return forked;
}

struct snapshot *system_start_snapshot(struct host *host, const struct snapshot_request *request,
                                       struct error *error)
{
    struct forked_snapshot *self = NEW(struct forked_snapshot);
    self->request = *request;
    bool forked = request->file != NULL ? fork_child(host, self, request->file, error)
                                        : fork_streaming_child(host, self, error);
    if (!forked) {
        free(self);
        return NULL;
    }
    return &self->snapshot;
}

/* Waits for the child, so that nothing reaches the file once the caller has it back. */
void system_cancel_snapshot(struct host *host, struct snapshot *snapshot)
{
    (void)host;
    struct forked_snapshot *self = CONTAINER_OF(snapshot, struct forked_snapshot, snapshot);
    kill(self->child, SIGKILL);
    reap(self);
    free(self);
}
