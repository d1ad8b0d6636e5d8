#include "harness/control/judge.h"

#include "harness/cli/cli.h"
#include "harness/history/trim.h"

#define WATCH_PERIOD_US (50 * MILLISECOND)
#define READ_SIZE (64 * KIB)

struct judge_job {
    const struct verdict_request *request; /* NULL to retire the history */
    verdict_handler *handler;
    void *context;
};

struct judge {
    struct host *host;
    size_t history_limit;
    struct run *run;
    struct run_result *result;
    struct timer *timer;
    ARRAY(struct judge_job) waiting;
    struct earlier trimmed;
    struct earlier before_resets;
    size_t earlier_verdicts;
    size_t earlier_failures;
    size_t reported; /* how many operations the last verdict covered */
    bool has_passed; /* whether it passed */

    /* The job in hand, while there is a stream. It gives a verdict, or else adds to `sum`. */
    struct snapshot *snapshot;
    struct socket *stream;
    struct buffer output;
    struct judge_job job;
    struct earlier *sum;
    size_t operations; /* that it adds */
    size_t covered;    /* all the operations since the reset, when it began */
};

static size_t operations_so_far(const struct judge *judge)
{
    return judge->result->history.dropped + judge->result->history.operations.count;
}

/* In the snapshot. Any report's files are the one thing that outlives it. */
static bool write_findings(void *context, struct sink *sink, struct error *error)
{
    struct judge *judge = context;
    if (judge->sum != NULL) {
        struct earlier found;
        earlier_make(&found, &judge->result->history);
        return sink->write(sink, (struct slice){(const char *)&found, sizeof found}, error);
    }
    struct verdict_request request = *judge->job.request;
    struct buffer text = {0};
    request.trimmed = &judge->trimmed;
    char status = (char)verdict_give(judge->result, &request, &text);
    return sink->write(sink, (struct slice){&status, 1}, error) &&
           sink->write(sink, buffer_slice(&text), error);
}

static void miss(struct earlier *sum, size_t operations)
{
    sum->operations += operations;
    sum->missed += operations;
}

static void tell(struct judge *judge, int status, const char *text)
{
    if (status != EXIT_BAD_INPUT) {
        judge->reported = judge->covered;
        judge->has_passed = status == EXIT_AS_EXPECTED;
    }
    judge->job.handler(judge->job.context, status, text);
}

static void deliver(struct judge *judge, const struct error *error)
{
    if (judge->sum == NULL && error != NULL) {
        tell(judge, EXIT_BAD_INPUT, error->message);
    } else if (judge->sum == NULL) {
        tell(judge, judge->output.data[0], buffer_text(&judge->output) + 1);
    } else if (error != NULL) {
        miss(judge->sum, judge->operations);
    } else {
        struct earlier found;
        memcpy(&found, judge->output.data, sizeof found);
        earlier_add(judge->sum, &found);
    }
    buffer_free(&judge->output);
}

static void on_output(void *context, unsigned events)
{
    (void)events;
    struct judge *judge = context;
    struct error ignored;
    enum io_status status = IO_DONE;
    while (status == IO_DONE) {
        status = socket_receive(judge->stream, &judge->output, READ_SIZE, &ignored);
    }
    if (status != IO_WAIT) {
        socket_watch(judge->stream, 0);
    }
}

static void on_snapshot_done(void *context, const struct error *error)
{
    struct judge *judge = context;
    on_output(judge, SOCKET_READABLE);
    socket_close(judge->stream);
    judge->stream = NULL;
    deliver(judge, error);
    timer_start(judge->timer, 0);
}

static void start_snapshot(struct judge *judge, struct earlier *sum)
{
    const struct history *history = &judge->result->history;
    struct snapshot_request request = {
        .write = write_findings, .done = on_snapshot_done, .context = judge};
    struct error error;
    judge->sum = sum;
    judge->covered = operations_so_far(judge);
    judge->operations = history->operations.count - history->kept.count;
    judge->snapshot = host_start_snapshot(judge->host, &request, &error);
    if (judge->snapshot == NULL) {
        deliver(judge, &error);
        return;
    }
    judge->stream = judge->snapshot->stream;
    judge->stream->on_ready = on_output;
    judge->stream->context = judge;
    socket_watch(judge->stream, SOCKET_READABLE);
}

