#include "harness/application/application.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "harness/cli/terminal.h"
#include "harness/cluster/process/clock_page.h"
#include "harness/cluster/process/cluster.h"
#include "harness/cluster/process/environment.h"
#include "harness/cluster/process/programs.h"
#include "harness/wire/gateway.h"
#include "host/processes.h"
#include "host/system_host.h"

struct system_application {
    struct application application;
    struct application_request request;
    const struct stage *stage;
    /* Those that run, and those that have exited and left others running. */
    ARRAY(struct child *) children;
    size_t running;
    int log; /* or 0 */
    pid_t last_client;
    bool has_moved_clock;
    process_list clients; /* the latest to have connected */
};

enum {
    MOST_CLIENTS_KNOWN = 256
};

struct shell_command {
    struct activity activity;
    struct system_application *owner;
    struct child *child;
    int *status;
    bool has_left_others;
};

static struct system_application *self_of(const struct application *application)
{
    return CONTAINER_OF(application, struct system_application, application);
}

static bool contains(const process_list *list, pid_t process)
{
    ARRAY_EACH(each, list) {
        if (*each == process) {
            return true;
        }
    }
    return false;
}

/* Why the process does not read the application's clock, or NULL if it does or is gone. */
static const char *clock_obstacle(pid_t process)
{
    struct buffer maps = {0};
    struct buffer variables = {0};
    const char *obstacle = NULL;
    if (process_read(process, "maps", &maps) && process_read(process, "environ", &variables) &&
        maps.length > 0) {
        const char *mapped = buffer_text(&maps);
        bool is_ours = memmem(variables.data, variables.length, CLOCK_PAGE_VARIABLE "=",
                              strlen(CLOCK_PAGE_VARIABLE "=")) != NULL;
        obstacle = process_is_go(process)                    ? "Go reads the kernel's clock itself"
                   : strstr(mapped, CLOCK_PAGE_NAME) != NULL ? NULL
                   : !is_ours ? "lapse did not start it, or its variables were cleared"
                   : strstr(mapped, "/ld-") == NULL ? "it is statically linked"
                                                    : NULL;
    }
    buffer_free(&variables);
    buffer_free(&maps);
    return obstacle;
}

static void append_if_unmoved(struct buffer *out, pid_t process)
{
    const char *obstacle = clock_obstacle(process);
    if (obstacle != NULL) {
        buffer_append_text(out, out->length > 0 ? ", " : "");
        process_append_name(out, process);
        buffer_printf(out, " (%s)", obstacle);
    }
}

static void set_clock(struct application *application, struct clock_skew skew,
                      struct buffer *unmoved)
{
    struct system_application *self = self_of(application);
    struct cluster *cluster = self->request.cluster;
    cluster->ops->set_clock(cluster, PARTY_CLIENTS, skew);
    self->has_moved_clock = skew.offset_us != 0 || skew.drift_ppm != 0;
    if (!self->has_moved_clock) {
        return;
    }
    process_list programs = {0};
    ARRAY_EACH(child, &self->children) {
        process_add_descendants(&programs, child_guardian(*child));
    }
    ARRAY_EACH(client, &self->clients) {
        if (!contains(&programs, *client)) {
            ARRAY_PUSH(&programs, *client);
        }
    }
    ARRAY_EACH(program, &programs) {
        append_if_unmoved(unmoved, *program);
    }
    ARRAY_FREE(&programs);
}

static void meet_client(struct system_application *self, pid_t process)
{
    if (self->clients.count == MOST_CLIENTS_KNOWN) {
        ARRAY_REMOVE(&self->clients, 0);
    }
    ARRAY_PUSH(&self->clients, process);
    struct buffer text = {0};
    if (self->has_moved_clock) {
        append_if_unmoved(&text, process);
    }
    if (text.length > 0) {
        buffer_insert(&text, 0, SLICE("the clock cannot be moved for "));
        terminal_complain(buffer_text(&text));
    }
    buffer_free(&text);
}

static void name_client(void *context, struct socket *client, struct buffer *name)
{
    struct system_application *self = context;
    pid_t process = process_of_peer(client, self->last_client);
    if (process == 0) {
        buffer_printf(name, "port %u", socket_peer(client).port);
        return;
    }
    self->last_client = process;
    process_append_name(name, process);
    if (!contains(&self->clients, process)) {
        meet_client(self, process);
    }
}

static void prepend_to_variable(environment *variables, const char *name, const char *value)
{
    const char *present = getenv(name);
    ARRAY_PUSH(variables, present != NULL && present[0] != '\0'
                              ? text_format("%s=%s:%s", name, value, present)
                              : text_format("%s=%s", name, value));
}

