/* The steps that set an activity going: fill, workload and exec. */
#include <math.h>

#include "base/number.h"
#include "harness/run/steps/steps.h"
#include "harness/scenario/format.h"

struct running_workload {
    struct list_link link;
    struct run *run;
    struct activity *activity;
    enum workload_kind kind;
    int line;
    bool is_done;
};

int64_t run_scale(const struct run *run, int64_t count)
{
    double factor = (double)run->request.scale_ppm / (double)MILLION;
    return count <= 0 ? count : MAX(llround((double)count * factor), 1);
}

static void adopt(struct task *task, struct activity *activity,
                  void (*on_done)(struct activity *, const struct error *))
{
    task->activity = activity;
    activity->on_done = on_done;
    activity->context = task;
}

static void on_filled(struct activity *activity, const struct error *error)
{
    struct task *task = activity->context;
    if (error != NULL) {
        task_fail(task, "%s", error->message);
        return;
    }
    activity->describe(activity, &task->result);
    task_succeed(task);
}

void step_fill(struct task *task)
{
    struct run *run = task->run;
    struct fill_plan plan = task->step.fill;
    /* Scaling both would shrink the load twice over. */
    int64_t *size = plan.keys > 1 ? &plan.keys : &plan.fields;
    *size = plan.is_fixed ? *size : run_scale(run, *size);
    adopt(task, fill_start(&run->stage, &plan, run->activity_count++), on_filled);
}

static void on_workload_done(struct activity *activity, const struct error *error)
{
    struct running_workload *workload = activity->context;
    struct run *run = workload->run;
    const char *name = workload_kind_names[workload->kind];
    workload->is_done = true;
    if (error != NULL) {
        struct error failure = *error;
        error_prepend(&failure, "the %s workload", name);
        scenario_locate(run->stage.scenario, workload->line, &failure);
        run_end(run, RUN_FAILED, failure.message);
        return;
    }
    struct buffer summary = {0};
    activity->describe(activity, &summary);
    run_note(run, CUE_NOTE, "the %s workload ended: %s", name, buffer_text(&summary));
    buffer_free(&summary);
    if (run->awaiting_workloads != NULL) {
        await_workloads(run->awaiting_workloads);
    }
}

void step_workload(struct task *task)
{
    struct run *run = task->run;
    struct running_workload *workload = NEW(struct running_workload);
    *workload = (struct running_workload){
        .run = run,
        .activity = workload_start(&run->stage, &task->step.workload, run->activity_count++),
        .kind = task->step.workload.kind,
        .line = task->step.line,
    };
    workload->activity->on_done = on_workload_done;
    workload->activity->context = workload;
    list_append(&run->workloads, &workload->link);
    task_succeed(task);
}

void await_workloads(struct task *task)
{
    struct run *run = task->run;
    run->awaiting_workloads = task;
    if (run->background_steps > 0) {
        return;
    }
    LIST_EACH(workload, &run->workloads, struct running_workload, link) {
        if (!workload->is_done) {
            return;
        }
    }
    run->awaiting_workloads = NULL;
    task_succeed(task);
}

void run_stop_workloads(struct run *run)
{
    LIST_EACH(workload, &run->workloads, struct running_workload, link) {
        workload->activity->free(workload->activity);
        free(workload);
    }
    run->workloads = (struct list){0};
}

static void on_program_done(struct activity *activity, const struct error *error)
{
    (void)error;
    struct task *task = activity->context;
    char text[NUMBER_TEXT_SIZE];
    int status = *(int *)task->state;

    task_conclude(task,
                  &(struct resp_value){RESP_INTEGER, format_int64(text, status), status, NULL, 0},
                  NULL);
    buffer_insert(&task->result, 0, SLICE("exit status "));
    activity->describe(activity, &task->result);
}

static void on_program_overdue(struct task *task)
{
    task->activity->free(task->activity);
    task->activity = NULL;
    task_fail(task, "it was still running at the end of 'within'");
}

void step_exec(struct task *task)
{
    struct run *run = task->run;
    if (task->step.is_background) {
        struct step step = task->step;
        step.is_background = false;
        step.say = NULL;
        run_in_background(run, &step);
        buffer_append_text(&task->result, "started");
        task_succeed(task);
        return;
    }
    if (task->step.expect.kind == EXPECT_NOTHING) {
        task->step.expect = (struct expectation){.kind = EXPECT_TEXT, .text = SLICE("0")};
    }
    task->state = NEW(int);
    struct error error;
    struct activity *program = run->request.application->start(
        run->request.application, task->step.text, task->state, &error);
    if (program == NULL) {
        task_fail(task, "%s", error.message);
        return;
    }
    adopt(task, program, on_program_done);
    if (task->step.within_us > 0) {
        task_after(task, task->step.within_us, on_program_overdue);
    }
}
