/* Which of a guest's threads runs in each turn of its machine, and what becomes of its requests. */
#include <signal.h>

#include "harness/cluster/lockstep/guest.h"

enum {
    TIME_SLICE_NS = 1000000,
    PROCESS_IDS_PER_BOOT = 10000,
};

typedef int64_t request_server(struct guest *guest, const struct shared_request *request);

/* The other requests end the turn. */
static request_server *const request_servers[REQUEST_KIND_COUNT] = {
    [REQUEST_LISTEN] = serve_listen,       [REQUEST_CONNECT] = serve_connect,
    [REQUEST_OPEN] = serve_open,           [REQUEST_WRITE] = serve_file,
    [REQUEST_TRUNCATE] = serve_file,       [REQUEST_SYNC] = serve_file,
    [REQUEST_RENAME] = serve_path,         [REQUEST_REMOVE] = serve_path,
    [REQUEST_MAKE_DIRECTORY] = serve_path,
};

static int64_t monotonic_ns(const struct guest *guest)
{
    return guest->machine->uptime_at_start_us * 1000 + process_now_ns(process_of(guest->host));
}

static bool may_go_on(const struct guest *guest)
{
    const struct sim_process *process = process_of(guest->host);
    return !process_has_ended(process) && !process->stopping && guest->lockstep->obstacle == NULL;
}

static void show_clocks(struct guest *guest)
{
    struct shared_clocks *clocks = &guest->shared->clocks;
    clocks->monotonic_ns = monotonic_ns(guest);
    clocks->wall_us = host_wall_micros(guest->host);
    clocks->drift_ppm = guest->machine->clock_drift_ppm;
    clocks->cpu_us = host_usage(guest->host).user_cpu_us;
    clocks->spent_ns = 0;
    guest->shared->sync_delay_ns = nanoseconds_of(sim_disk(guest->machine).sync_delay_us);
    guest->shared->cannot_fork = sim_disk(guest->machine).snapshots_fail;
}

static void run_thread(struct guest *guest, struct shared_thread *thread)
{
    struct shared_request *request = &guest->shared->request;
    guest->shared->clocks.turn_ends_ns = monotonic_ns(guest) + TIME_SLICE_NS;
    while (may_go_on(guest)) {
        show_clocks(guest);
        bool has_request = hand_over(guest, thread);
        host_bill(guest->host, guest->shared->clocks.spent_ns);
        /* What it sent before a disk call has left, even if that call is its last. */
        handles_settle(guest);
        if (!has_request || request->kind == REQUEST_WAIT) {
            return;
        }
        if (request->kind >= REQUEST_KIND_COUNT || request_servers[request->kind] == NULL) {
            thread->state = THREAD_UNUSED;
            shared_wake(guest->shared, AWAIT_EVENT);
            return;
        }
        request->result = request_servers[request->kind](guest, request);
    }
}

/* When the thread next wants a turn. */
static int64_t due_ns(const struct shared_thread *thread)
{
    return thread->state == THREAD_READY     ? 0
           : thread->state == THREAD_WAITING ? thread->deadline_ns
                                             : NO_DEADLINE;
}

/* NULL if all are waiting. */
static struct shared_thread *draw_thread(struct guest *guest)
{
    struct shared *shared = guest->shared;
    struct shared_thread *due[SHARED_MAX_THREADS];
    size_t count = 0;
    int64_t now_ns = monotonic_ns(guest);
    for (int i = 0; i < MIN(shared->thread_count, SHARED_MAX_THREADS); i++) {
        if (due_ns(&shared->threads[i]) <= now_ns) {
            due[count++] = &shared->threads[i];
        }
    }
    return count == 0 ? NULL : due[count == 1 ? 0 : random_below(&guest->scheduling, count)];
}

static void set_alarm(struct guest *guest)
{
    int64_t next_ns = NO_DEADLINE;
    for (int i = 0; i < MIN(guest->shared->thread_count, SHARED_MAX_THREADS); i++) {
        next_ns = MIN(next_ns, due_ns(&guest->shared->threads[i]));
    }
    if (next_ns == NO_DEADLINE) {
        timer_stop(guest->alarm);
    } else {
        timer_start(guest->alarm, (next_ns - monotonic_ns(guest) + 999) / 1000);
    }
}

static void end_turn(void *program)
{
    struct guest *guest = program;
    struct shared_thread *thread = draw_thread(guest);
    if (thread != NULL) {
        thread->state = THREAD_READY;
        run_thread(guest, thread);
    }
    /* The server would go on, and nobody would read its log. */
    if (guest->shared->child_crash != 0) {
        host_stop(guest->host, EXIT_FAILURE);
    }
    if (may_go_on(guest)) {
        set_alarm(guest);
    }
}

/* The alarm only brings a turn about. */
static void on_alarm(void *context)
{
    (void)context;
}

static void on_terminate(void *program)
{
    shared_signal(((struct guest *)program)->shared, 0, SIGTERM);
}

void guest_begin_turns(struct guest *guest)
{
    struct shared *shared = guest->shared;
    pid_t id =
        SHARED_FIRST_PROCESS_ID + (pid_t)host_usage(guest->host).process_id * PROCESS_IDS_PER_BOOT;
    shared->entropy.state = host_entropy(guest->host);
    shared->local_events = 1;
    shared->last_process_id = id;
    shared->processes[0] = (struct shared_process){
        .state = SHARED_PROCESS_LIVE, .id = id, .real_id = child_process(guest->child)};
    shared->threads[0].state = THREAD_READY;
    shared->thread_count = 1;

    guest->scheduling.state = host_entropy(guest->host);
    guest->alarm = timer_new(guest->host, on_alarm, guest);
    guest->host->program = guest;
    guest->host->end_turn = end_turn;
    guest->host->on_terminate = on_terminate;
}
