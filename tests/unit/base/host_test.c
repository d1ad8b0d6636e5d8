/* What base/host.h promises of turns, timers, jobs and snapshots, on both hosts. */
#include "host/system_host.h"
#include "tests/support/host_rig.h"

struct note {
    struct buffer *diary;
    char letter;
    struct timer *timer;
    struct note *victim;
};

static void write_note(void *context)
{
    struct note *note = context;
    buffer_append_byte(note->diary, note->letter);
    if (note->victim != NULL) {
        timer_free(note->victim->timer);
        note->victim->timer = NULL;
    }
}

static void start_note(struct host_rig *rig, struct note *note, int64_t delay_us)
{
    note->timer = timer_new(rig->host, write_note, note);
    timer_start(note->timer, delay_us);
}

HOST_CONTRACT(timers_fire_once_in_order_and_never_early)
{
    struct buffer diary = {0};
    struct note notes[] = {{.diary = &diary, .letter = 'a'},
                           {.diary = &diary, .letter = 'b'},
                           {.diary = &diary, .letter = 'c'},
                           {.diary = &diary, .letter = 'x'}};
    struct mono_time start = host_now(rig->host);
    start_note(rig, &notes[2], 0);
    start_note(rig, &notes[0], 0);
    start_note(rig, &notes[1], 2 * MILLISECOND);
    timer_start(notes[2].timer, 5 * MILLISECOND);
    start_note(rig, &notes[3], 0);
    timer_stop(notes[3].timer);
    while (diary.length < 3) {
        host_rig_turn(rig);
    }
    cr_assert_geq(mono_elapsed(start, host_now(rig->host)), 5 * MILLISECOND);
    timer_start(notes[3].timer, INT64_MAX);
    host_rig_run_for(rig, 10 * MILLISECOND);
    cr_assert_str_eq(buffer_text(&diary), "abc");
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        timer_free(notes[i].timer);
    }
    buffer_free(&diary);
}

HOST_CONTRACT(a_handler_may_free_a_timer_that_is_due_or_its_own)
{
    struct buffer diary = {0};
    struct note notes[] = {{.diary = &diary, .letter = 'a', .victim = &notes[1]},
                           {.diary = &diary, .letter = 'x'},
                           {.diary = &diary, .letter = 'b', .victim = &notes[2]}};
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        start_note(rig, &notes[i], 0);
    }
    host_rig_run_for(rig, MILLISECOND);
    cr_assert_str_eq(buffer_text(&diary), "ab");
    timer_free(notes[0].timer);
    buffer_free(&diary);
}

static void write_note_and_restart(void *context)
{
    struct note *note = context;
    write_note(note);
    timer_start(note->timer, 0);
}

HOST_CONTRACT(a_timer_without_delay_waits_for_the_turn_handler)
{
    struct buffer diary = {0};
    struct note tick = {.diary = &diary, .letter = 't'};
    rig->host->program = &(struct note){.diary = &diary, .letter = '.'};
    rig->host->end_turn = write_note;
    while (diary.length == 0) {
        host_rig_turn(rig);
    }
    tick.timer = timer_new(rig->host, write_note_and_restart, &tick);
    timer_start(tick.timer, 0);
    while (diary.length < 7) {
        host_rig_turn(rig);
    }
    cr_assert_str_eq(buffer_text(&diary), ".t.t.t.");
    timer_free(tick.timer);
    buffer_free(&diary);
}

static void stop_with_seven(void *host)
{
    host_stop(host, 7);
}

HOST_CONTRACT(stopping_finishes_the_turn_and_keeps_the_status)
{
    struct buffer diary = {0};
    rig->host->program = &(struct note){.diary = &diary, .letter = '.'};
    rig->host->end_turn = write_note;
    struct timer *timer = timer_new(rig->host, stop_with_seven, rig->host);
    timer_start(timer, 0);
    if (rig->sim != NULL) {
        sim_run_for(rig->sim, SECOND);
        cr_assert_not(sim_is_running(rig->machine));
    }
    cr_assert_eq(rig->sim ? sim_last_exit(rig->machine).status : system_host_run(rig->host), 7);
    cr_assert_gt(diary.length, 0);
    timer_free(timer);
    buffer_free(&diary);
}

HOST_CONTRACT(entropy_varies_and_the_date_is_plausible)
{
    cr_assert_neq(host_entropy(rig->host), host_entropy(rig->host));
    cr_assert_gt(host_wall_time(rig->host).ms, INT64_C(1600000000000));
    cr_assert_gt(host_usage(rig->host).process_id, 0);
}

struct chore {
    struct job job;
    struct host *host;
    int *worked;
    int *finished;
    int worked_as;
    int finished_as;
    struct chore *sequel;
};

static void work_on_chore(struct job *job)
{
    struct chore *chore = CONTAINER_OF(job, struct chore, job);
    chore->worked_as = ++*chore->worked;
}

static void finish_chore(struct job *job)
{
    struct chore *chore = CONTAINER_OF(job, struct chore, job);
    cr_assert_gt(chore->worked_as, 0);
    chore->finished_as = ++*chore->finished;
    if (chore->sequel != NULL) {
        host_submit_job(chore->host, JOB_QUEUE_FREE, &chore->sequel->job);
    }
}

static struct chore new_chore(struct host_rig *rig, int *worked, int *finished)
{
    return (struct chore){.job = {.work = work_on_chore, .done = finish_chore},
                          .host = rig->host,
                          .worked = worked,
                          .finished = finished};
}