/* Python and Node close inherited descriptors when they start a program, so these name ours. */
static void add_clock(environment *variables, const struct cluster *cluster)
{
    char *library = text_format("/proc/%d/fd/%d", getpid(), process_cluster_clock_library(cluster));
    prepend_to_variable(variables, "LD_PRELOAD", library);
    free(library);
    ARRAY_PUSH(variables, text_format(CLOCK_PAGE_VARIABLE "=/proc/%d/fd/%d", getpid(),
                                      process_cluster_application_clock(cluster)));
    /* Without it, a program that was built with AddressSanitizer refuses to start. */
    prepend_to_variable(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

static struct child *start_child(struct system_application *self, struct child_request request,
                                 struct error *error)
{
    environment variables = environment_of(self->stage, self->request.control);
    /* So that the program's own calls to `lapse` reach this one, installed or not. */
    char *folder = programs_companion(".", error);
    if (folder != NULL && getenv("PATH") != NULL && strchr(folder, ':') == NULL) {
        prepend_to_variable(&variables, "PATH", folder);
    }
    free(folder);
    add_clock(&variables, self->request.cluster);
    ARRAY_PUSH(&variables, NULL);
    request.program = request.arguments[0];
    request.environment = (const char *const *)variables.items;
    progress_clear();
    struct child *child = child_start(self->stage->host, &request, error);
    environment_free(&variables);
    if (child != NULL) {
        ARRAY_PUSH(&self->children, child);
        self->running++;
    }
    return child;
}

/* Appends the names of what runs below the child's guardian. */
static void append_running(struct buffer *out, const struct child *child)
{
    process_list processes = {0};
    process_add_descendants(&processes, child_guardian(child));
    ARRAY_EACH(process, &processes) {
        buffer_append_text(out, out->length > 0 ? ", " : "");
        process_append_name(out, *process);
    }
    ARRAY_FREE(&processes);
}

static void on_command_exit(void *context, int status)
{
    struct shell_command *command = context;
    struct buffer names = {0};
    append_running(&names, command->child);
    command->has_left_others = names.length > 0;
    buffer_free(&names);
    *command->status = child_exit_code(status);
    command->activity.on_done(&command->activity, NULL);
}

static void describe_command(struct activity *activity, struct buffer *out)
{
    if (CONTAINER_OF(activity, struct shell_command, activity)->has_left_others) {
        buffer_append_text(out, "; what it left running goes on until the run ends");
    }
}

static void free_command(struct activity *activity)
{
    struct shell_command *command = CONTAINER_OF(activity, struct shell_command, activity);
    struct system_application *self = command->owner;
    self->running--;
    for (size_t i = 0; !command->has_left_others && i < self->children.count; i++) {
        if (self->children.items[i] == command->child) {
            child_free(command->child);
            ARRAY_REMOVE(&self->children, i);
            break;
        }
    }
    free(command);
}

static struct activity *start_command(struct application *application, const char *line,
                                      int *status, struct error *error)
{
    struct shell_command *command = NEW(struct shell_command);
    *command =
        (struct shell_command){.activity = {.describe = describe_command, .free = free_command},
                               .owner = self_of(application)};
    command->status = status;
    struct child_request request = {.arguments = (const char *const[]){"/bin/sh", "-c", line, NULL},
                                    .output = command->owner->log,
                                    .spares_leftovers = true,
                                    .on_exit = on_command_exit,
                                    .context = command};
    command->child = start_child(command->owner, request, error);
    if (command->child == NULL) {
        free(command);
        return NULL;
    }
    return &command->activity;
}

bool application_run(struct application *application, char *const *arguments,
                     void (*on_exit)(void *context, int status), void *context, struct error *error)
{
    struct child_request request = {.arguments = (const char *const *)arguments,
                                    .is_interactive = true,
                                    .on_exit = on_exit,
                                    .context = context};
    return start_child(self_of(application), request, error) != NULL;
}

bool application_is_running(const struct application *application)
{
    return application != NULL && self_of(application)->running > 0;
}

void application_join(struct application *application, const struct stage *stage)
{
    self_of(application)->stage = stage;
    self_of(application)->has_moved_clock = false;
}

struct application *application_new(const struct application_request *request, struct error *error)
{
    struct system_application *self = NEW(struct system_application);
    struct gateway_request gateway = {
        .host = request->cluster->host,
        .nodes = request->nodes,
        .first_port = request->first_port,
        .tls = request->cluster->uses_tls,
        .name_client = name_client,
        .match_certificate = system_host_match_certificate,
        .context = self,
    };
    self->request = *request;
    self->application = (struct application){.gateway = gateway_new(&gateway, error),
                                             .has_programs = request->has_programs,
                                             .start = start_command,
                                             .set_clock = set_clock};
    if (self->application.gateway == NULL) {
        free(self);
        return NULL;
    }
    if (request->log != NULL &&
        (self->log =
             open(request->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666)) < 0) {
        error_format(error, errno, "cannot create %s", request->log);
        application_free(&self->application);
        return NULL;
    }
    return &self->application;
}

void application_free(struct application *application)
{
    if (application == NULL) {
        return;
    }
    struct system_application *self = self_of(application);
    struct buffer names = {0};
    ARRAY_EACH(child, &self->children) {
        /* A program that has the terminal is ended without what it started. */
        if (self->running == 0) {
            append_running(&names, *child);
        }
        child_free(*child);
    }
    if (names.length > 0) {
        buffer_insert(&names, 0, SLICE("ended what an 'exec' left running: "));
        buffer_append_text(&names, "; with 'background: true', the run waits for a program");
        terminal_complain(buffer_text(&names));
    }
    buffer_free(&names);
    if (self->log > 0) {
        close(self->log);
    }
    gateway_free(application->gateway);
    ARRAY_FREE(&self->children);
    ARRAY_FREE(&self->clients);
    free(self);
}
