#include "harness/run/steps/marker.h"

#include "base/number.h"

static const struct {
    const char *command;
    bool is_on_replica;
    enum resp_type awaited;
} stages[] = {
    {"SET", false, RESP_STATUS},
    {"GET", true, RESP_BULK},
    {"DEL", false, RESP_INTEGER},
    {"GET", true, RESP_NULL},
};

bool marker_has_passed(const struct marker *marker)
{
    return marker->stage == COUNT_OF(stages);
}

void marker_ask(struct task *task, const struct marker *marker, task_reply_action *then)
{
    char token[NUMBER_TEXT_SIZE];
    char *key = text_format(MARKER_PREFIX "%s", task_name_of(task, marker->replica));
    struct slice args[] = {slice_of(stages[marker->stage].command), slice_of(key),
                           format_int64(token, marker->token)};
    size_t node = stages[marker->stage].is_on_replica ? marker->replica : marker->source;
    task_try(task, task_connection(task, node),
             (struct command_line){args, marker->stage == 0 ? 3 : 2}, then);
    free(key);
}

bool marker_take_reply(struct marker *marker, const struct resp_value *reply)
{
    char token[NUMBER_TEXT_SIZE];
    bool is_awaited =
        reply != NULL && reply->type == stages[marker->stage].awaited &&
        (reply->type != RESP_BULK || slice_equal(reply->text, format_int64(token, marker->token)));
    marker->stage += is_awaited;
    return is_awaited;
}
