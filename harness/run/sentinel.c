/* Sets up the Redis Sentinels of a scenario. The failovers are all theirs. */
#include <inttypes.h>

#include "base/number.h"
#include "base/words.h"
#include "harness/run/steps/steps.h"
#include "harness/wire/reply.h"

/* Sentinels ask a primary for its replicas every ten seconds. */
#define MEET_WITHIN_US (60 * SECOND)

void start_sentinel(struct task *task)
{
    struct run *run = task->run;
    struct address primary;
    struct error error;
    if (!proxy_address(run->proxy, NODE_NONE, run->stage.primary, &primary, &error)) {
        task_fail(task, "%s", error.message);
        return;
    }
    char *monitor = text_format(SENTINEL_SERVICE " %s %u %" PRId64, primary.host, primary.port,
                                run->stage.scenario->sentinels / 2 + 1);
    const char *password = run->stage.password;
    struct buffer credentials = {0};
    buffer_append_text(&credentials, SENTINEL_SERVICE " ");
    append_word(&credentials, slice_of(password != NULL ? password : ""));
    const struct setting config[] = {
        {"sentinel monitor", monitor, 0},
        {"sentinel down-after-milliseconds", SENTINEL_SERVICE " 1000", 0},
        {"sentinel failover-timeout", SENTINEL_SERVICE " 3000", 0},
        {"sentinel auth-pass", buffer_text(&credentials), 0},
        {"requirepass", password, 0},
    };
    size_t count = COUNT_OF(config) - (password != NULL ? 0 : 2);
    task_launch(task, (struct settings){config, count}, task_succeed);
    buffer_free(&credentials);
    free(monitor);
}

static int64_t count_named(const struct resp_value *reply, const char *name)
{
    int64_t count = 0;
    parse_int64(reply_text_named(reply, name), &count);
    return count;
}

static int64_t count_replicas(const struct stage *stage)
{
    int64_t count = 0;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        count += stage->nodes[node].upstream == stage->primary;
    }
    return count;
}

static void ask_sentinel(struct task *task);

static void on_view(struct task *task, const struct resp_value *reply)
{
    const struct stage *stage = &task->run->stage;
    if (count_named(reply, "num-slaves") >= count_replicas(stage) &&
        count_named(reply, "num-other-sentinels") >= stage->scenario->sentinels - 1) {
        task_succeed(task);
    } else if (!task_retry(task, ask_sentinel)) {
        task_fail(task, "%s did not find the replicas and the other Sentinels",
                  task_name_of(task, task->step.node));
        run_append_log_tail(task->run, task->step.node, &task->details);
    }
}

static void ask_sentinel(struct task *task)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("SENTINEL"), SLICE("MASTER"), SLICE(SENTINEL_SERVICE)), on_view);
}

void await_sentinel(struct task *task)
{
    task_allow(task, MEET_WITHIN_US);
    ask_sentinel(task);
}