HOST_CONTRACT(jobs_of_one_queue_run_in_order)
{
    int worked = 0;
    int finished = 0;
    struct chore chores[100];
    for (size_t i = 0; i < COUNT_OF(chores); i++) {
        chores[i] = new_chore(rig, &worked, &finished);
        host_submit_job(rig->host, JOB_QUEUE_DISK, &chores[i].job);
    }
    cr_assert_eq(finished, 0);
    while (finished < 100) {
        host_rig_turn(rig);
    }
    for (int i = 0; i < 100; i++) {
        cr_assert(chores[i].worked_as == i + 1 && chores[i].finished_as == i + 1);
    }
}

HOST_CONTRACT(finishing_jobs_includes_those_that_they_submit)
{
    int worked = 0;
    int finished = 0;
    struct chore second = new_chore(rig, &worked, &finished);
    struct chore first = second;
    first.sequel = &second;
    host_submit_job(rig->host, JOB_QUEUE_DISK, &first.job);
    host_finish_jobs(rig->host);
    cr_assert_eq(second.finished_as, 2);
    host_rig_run_for(rig, MILLISECOND);
    cr_assert_eq(finished, 2);
}

struct subject {
    struct buffer bytes;
    const char *complaint;
    int endings;
    struct error error;
};

static bool write_subject(void *context, struct sink *sink, struct error *error)
{
    struct subject *subject = context;
    return sink->write(sink, buffer_slice(&subject->bytes), error) &&
           (subject->complaint == NULL || error_set(error, "%s", subject->complaint));
}

static void end_subject(void *context, const struct error *error)
{
    struct subject *subject = context;
    subject->endings++;
    subject->error = error != NULL ? *error : (struct error){0};
}

static struct snapshot *photograph(struct host_rig *rig, struct subject *subject, struct file *file)
{
    struct snapshot_request request = {write_subject, file, end_subject, subject};
    struct snapshot *snapshot = host_start_snapshot(rig->host, &request, &rig->error);
    cr_assert_not_null(snapshot, "%s", rig->error.message);
    return snapshot;
}

static void await_ending(struct host_rig *rig, struct subject *subject)
{
    while (subject->endings == 0) {
        host_rig_turn(rig);
    }
    buffer_free(&subject->bytes);
}

HOST_CONTRACT(snapshots_see_memory_as_it_was_when_they_started)
{
    struct buffer original = patterned_bytes(3 * MIB);
    struct subject streamed = {.bytes = patterned_bytes(3 * MIB)};
    struct subject saved = {.bytes = patterned_bytes(3 * MIB)};
    struct file *file = disk_open(rig->host, "dump", FILE_CREATE, &rig->error);
    struct speaker speaker;
    speaker_open(&speaker, photograph(rig, &streamed, NULL)->stream);
    photograph(rig, &saved, file);
    memset(streamed.bytes.data, 0, streamed.bytes.length);
    memset(saved.bytes.data, 0, saved.bytes.length);

    await_ending(rig, &saved);
    await_ending(rig, &streamed);
    while (speaker.ending == IO_DONE) {
        host_rig_turn(rig);
    }
    cr_assert_str_empty(saved.error.message);
    cr_assert_str_empty(streamed.error.message);
    cr_assert_eq(speaker.ending, IO_CLOSED);
    cr_assert(slice_equal(buffer_slice(&speaker.received), buffer_slice(&original)));
    cr_assert(disk_read_file(rig->host, "dump", 4 * MIB, &saved.bytes, &rig->error));
    cr_assert(slice_equal(buffer_slice(&saved.bytes), buffer_slice(&original)));
    file_close(file);
    speaker_close(&speaker);
    buffer_free(&saved.bytes);
    buffer_free(&original);
}

HOST_CONTRACT(a_snapshot_reports_its_writers_error)
{
    struct subject subject = {.bytes = patterned_bytes(10), .complaint = "a value is too large"};
    struct file *file = disk_open(rig->host, "dump", FILE_CREATE, &rig->error);
    photograph(rig, &subject, file);
    await_ending(rig, &subject);
    cr_assert_str_eq(subject.error.message, "a value is too large");
    file_close(file);
}

HOST_CONTRACT(a_snapshot_waits_for_its_reader_and_fails_without_one)
{
    struct subject subject = {.bytes = patterned_bytes(3 * MIB)};
    struct socket *stream = photograph(rig, &subject, NULL)->stream;
    host_rig_run_for(rig, 50 * MILLISECOND);
    cr_assert_eq(subject.endings, 0);
    socket_close(stream);
    await_ending(rig, &subject);
    cr_assert_str_not_empty(subject.error.message);
}

HOST_CONTRACT(a_cancelled_snapshot_ends_its_stream_and_says_nothing)
{
    struct subject subject = {.bytes = patterned_bytes(3 * MIB)};
    struct snapshot *snapshot = photograph(rig, &subject, NULL);
    struct speaker speaker;
    speaker_open(&speaker, snapshot->stream);
    host_cancel_snapshot(rig->host, snapshot);
    while (speaker.ending == IO_DONE) {
        host_rig_turn(rig);
    }
    cr_assert_lt(speaker.received.length, subject.bytes.length);
    cr_assert_eq(subject.endings, 0);
    speaker_close(&speaker);
    buffer_free(&subject.bytes);
}

HOST_CONTRACT(a_running_snapshot_keeps_no_connection_open)
{
    struct socket *caller;
    struct socket *callee;
    host_rig_pair(rig, &caller, &callee);
    struct subject subject = {.bytes = patterned_bytes(3 * MIB)};
    struct snapshot *snapshot = photograph(rig, &subject, NULL);
    socket_close(callee);
    struct speaker speaker;
    speaker_open(&speaker, caller);
    while (speaker.ending == IO_DONE) {
        host_rig_turn(rig);
    }
    cr_assert_eq(subject.endings, 0);
    socket_close(snapshot->stream);
    host_cancel_snapshot(rig->host, snapshot);
    speaker_close(&speaker);
    buffer_free(&subject.bytes);
}
