/* The system host's life and its turns. */
#include <signal.h>

#include "base/alloc.h"
#include "base/contract.h"
#include "host/internal.h"

/* Real work takes real time. */
static void ignore_bill(struct host *host, int64_t nanoseconds)
{
    (void)host;
    (void)nanoseconds;
}

static void ignore_mark(struct host *host, const char *path)
{
    (void)host;
    (void)path;
}

static void stop(struct host *host, int status)
{
    struct system_host *system = system_host_of(host);
    if (!system->stopped) {
        system->stopped = true;
        system->status = status;
    }
}

static const struct host_ops system_ops = {
    .wall_micros = system_wall_micros,
    .now = system_now,
    .bill = ignore_bill,
    .create_timer = system_create_timer,
    .start_timer = system_start_timer,
    .stop_timer = system_stop_timer,
    .destroy_timer = system_destroy_timer,
    .submit_job = system_submit_job,
    .finish_jobs = system_finish_jobs,
    .start_snapshot = system_start_snapshot,
    .cancel_snapshot = system_cancel_snapshot,
    .entropy = system_entropy,
    .usage = system_usage,
    .log = system_log,
    .mark = ignore_mark,
    .stop = stop,
};

struct event *system_event_new(struct host *host, int descriptor, short what,
                               event_callback_fn callback, void *context)
{
    struct event *event = event_new(system_host_of(host)->events, descriptor,
                                    (short)(what | EV_PERSIST), callback, context);
    REQUIRE(event != NULL);
    return event;
}

void system_event_free(struct event *event)
{
    if (event != NULL) {
        event_free(event);
    }
}

static void on_signal(int number, short what, void *context)
{
    (void)what;
    struct host *host = context;
    host->was_interrupted = number == SIGINT;
    if (host->on_terminate != NULL) {
        host->on_terminate(host->program);
    } else {
        host_stop(host, 128 + number);
    }
}

static void ignore_signal(int number)
{
    (void)number;
}

static void take_signals(struct system_host *system)
{
    /* A handler, unlike SIG_IGN, is not passed on by exec. */
    struct sigaction ignore = {.sa_handler = ignore_signal, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);

    const int numbers[COUNT_OF(system->signals)] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        system->signals[i] =
            system_event_new(&system->host, numbers[i], EV_SIGNAL, on_signal, &system->host);
        event_add(system->signals[i], NULL);
    }
}

static struct event_base *open_events(struct error *error)
{
    struct event_config *config = event_config_new();
    REQUIRE(config != NULL);
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV |
                                      EVENT_BASE_FLAG_NO_CACHE_TIME);
    struct event_base *events = event_base_new_with_config(config);
    event_config_free(config);
    if (events == NULL) {
        error_format(error, 0, "cannot create an event loop");
    }
    return events;
}

static bool open_parts(struct system_host *system, struct error *error)
{
    system->events = open_events(error);
    if (system->events == NULL) {
        return false;
    }
    system->timers = timers_new(&system->host, error);
    if (system->timers == NULL) {
        return false;
    }
    system->jobs = jobs_new(&system->host, error);
    return system->jobs != NULL;
}

struct host *system_host_new(struct error *error)
{
    struct system_host *system = NEW(struct system_host);
    system->host =
        (struct host){.ops = &system_ops, .network = &system_network_ops, .disk = &system_disk_ops};
    system->log_descriptor = fileno(stdout);
    if (!open_parts(system, error)) {
        system_host_free(&system->host);
        return NULL;
    }
    take_signals(system);
    return &system->host;
}

void system_host_free(struct host *host)
{
    if (host == NULL) {
        return;
    }
    struct system_host *system = system_host_of(host);
    jobs_free(system->jobs);
    tls_free(system->tls);
    timers_free(system->timers);
    for (size_t i = 0; i < COUNT_OF(system->signals); i++) {
        system_event_free(system->signals[i]);
    }
    if (system->events != NULL) {
        event_base_free(system->events);
    }
    system_close_log(system);
    free(system);
}

bool system_host_turn(struct host *host)
{
    struct system_host *system = system_host_of(host);
    if (system->stopped) {
        return false;
    }
    /* The first turn never waits: starting up may have left work for the turn handler. */
    bool busy = timers_prepare(system->timers) || system->turn == 0;
    system->turn++;
    int outcome = event_base_loop(system->events, EVLOOP_ONCE | (busy ? EVLOOP_NONBLOCK : 0));
    REQUIRE(outcome == 0);
    timers_fire(system->timers);
    if (host->end_turn != NULL) {
        host->end_turn(host->program);
    }
    return !system->stopped;
}

int system_host_run(struct host *host)
{
    while (system_host_turn(host)) {
    }
    return system_host_of(host)->status;
}
