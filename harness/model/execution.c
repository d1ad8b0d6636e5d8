#include "harness/model/execution.h"

#include "harness/model/errors.h"
#include "harness/model/key.h"

enum stop {
    STOP_WITH_ERROR = 1,
    STOP_REJECTED,
    STOP_NOT_UNDERSTOOD,
    STOP_OPAQUE,
    STOP_NEEDING_KEY,
};

void stop_with_error(struct execution *run, const char *error)
{
    run->error = error;
    longjmp(run->stop, STOP_WITH_ERROR);
}

void stop_rejected(struct execution *run, const char *error)
{
    run->error = error;
    longjmp(run->stop, STOP_REJECTED);
}

void stop_not_understood(struct execution *run)
{
    longjmp(run->stop, STOP_NOT_UNDERSTOOD);
}

static bool shows_error(const struct execution *run)
{
    return run->shown != NULL && run->shown->type == RESP_ERROR;
}

void allow_error(struct execution *run, bool is_allowed)
{
    if (is_allowed && shows_error(run)) {
        stop_rejected(run, ERROR_SYNTAX);
    }
}

void stop_opaque(struct execution *run)
{
    longjmp(run->stop, STOP_OPAQUE);
}

void stop_needing_key(struct execution *run)
{
    longjmp(run->stop, STOP_NEEDING_KEY);
}

size_t attempt_choose(struct attempt *attempt, uint64_t count)
{
    if (count == 1) {
        return 0;
    }
    bool is_answered = attempt->request->calls[0].reply != NULL;
    if (count > (is_answered ? MOST_ATTEMPTS : MOST_UNANSWERED_OPTIONS) ||
        attempt->chosen == MOST_CHOICES) {
        attempt->status = MODEL_NOT_UNDERSTOOD;
        return 0;
    }
    if (attempt->chosen >= attempt->planned) {
        attempt->trail[attempt->chosen] = (struct choice){0, (uint32_t)count};
    }
    return attempt->trail[attempt->chosen++].taken;
}

size_t choose(struct execution *run, uint64_t count)
{
    size_t taken = attempt_choose(run->attempt, count);
    if (run->attempt->status != MODEL_DONE) {
        stop_not_understood(run);
    }
    return taken;
}

bool choose_whether(struct execution *run, bool may_be_so, bool may_not_be_so)
{
    return may_be_so && may_not_be_so ? choose(run, 2) == 1 : may_be_so;
}

int64_t choose_number(struct execution *run, const struct resp_value *shown, struct range range)
{
    int64_t number;
    if (run->is_in_script) {
        uint64_t width = (uint64_t)range.high - (uint64_t)range.low;
        return range.low + (int64_t)choose(run, MIN(width, MOST_ATTEMPTS) + 1);
    }
    return shown_integer(shown, &number) ? MAX(range.low, MIN(number, range.high)) : range.low;
}

bool shown_agrees(struct execution *run, struct answer answer, const struct resp_value *shown)
{
    return shown != NULL && answer_agrees(run->scratch, &answer, shown, &run->attempt->is_guess);
}

static void blur_key(void *context, int db, struct slice name, bool is_written)
{
    struct execution *run = context;
    const struct model_command *command = run->call->command;
    struct key *key = key_in(run, db, name);
    const struct model_value *old = key_value(key);
    if (!is_written) {
        return;
    }
    if (command->flags & MODEL_TIMED && command->type == MODEL_STRING) {
        key_write(key, value_opaque(run, MODEL_ANY_TYPE, true, DEADLINE_UNKNOWN));
    } else if (old == NULL || (command->flags & MODEL_STORES)) {
        key_write(key, value_opaque(run, command->type, true, DEADLINE_NONE));
    } else if (old->type == command->type || old->type == MODEL_ANY_TYPE ||
               command->type == MODEL_ANY_TYPE) {
        bool stays = command->type == MODEL_STRING || command->type == MODEL_STREAM;
        key_write(key, value_opaque(run, old->type, !stays, old->deadline));
    }
}

/* Without a reply it may have failed, which matters if it would have cleared a deadline. */
static struct answer run_opaquely(struct execution *run)
{
    const struct model_call *call = run->call;
    bool may_have_failed = run->shown == NULL && (call->command->flags & MODEL_STORES);
    if (!shows_error(run) && !choose_whether(run, may_have_failed, true)) {
        model_command_keys(call->command, call->db, call->args, call->count, blur_key, run);
    }
    return answer_of_kind(ANSWER_UNKNOWN);
}

static struct answer run_command(struct execution *run)
{
    const struct model_command *command = run->call->command;
    if (command->run != NULL) {
        return command->run(run);
    }
    bool has_no_bounds = command->flags & (MODEL_SCRIPT | MODEL_DATABASE);
    if (has_no_bounds && (command->flags & MODEL_WRITES)) {
        stop_not_understood(run);
    }
    if (command->flags & MODEL_NO_DATA) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    return run_opaquely(run);
}

static struct answer end_attempt(struct attempt *attempt, enum model_status status)
{
    attempt->status = status;
    return answer_of_kind(ANSWER_OTHER);
}

static struct answer run_to_stop(struct execution *run)
{
    switch (setjmp(run->stop)) {
    case 0:
        return run_command(run);
    case STOP_OPAQUE:
        return run_opaquely(run);
    case STOP_NEEDING_KEY:
        return end_attempt(run->attempt, MODEL_NEEDS_KEY);
    case STOP_REJECTED:
        /* A server may answer before it has looked at every argument. */
        if (run->attempt->has_succeeded) {
            return end_attempt(run->attempt, MODEL_NOT_UNDERSTOOD);
        }
        return answer_error(slice_of(run->error));
    case STOP_WITH_ERROR:
        return answer_error(slice_of(run->error));
    default:
        /* Whatever it meant, a command that fails changes nothing. A script may have. */
        if (shows_error(run) && run->attempt->status == MODEL_DONE &&
            !(run->call->command->flags & MODEL_SCRIPT)) {
            return answer_error(run->shown->text);
        }
        return end_attempt(run->attempt, MODEL_NOT_UNDERSTOOD);
    }
}

struct answer execute(struct attempt *attempt, const struct model_call *call, bool is_in_script)
{
    if (!is_in_script) {
        attempt->has_succeeded = call->reply != NULL && call->reply->type != RESP_ERROR;
    }
    if (call->reply != NULL && call->reply->type == RESP_ERROR) {
        switch (error_meaning(call->command, call->reply, attempt->request->is_strict)) {
        case ERROR_TELLS_NOTHING:
            return answer_error(call->reply->text);
        case ERROR_HIDES_EFFECTS:
            return end_attempt(attempt, MODEL_NOT_UNDERSTOOD);
        case ERROR_TELLS_OF_DATA:
            break;
        }
    }
    /* Member by member, as clearing `stop` would cost as much as a GET. */
    struct execution run;
    run.attempt = attempt;
    run.kept = attempt->kept;
    run.scratch = attempt->scratch;
    run.call = call;
    run.shown = call->reply;
    run.variant = call->command->variant;
    run.next = 1;
    run.is_in_script = is_in_script;
    return run_to_stop(&run);
}
