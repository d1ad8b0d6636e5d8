/* Where log lines go. The file stays open, so that running out of descriptors can be logged. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "host/internal.h"

void system_close_log(struct system_host *system)
{
    if (system->log_descriptor != STDOUT_FILENO) {
        close(system->log_descriptor);
    }
}

bool system_host_log_to(struct host *host, const char *path, struct error *error)
{
    int descriptor = STDOUT_FILENO;
    if (path[0] != '\0') {
        descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    }
    if (descriptor < 0) {
        return error_set_system(error, errno, "cannot open the log file %s", path);
    }
    struct system_host *system = system_host_of(host);
    system_close_log(system);
    system->log_descriptor = descriptor;
    return true;
}

/* There is nowhere to report a failure to. */
void system_log(struct host *host, struct slice line)
{
    ssize_t count = 1;
    while (line.length > 0 && count > 0) {
        count = write(system_host_of(host)->log_descriptor, line.data, line.length);
        line = slice_skip(line, (size_t)MAX(count, 0));
    }
}
