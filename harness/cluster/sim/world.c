/* The world: its time, its machines and its marks. */
#include "harness/cluster/sim/world.h"

struct sim *sim_new(uint64_t seed)
{
    struct sim *sim = NEW(struct sim);
    sim->seed = seed;
    sim->epoch_us = SIM_EPOCH_US;
    return sim;
}

void sim_set_date(struct sim *sim, int64_t date_us)
{
    sim->epoch_us = date_us;
}

static void free_machine(struct sim_machine *machine)
{
    while (machine->process != NULL) {
        struct sim_process *process = machine->process;
        machine->process = process->earlier;
        free(process);
    }
    drive_free(machine->drive);
    buffer_free(&machine->log);
    free(machine->name);
    free(machine);
}

void sim_free(struct sim *sim)
{
    network_free(sim);
    ARRAY_EACH(machine, &sim->machines) {
        free_machine(*machine);
    }
    ARRAY_FREE(&sim->machines);
    ARRAY_FREE(&sim->marks);
    ARRAY_FREE(&sim->agenda.heap);
    free(sim);
}

int64_t sim_elapsed_us(const struct sim *sim)
{
    return sim->agenda.now_ns / 1000;
}

bool sim_step(struct sim *sim, int64_t until_us)
{
    return agenda_advance(&sim->agenda, nanoseconds_of(until_us));
}

void sim_run_for(struct sim *sim, int64_t duration_us)
{
    int64_t until_us = sim_elapsed_us(sim) + duration_us;
    while (sim_step(sim, until_us)) {
    }
}

bool sim_run_until(struct sim *sim, bool (*condition)(void *context), void *context,
                   int64_t limit_us)
{
    int64_t until_us = sim_elapsed_us(sim) + limit_us;
    while (!condition(context)) {
        if (!sim_step(sim, until_us)) {
            return condition(context);
        }
    }
    return true;
}

/* By name, so that taking one machine out of a world leaves the others' luck alone. */
struct random machine_random(const struct sim_machine *machine, const char *purpose)
{
    return random_stream(random_stream(machine->sim->seed, machine->name).state, purpose);
}

struct sim_machine *sim_add_machine(struct sim *sim, const char *name)
{
    struct sim_machine *machine = NEW(struct sim_machine);
    machine->sim = sim;
    machine->name = text_copy(name);
    machine->entropy = machine_random(machine, "entropy");
    machine->scheduling = machine_random(machine, "scheduling");
    machine->drive = drive_new(machine_random(machine, "disk"));
    machine->uptime_at_start_us = random_between(&machine->scheduling, 1, 100000) * SECOND;
    ARRAY_PUSH(&sim->machines, machine);
    return machine;
}

void sim_set_clock(struct sim_machine *machine, struct host *caller, int64_t offset_us,
                   int64_t drift_ppm)
{
    machine->clock_set_at_us = process_now_ns(process_of(caller)) / 1000;
    machine->clock_offset_us = offset_us;
    machine->clock_drift_ppm = drift_ppm;
}

const char *sim_log(struct sim_machine *machine)
{
    return buffer_text(&machine->log);
}

static struct sim_mark *find_mark(const struct sim *sim, const char *path)
{
    ARRAY_EACH(mark, &sim->marks) {
        if (strcmp(mark->path, path) == 0) {
            return mark;
        }
    }
    return NULL;
}

void sim_count_mark(struct host *host, const char *path)
{
    struct sim_process *process = process_of(host);
    if (process_has_ended(process)) {
        return;
    }
    struct sim_mark *mark = find_mark(process->sim, path);
    if (mark != NULL) {
        mark->count++;
    } else {
        ARRAY_PUSH(&process->sim->marks, (struct sim_mark){path, 1});
    }
}

uint64_t sim_mark_count(const struct sim *sim, const char *path)
{
    const struct sim_mark *mark = find_mark(sim, path);
    return mark == NULL ? 0 : mark->count;
}

const struct sim_mark *sim_marks(const struct sim *sim, size_t *count)
{
    *count = sim->marks.count;
    return sim->marks.items;
}
