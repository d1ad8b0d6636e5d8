#include "tests/support/process.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ATTEMPTS = 30000,
    PAUSE_US = 2000,
};

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static void reserve_port(struct process *process)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    process->reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(process->reservation, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    cr_assert_eq(bind(process->reservation, (struct sockaddr *)&address, size), 0);
    getsockname(process->reservation, (struct sockaddr *)&address, &size);
    process->port = ntohs(address.sin_port);
}

static bool try_to_connect(struct process *process)
{
    struct sockaddr_in address = loopback(process->port);
    process->connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return connect(process->connection, (struct sockaddr *)&address, sizeof address) == 0 ||
           close(process->connection) != 0;
}

void process_start(struct process *process, const char *program, const char *dir, const char *flags)
{
    if (process->port == 0) {
        reserve_port(process);
    }
    const char *line =
        textf("mkdir -p %s; exec %s --port %d --bind 127.0.0.1 --dir %s --save '' %s >>%s.log 2>&1",
              dir, program, process->port, dir, flags, dir);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    process->id = fork();
    if (process->id == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", line, NULL);
        _exit(127);
    }
    for (int attempt = 0; !try_to_connect(process); attempt++) {
        cr_assert(attempt < ATTEMPTS && waitpid(process->id, NULL, WNOHANG) == 0,
                  "%s did not start:\n%s", program, shell(textf("tail %s.log", dir)).output);
        usleep(PAUSE_US);
    }
    process_await_info(process, "loading", "0");
}

void process_stop(struct process *process, int signal_number)
{
    int status;
    kill(process->id, signal_number);
    waitpid(process->id, &status, 0);
    while (waitpid(-process->id, NULL, 0) > 0) {
        /* Its snapshots die with it, and may hold its port until then. */
    }
    cr_assert(signal_number == SIGKILL || status == 0, "it ended with wait status %d", status);
    close(process->connection);
    buffer_free(&process->input);
}

void process_tell(struct process *process, const char *command)
{
    struct buffer bytes = {0};
    render_command(&bytes, command);
    send(process->connection, bytes.data, bytes.length, MSG_NOSIGNAL);
    buffer_free(&bytes);
}

bool process_hear(struct process *process, struct resp_value *reply)
{
    size_t length;
    struct error error;
    while (resp_parse(buffer_slice(&process->input), reply, &length, &error) != PARSE_DONE) {
        size_t size = MAX(process->input.length, 64 * KIB);
        ssize_t count = read(process->connection, buffer_reserve(&process->input, size), size);
        if (count <= 0) {
            return false;
        }
        buffer_commit(&process->input, count);
    }
    buffer_consume(&process->input, length);
    return true;
}

const char *process_ask(struct process *process, const char *command)
{
    struct resp_value reply;
    struct buffer text = {0};
    process_tell(process, command);
    if (!process_hear(process, &reply)) {
        return "(closed)";
    }
    render_reply(&text, &reply);
    resp_value_free(&reply);
    const char *kept = textf("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

void process_await_info(struct process *process, const char *field, const char *value)
{
    for (int attempt = 0; strcmp(info_field(process_ask(process, "INFO"), field), value) != 0;
         attempt++) {
        cr_assert_lt(attempt, ATTEMPTS, "%s never became %s", field, value);
        usleep(PAUSE_US);
    }
}
