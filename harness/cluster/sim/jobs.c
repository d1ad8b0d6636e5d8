/* Background jobs. The loop takes turns before a job works, and again before it hears of that. */
#include "harness/cluster/sim/world.h"

static void continue_after(struct job_runner *runner, int64_t busy_ns)
{
    struct random *random = &runner->alarm.task.process->machine->scheduling;
    alarm_set(&runner->alarm, busy_ns + random_between(random, 10000, 200000));
}

/* Returns how long the work took. */
static int64_t work_on_first(struct job_runner *runner)
{
    struct sim_process *process = runner->alarm.task.process;
    int64_t billed_ns = 0;
    process->background_ns = &billed_ns;
    runner->first->work(runner->first);
    process->background_ns = NULL;
    runner->first_has_worked = true;
    return billed_ns;
}

static void finish_first(struct job_runner *runner)
{
    struct job *job = runner->first;
    runner->first = job->next;
    runner->first_has_worked = false;
    if (runner->first != NULL) {
        continue_after(runner, 0);
    } else {
        alarm_cancel(&runner->alarm);
    }
    job->done(job);
}

static void advance(struct sim_task *task)
{
    struct job_runner *runner = CONTAINER_OF(task, struct job_runner, alarm.task);
    if (runner->first_has_worked) {
        finish_first(runner);
    } else {
        continue_after(runner, work_on_first(runner));
    }
}

void sim_init_jobs(struct sim_process *process)
{
    for (size_t i = 0; i < JOB_QUEUE_COUNT; i++) {
        alarm_init(&process->job_runners[i].alarm, process, advance);
    }
}

void sim_submit_job(struct host *host, enum job_queue queue, struct job *job)
{
    struct job_runner *runner = &process_of(host)->job_runners[queue];
    job->next = NULL;
    if (runner->first == NULL) {
        runner->first = job;
        continue_after(runner, 0);
    } else {
        runner->last->next = job;
    }
    runner->last = job;
}

static struct job_runner *busy_runner(struct sim_process *process)
{
    for (size_t i = 0; i < JOB_QUEUE_COUNT; i++) {
        if (process->job_runners[i].first != NULL) {
            return &process->job_runners[i];
        }
    }
    return NULL;
}

void sim_finish_jobs(struct host *host)
{
    struct sim_process *process = process_of(host);
    for (struct job_runner *runner; (runner = busy_runner(process)) != NULL;) {
        if (!runner->first_has_worked) {
            process_bill(process, work_on_first(runner));
        }
        finish_first(runner);
    }
}
