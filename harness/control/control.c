#include "harness/control/control.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/list.h"
#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
#include "harness/control/directory.h"
#include "harness/scenario/format.h"
#include "host/system_host.h"

#define LONGEST_ORDER (64 * KIB)

struct control {
    struct host *host;
    struct scenario *scenario;
    struct run *run;
    char *path;
    int descriptor;
    struct socket *listener; /* which owns `descriptor` */
    struct list callers;
};

struct caller {
    struct control *control;
    struct list_link link;
    struct socket *socket;
    struct buffer order;
};

/* An answer is far smaller than a socket's buffer. */
static void answer(struct caller *caller, enum exit_status status, const char *text)
{
    struct buffer reply = {0};
    struct error ignored;
    buffer_printf(&reply, "%d%s", status, text);
    socket_send(caller->socket, &reply, &ignored);
    buffer_free(&reply);
    list_remove(&caller->control->callers, &caller->link);
    socket_close(caller->socket);
    buffer_free(&caller->order);
    free(caller);
}

static void on_done(void *context, bool succeeded, const char *text)
{
    answer(context, succeeded ? EXIT_AS_EXPECTED : EXIT_FAILED, text);
}

static bool read_step(struct scenario *scenario, struct slice yaml, struct step *step,
                      struct error *error)
{
    /* With no path, errors name no line. */
    struct scenario scratch = {.nodes = scenario->nodes, .owned = scenario->owned};
    struct reader reader = {&scratch, error};
    struct item root;
    bool ok = document_parse(&root, "the order", yaml, error) && step_read(&reader, &root) &&
              (scratch.steps.count == 1 || error_set(error, "an order is one step"));
    if (ok) {
        *step = scratch.steps.items[0];
        step->line = 0;
    }
    scenario->owned = scratch.owned;
    ARRAY_FREE(&scratch.steps);
    item_free(&root);
    return ok;
}

static void carry_out(struct caller *caller)
{
    struct control *control = caller->control;
    struct slice order = buffer_slice(&caller->order);
    struct step step;
    struct error error;
    if (slice_is(order, "status")) {
        run_report_status(control->run, on_done, caller);
    } else if (slice_is(order, "down")) {
        run_interrupt(control->run);
    } else if (read_step(control->scenario, order, &step, &error)) {
        run_inject(control->run, &step, on_done, caller);
    } else {
        answer(caller, EXIT_BAD_INPUT, error.message);
    }
}

static void on_order(void *context, unsigned events)
{
    (void)events;
    struct caller *caller = context;
    struct error error;
    enum io_status status = socket_receive(caller->socket, &caller->order, LONGEST_ORDER, &error);
    if (status == IO_CLOSED && caller->order.length > 0) {
        socket_watch(caller->socket, 0);
        carry_out(caller);
    } else if (status == IO_CLOSED || status == IO_FAILED || caller->order.length > LONGEST_ORDER) {
        answer(caller, EXIT_BAD_INPUT, "the order is empty or too long");
    }
}

static void on_caller(void *context, unsigned events)
{
    (void)events;
    struct control *control = context;
    int descriptor = accept4(control->descriptor, NULL, NULL, SOCK_CLOEXEC);
    if (descriptor >= 0) {
        struct caller *caller = NEW(struct caller);
        caller->control = control;
        caller->socket = system_host_adopt(control->host, descriptor);
        caller->socket->on_ready = on_order;
        caller->socket->context = caller;
        socket_watch(caller->socket, SOCKET_READABLE);
        list_append(&control->callers, &caller->link);
    }
}

struct control *control_new(struct host *host, struct scenario *scenario, const char *name,
                            struct error *error)
{
    struct control *control = NEW(struct control);
    *control = (struct control){.host = host, .scenario = scenario};
    control->descriptor = directory_register(name, &control->path, error);
    if (control->descriptor < 0) {
        free(control->path);
        free(control);
        return NULL;
    }
    control->listener = system_host_adopt(host, control->descriptor);
    control->listener->on_ready = on_caller;
    control->listener->context = control;
    return control;
}

void control_serve(struct control *control, struct run *run)
{
    control->run = run;
    socket_watch(control->listener, SOCKET_READABLE);
}

const char *control_path(const struct control *control)
{
    return control->path;
}

void control_free(struct control *control)
{
    if (control == NULL) {
        return;
    }
    directory_unregister(control->path);
    socket_close(control->listener);
    LIST_EACH(caller, &control->callers, struct caller, link) {
        bool asked_for_it = slice_is(buffer_slice(&caller->order), "down");
        answer(caller, asked_for_it ? EXIT_AS_EXPECTED : EXIT_FAILED, "The cluster is down.");
    }
    free(control->path);
    free(control);
}

int control_order(const char *cluster, struct slice order)
{
    struct error error;
    int descriptor = directory_connect(cluster, &error);
    if (descriptor < 0) {
        return cli_refuse(&error);
    }
    struct buffer reply = {0};
    ssize_t count = send(descriptor, order.data, order.length, MSG_NOSIGNAL);
    shutdown(descriptor, SHUT_WR);
    while (count > 0) {
        count = read(descriptor, buffer_reserve(&reply, LONGEST_ORDER), LONGEST_ORDER);
        buffer_commit(&reply, (size_t)MAX(count, 0));
    }
    close(descriptor);
    if (reply.length == 0) {
        buffer_printf(&reply, "%dthe cluster ended before it answered", EXIT_FAILED);
    }
    int status = reply.data[0] - '0';
    buffer_truncate(&reply, slice_trim(buffer_slice(&reply)).length);
    if (status == EXIT_AS_EXPECTED) {
        terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&reply) + 1);
    } else {
        terminal_complain(buffer_text(&reply) + 1);
    }
    buffer_free(&reply);
    return status;
}
