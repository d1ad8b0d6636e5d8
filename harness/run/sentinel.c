/* Sets up the Sentinels of a scenario. The failovers are all theirs. */
#include <inttypes.h>

#include "base/words.h"
#include "harness/run/steps/steps.h"
#include "harness/scenario/topology.h"
#include "harness/wire/election.h"
#include "harness/wire/reply.h"

#define MEET_WITHIN_US (60 * SECOND)

/* A Sentinel's config file, in the order that it must have. */
struct directives {
    ARRAY(struct setting) list;
    ARRAY(char *) texts;
};

/* Takes the value. */
static void add(struct directives *directives, const char *name, char *value)
{
    ARRAY_PUSH(&directives->list, (struct setting){name, ARRAY_PUSH(&directives->texts, value), 0});
}

/* As in the file of a Sentinel that has run before. To discover them would take it seconds. */
static bool add_member(struct directives *directives, const struct task *task, size_t member,
                       const char *quorum, struct error *error)
{
    const struct stage *stage = &task->run->stage;
    struct address address;
    char id[SENTINEL_ID_SIZE];
    if (!proxy_address(task->run->proxy, NODE_NONE, member, &address, error)) {
        return false;
    }
    election_id_of(member, id);
    if (member == stage->primary) {
        add(directives, "sentinel monitor",
            text_format(SENTINEL_SERVICE " %s %u %s", address.host, address.port, quorum));
    } else if (member == task->step.node) {
        add(directives, "sentinel myid", text_copy(id));
        add(directives, "sentinel announce-ip", text_copy(address.host));
        add(directives, "sentinel announce-port", text_format("%u", address.port));
    } else if (scenario_is_sentinel(stage->scenario, member)) {
        add(directives, "sentinel known-sentinel",
            text_format(SENTINEL_SERVICE " %s %u %s", address.host, address.port, id));
    } else if (stage->nodes[member].upstream == stage->primary) {
        add(directives, "sentinel known-replica",
            text_format(SENTINEL_SERVICE " %s %u", address.host, address.port));
    }
    return true;
}

static void add_setting(struct directives *directives, struct setting setting)
{
    if (!setting_is_for_sentinels(setting.name)) {
        ARRAY_PUSH(&directives->list, setting);
    } else if (strcmp(setting.name, SENTINEL_PREFIX "quorum") != 0) {
        char *name = text_format("sentinel %s", setting.name + strlen(SENTINEL_PREFIX));
        add(directives, ARRAY_PUSH(&directives->texts, name),
            text_format(SENTINEL_SERVICE " %s", setting.value));
    }
}

static void add_passwords(struct directives *directives, const struct stage *stage)
{
    const char *of_primary = stage_password(stage, stage->primary);
    if (of_primary != NULL) {
        struct buffer word = {0};
        append_word(&word, slice_of(of_primary));
        add(directives, "sentinel auth-pass",
            text_format(SENTINEL_SERVICE " %s", buffer_text(&word)));
        buffer_free(&word);
    }
    if (stage->password != NULL) {
        add(directives, "requirepass", text_copy(stage->password));
    }
}

void task_launch_sentinel(struct task *task, task_action *then)
{
    const struct stage *stage = &task->run->stage;
    size_t sentinel = task->step.node;
    struct node_config config = node_config_make(stage->scenario, task->run->request.variant,
                                                 sentinel, stage_server(stage, sentinel));
    const char *quorum =
        settings_value(node_config_settings(&config), SENTINEL_PREFIX "quorum", NULL);
    struct directives directives = {0};
    struct error error;
    bool ok = add_member(&directives, task, stage->primary, quorum, &error);
    for (size_t member = 0; ok && member < scenario_member_count(stage->scenario); member++) {
        ok = member == stage->primary || add_member(&directives, task, member, quorum, &error);
    }
    ARRAY_EACH(setting, &config.passed) {
        add_setting(&directives, *setting);
    }
    add_passwords(&directives, stage);
    struct settings all = {directives.list.items, directives.list.count};
    if (ok && run_boot(task->run, sentinel, all, &error)) {
        task_await_launch(task, then);
    } else {
        task_fail(task, "%s", error.message);
    }
    ARRAY_EACH(text, &directives.texts) {
        free(*text);
    }
    ARRAY_FREE(&directives.texts);
    ARRAY_FREE(&directives.list);
    node_config_free(&config);
}

/* Whether each of the listed members has this value. */
static bool all_have(const struct resp_value *members, const char *name, const char *value)
{
    for (size_t i = 0; members != NULL && i < members->count; i++) {
        if (!slice_is(reply_text_named(&members->items[i], name), value)) {
            return false;
        }
    }
    return members != NULL && members->type != RESP_ERROR;
}

static void ask_for(struct task *task, struct slice members, task_reply_action *then)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("SENTINEL"), members, SLICE(SENTINEL_SERVICE)), then);
}

static void ask_for_replicas(struct task *task);

static void ask_again(struct task *task)
{
    if (!task_retry(task, ask_for_replicas)) {
        task_fail(task, "%s did not reach the replicas and the other Sentinels",
                  task_name_of(task, task->step.node));
        run_append_log_tail(task->run, task->step.node, &task->details);
    }
}

static void on_sentinels(struct task *task, const struct resp_value *reply)
{
    (all_have(reply, "flags", "sentinel") ? task_succeed : ask_again)(task);
}

static void on_replicas(struct task *task, const struct resp_value *reply)
{
    if (all_have(reply, "master-link-status", "ok")) {
        ask_for(task, SLICE("SENTINELS"), on_sentinels);
    } else {
        ask_again(task);
    }
}

static void ask_for_replicas(struct task *task)
{
    ask_for(task, SLICE("REPLICAS"), on_replicas);
}

void await_sentinel(struct task *task)
{
    task_allow(task, MEET_WITHIN_US);
    ask_for_replicas(task);
}

/* A primary whose writes are paused for the last comparison would look dead to it. */
void retire_sentinel(struct task *task)
{
    struct stage *stage = &task->run->stage;
    if (stage->nodes[task->step.node].state == NODE_RUNNING) {
        stage->cluster->ops->signal(stage->cluster, task->step.node, NODE_PAUSE);
    }
    task_succeed(task);
}
