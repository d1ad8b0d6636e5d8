/* A simulated host's clocks, timers, entropy and log. */
#include "harness/cluster/sim/world.h"

struct sim_timer {
    struct timer timer;
    struct alarm alarm;
};

static int64_t drift_over(int64_t elapsed_us, int64_t drift_ppm)
{
    return elapsed_us / SECOND * drift_ppm + elapsed_us % SECOND * drift_ppm / SECOND;
}

static int64_t wall_micros(struct host *host)
{
    const struct sim_machine *machine = process_of(host)->machine;
    int64_t elapsed_us = process_now_ns(process_of(host)) / 1000;
    return machine->sim->epoch_us + elapsed_us + machine->clock_offset_us +
           drift_over(elapsed_us - machine->clock_set_at_us, machine->clock_drift_ppm);
}

static struct mono_time now(struct host *host)
{
    const struct sim_process *process = process_of(host);
    int64_t elapsed_us = process_now_ns(process) / 1000;
    return (struct mono_time){process->machine->uptime_at_start_us + elapsed_us};
}

static void bill(struct host *host, int64_t nanoseconds)
{
    process_bill(process_of(host), nanoseconds);
}

static struct alarm *alarm_of(struct timer *timer)
{
    return &CONTAINER_OF(timer, struct sim_timer, timer)->alarm;
}

static void fire(struct sim_task *task)
{
    struct timer *timer = &CONTAINER_OF(task, struct sim_timer, alarm.task)->timer;
    timer->fire(timer->context);
}

static struct timer *create_timer(struct host *host)
{
    struct sim_timer *self = NEW(struct sim_timer);
    alarm_init(&self->alarm, process_of(host), fire);
    return &self->timer;
}

static void start_timer(struct timer *timer, int64_t delay_us)
{
    alarm_set(alarm_of(timer), nanoseconds_of(delay_us));
}

static void stop_timer(struct timer *timer)
{
    alarm_cancel(alarm_of(timer));
}

static void destroy_timer(struct timer *timer)
{
    stop_timer(timer);
    free(CONTAINER_OF(timer, struct sim_timer, timer));
}

static void entropy(struct host *host, void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)random_next(&process_of(host)->machine->entropy);
    }
}

static struct host_usage usage(struct host *host)
{
    const struct sim_process *process = process_of(host);
    return (struct host_usage){.process_id = process->id, .user_cpu_us = process->cpu_ns / 1000};
}

static void log_line(struct host *host, struct slice line)
{
    struct sim_process *process = process_of(host);
    if (!process_has_ended(process)) {
        buffer_append(&process->machine->log, line);
    }
}

static void stop(struct host *host, int status)
{
    struct sim_process *process = process_of(host);
    if (!process->stopping && !process_has_ended(process)) {
        process->stopping = true;
        process->status = status;
        /* Outside a turn, there has to be one for it to end with. */
        agenda_schedule(&process->sim->agenda, &process->wake, process->busy_until_ns);
    }
}

const struct host_ops sim_host_ops = {
    .wall_micros = wall_micros,
    .now = now,
    .bill = bill,
    .create_timer = create_timer,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .destroy_timer = destroy_timer,
    .submit_job = sim_submit_job,
    .finish_jobs = sim_finish_jobs,
    .start_snapshot = sim_start_snapshot,
    .cancel_snapshot = sim_cancel_snapshot,
    .entropy = entropy,
    .usage = usage,
    .log = log_line,
    .mark = sim_count_mark,
    .stop = stop,
};