static void retire(struct judge *judge)
{
    if (operations_so_far(judge) > judge->reported) {
        earlier_add(&judge->before_resets, &judge->trimmed);
        start_snapshot(judge, &judge->before_resets);
    } else if (judge->reported > 0) {
        judge->earlier_verdicts++;
        judge->earlier_failures += !judge->has_passed;
    }
    judge->trimmed = (struct earlier){0};
    judge->reported = operations_so_far(judge);
    judge->job.handler(judge->job.context, EXIT_AS_EXPECTED, "");
}

static void take_job(struct judge *judge)
{
    judge->job = judge->waiting.items[0];
    ARRAY_REMOVE(&judge->waiting, 0);
    if (judge->job.request == NULL) {
        retire(judge);
    } else {
        start_snapshot(judge, NULL);
    }
}

/* While the checks are busy the history may grow to twice its limit, and no further. */
static void trim_if_full(struct judge *judge)
{
    const struct history *history = &judge->result->history;
    size_t limit = judge->history_limit;
    if (limit == 0 || history_size(history) <= (judge_is_idle(judge) ? limit : 2 * limit)) {
        return;
    }
    if (judge_is_idle(judge)) {
        start_snapshot(judge, &judge->trimmed);
    } else {
        miss(&judge->trimmed, history->operations.count - history->kept.count);
    }
    run_trim(judge->run, limit / 4);
}

static void on_timer(void *context)
{
    struct judge *judge = context;
    if (judge->run == NULL) {
        return;
    }
    while (judge_is_idle(judge) && judge->waiting.count > 0) {
        take_job(judge);
    }
    if (!run_is_over(judge->run)) {
        trim_if_full(judge);
    }
    timer_start(judge->timer, WATCH_PERIOD_US);
}

void judge_give_verdict(struct judge *judge, const struct verdict_request *request,
                        verdict_handler *handler, void *context)
{
    ARRAY_PUSH(&judge->waiting, (struct judge_job){request, handler, context});
    timer_start(judge->timer, 0);
}

void judge_retire(struct judge *judge, verdict_handler *handler, void *context)
{
    judge_give_verdict(judge, NULL, handler, context);
}

bool judge_is_idle(const struct judge *judge)
{
    return judge->stream == NULL;
}

void judge_add_findings(const struct judge *judge, struct verdict_request *request)
{
    request->earlier_verdicts = judge->earlier_verdicts;
    request->earlier_failures = judge->earlier_failures;
    request->trimmed = &judge->trimmed;
    request->before_resets = &judge->before_resets;
}

static void cancel(struct judge *judge)
{
    if (!judge_is_idle(judge)) {
        host_cancel_snapshot(judge->host, judge->snapshot);
        socket_close(judge->stream);
        judge->stream = NULL;
        buffer_free(&judge->output);
    }
}

void judge_attach(struct judge *judge, struct run *run, struct run_result *result)
{
    judge->run = run;
    judge->result = result;
    judge->reported = 0;
    timer_start(judge->timer, WATCH_PERIOD_US);
}

void judge_detach(struct judge *judge)
{
    if (judge->sum == NULL) {
        cancel(judge);
    }
    judge->waiting.count = 0;
    judge->run = NULL;
}

struct judge *judge_new(struct host *host, size_t history_limit)
{
    struct judge *judge = NEW(struct judge);
    judge->host = host;
    judge->history_limit = history_limit;
    judge->timer = timer_new(host, on_timer, judge);
    return judge;
}

void judge_free(struct judge *judge)
{
    if (judge != NULL) {
        cancel(judge);
        timer_free(judge->timer);
        ARRAY_FREE(&judge->waiting);
        free(judge);
    }
}
