/* Snapshots: written to memory at once, and released piece by piece over virtual time. */
#include <errno.h>

#include "harness/cluster/sim/world.h"

enum {
    FORK_COST_NS = 300000,
    COST_PER_BYTE_NS = 4,
    FEWEST_PIECES = 3, /* so that even a small snapshot can be cut short */
    LARGEST_PIECE = 64 * KIB,
};

struct sim_snapshot {
    struct snapshot snapshot;
    struct snapshot_request request;
    struct sink sink;
    struct buffer bytes;
    size_t piece_size;
    int64_t piece_ns;
    struct socket *outlet; /* the other end of the stream */
    struct alarm alarm;
    bool synced;
    bool failed;
    struct error error;
};

static bool collect(struct sink *sink, struct slice bytes, struct error *error)
{
    (void)error;
    buffer_append(&CONTAINER_OF(sink, struct sim_snapshot, sink)->bytes, bytes);
    return true;
}

void sim_cancel_snapshot(struct host *host, struct snapshot *snapshot)
{
    (void)host;
    struct sim_snapshot *self = CONTAINER_OF(snapshot, struct sim_snapshot, snapshot);
    alarm_cancel(&self->alarm);
    socket_close(self->outlet);
    buffer_free(&self->bytes);
    free(self);
}

static void give_up(struct sim_snapshot *self)
{
    self->failed = true;
    buffer_clear(&self->bytes);
}

static struct slice next_piece(const struct sim_snapshot *self)
{
    return slice_head(buffer_slice(&self->bytes), self->piece_size);
}

static void release_to_file(struct sim_snapshot *self)
{
    struct slice piece = next_piece(self);
    buffer_consume(&self->bytes, piece.length);
    if (!file_write(self->request.file, &piece, &self->error) ||
        (self->bytes.length == 0 && !self->failed &&
         !file_sync(self->request.file, &self->error))) {
        give_up(self);
    }
    self->synced = self->bytes.length == 0;
}

/* False when the reader has to make room first. */
static bool release_to_stream(struct sim_snapshot *self)
{
    struct io_result result = socket_write(self->outlet, next_piece(self), &self->error);
    buffer_consume(&self->bytes, result.count);
    if (result.status == IO_FAILED) {
        give_up(self);
    }
    return result.status != IO_WAIT;
}

static void on_room(void *context, unsigned events)
{
    (void)events;
    struct sim_snapshot *self = context;
    socket_watch(self->outlet, 0);
    task_ready(&self->alarm.task);
}

static void advance(struct sim_task *task)
{
    struct sim_snapshot *self = CONTAINER_OF(task, struct sim_snapshot, alarm.task);
    struct sim_process *process = task->process;
    if (self->request.file != NULL && !self->synced) {
        int64_t billed_ns = 0;
        process->background_ns = &billed_ns;
        release_to_file(self);
        process->background_ns = NULL;
        alarm_set(&self->alarm, self->piece_ns + billed_ns);
    } else if (self->bytes.length == 0) {
        self->request.done(self->request.context, self->failed ? &self->error : NULL);
        sim_cancel_snapshot(&process->host, &self->snapshot);
    } else if (release_to_stream(self)) {
        alarm_set(&self->alarm, self->piece_ns);
    } else {
        socket_watch(self->outlet, SOCKET_WRITABLE);
    }
}

static void open_stream(struct sim_snapshot *self, struct sim_process *process)
{
    struct socket *ends[2];
    network_socket_pair(process, ends);
    self->snapshot.stream = ends[0];
    self->outlet = ends[1];
    self->outlet->on_ready = on_room;
    self->outlet->context = self;
}

/* Returns how long the child of a real fork would take. */
static int64_t write_in_background(struct sim_snapshot *self, struct sim_process *process)
{
    struct sim_machine *machine = process->machine;
    int64_t duration_ns = random_between(&machine->scheduling, 1000000, 10000000) +
                          nanoseconds_of(sim_disk(machine).snapshot_delay_us);
    process->background_ns = &duration_ns;
    self->failed = !self->request.write(self->request.context, &self->sink, &self->error);
    process->background_ns = NULL;
    return duration_ns + (int64_t)self->bytes.length * COST_PER_BYTE_NS;
}

struct snapshot *sim_start_snapshot(struct host *host, const struct snapshot_request *request,
                                    struct error *error)
{
    struct sim_process *process = process_of(host);
    bool fails = sim_disk(process->machine).snapshots_fail;
    if (fails && random_chance(&process->machine->scheduling, 0.5)) {
        error_format(error, ENOMEM, "cannot fork");
        return NULL;
    }
    struct sim_snapshot *self = NEW(struct sim_snapshot);
    self->request = *request;
    self->sink.write = collect;
    if (request->file == NULL) {
        open_stream(self, process);
    }
    process_bill(process, FORK_COST_NS);
    int64_t duration_ns = write_in_background(self, process);
    if (fails) {
        buffer_truncate(&self->bytes, self->bytes.length / 2);
        error_format(&self->error, 0, "its process was killed");
        self->failed = true;
    }
    self->piece_size = MIN(self->bytes.length / FEWEST_PIECES + 1, (size_t)LARGEST_PIECE);
    self->piece_ns = duration_ns / (int64_t)(self->bytes.length / self->piece_size + 2);
    alarm_init(&self->alarm, process, advance);
    alarm_set(&self->alarm, self->piece_ns);
    return &self->snapshot;
}
