/*
 * The move_slot step: marks a slot as importing and migrating, sends its keys over with MIGRATE,
 * and tells the primaries of its new owner. If it fails on the way, the same step goes on from
 * there.
 */
#include "harness/driver/cluster_nodes.h"
#include "harness/model/slot.h"
#include "harness/run/steps/client.h"
#include "harness/run/steps/steps.h"

#define KEYS_AT_ONCE "100"
#define MIGRATE_TIMEOUT_MS "5000"
#define REPLY_TIMEOUT_US (20 * SECOND)

struct slot_mover {
    int slot;
    char number[NUMBER_TEXT_SIZE];
    size_t from;
    size_t to;
    struct connection *recorded; /* to `from` */
    size_t told;                 /* how many nodes have had their turn to hear of the new owner */
};

static void free_mover(void *state)
{
    struct slot_mover *mover = state;
    connection_free(mover->recorded);
    free(mover);
}

static struct slice number_of(struct slot_mover *mover)
{
    return format_int64(mover->number, mover->slot);
}

/* As task_accept, and ends the event on failure. */
static bool accept_reply(struct task *task, const char *command, const struct resp_value *reply)
{
    bool ok = task_accept(task, command, reply);
    if (!ok && task->event != NO_EVENT) {
        run_end_event(task->run, task->event);
    }
    return ok;
}

static void set_slot(struct task *task, size_t node, struct slice state, size_t other,
                     task_reply_action *then)
{
    connection_set_timeout(task_connection(task, node), REPLY_TIMEOUT_US);
    task_try(task, task_connection(task, node),
             COMMAND(SLICE("CLUSTER"), SLICE("SETSLOT"), number_of(task->state), state,
                     slice_of(task->run->nodes[other].cluster_id)),
             then);
}

/* Those that do not listen hear of it by gossip. */
static void tell_next(struct task *task, const struct resp_value *reply)
{
    (void)reply;
    const struct stage *stage = &task->run->stage;
    struct slot_mover *mover = task->state;
    while (mover->told < stage->scenario->nodes.count) {
        size_t node = (mover->from + mover->told++) % stage->scenario->nodes.count;
        if (node != mover->to && stage->nodes[node].state == NODE_RUNNING &&
            stage->nodes[node].upstream == NODE_NONE) {
            set_slot(task, node, SLICE("NODE"), mover->to, tell_next);
            return;
        }
    }
    run_end_event(task->run, task->event);
    buffer_printf(&task->result, "slot %d moved from %s to %s", mover->slot,
                  task_name_of(task, mover->from), task_name_of(task, mover->to));
    task_succeed(task);
}

static void on_owned(struct task *task, const struct resp_value *reply)
{
    if (accept_reply(task, "CLUSTER SETSLOT", reply)) {
        tell_next(task, reply);
    }
}

static void list_keys(struct task *task);

static void on_migrated(struct task *task, const struct resp_value *reply)
{
    if (accept_reply(task, "MIGRATE", reply)) {
        list_keys(task);
    }
}

/* REPLACE, as an attempt that timed out may have left a copy. */
static void migrate(struct task *task, const struct resp_value *keys)
{
    const struct stage *stage = &task->run->stage;
    struct slot_mover *mover = task->state;
    const char *password = stage_password(stage, mover->to);
    char port[NUMBER_TEXT_SIZE];
    const struct slice head[] = {SLICE("MIGRATE"),
                                 SLICE(PROXY_HOST),
                                 format_int64(port, stage->nodes[mover->to].public_port),
                                 SLICE(""),
                                 SLICE("0"),
                                 SLICE(MIGRATE_TIMEOUT_MS),
                                 SLICE("REPLACE")};
    ARRAY(struct slice) words = {0};
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        ARRAY_PUSH(&words, head[i]);
    }
    if (password != NULL) {
        ARRAY_PUSH(&words, SLICE("AUTH"));
        ARRAY_PUSH(&words, slice_of(password));
    }
    ARRAY_PUSH(&words, SLICE("KEYS"));
    for (size_t i = 0; i < keys->count; i++) {
        ARRAY_PUSH(&words, keys->items[i].text);
    }

    task_try(task, mover->recorded, (struct command_line){words.items, words.count}, on_migrated);
    ARRAY_FREE(&words);
}

static void on_keys(struct task *task, const struct resp_value *reply)
{
    const struct slot_mover *mover = task->state;
    if (!accept_reply(task, "CLUSTER GETKEYSINSLOT", reply)) {
        return;
    }
    if (reply->count > 0) {
        migrate(task, reply);
    } else {
        set_slot(task, mover->to, SLICE("NODE"), mover->to, on_owned);
    }
}

static void list_keys(struct task *task)
{
    struct slot_mover *mover = task->state;
    task_try(
        task, task_connection(task, mover->from),
        COMMAND(SLICE("CLUSTER"), SLICE("GETKEYSINSLOT"), number_of(mover), SLICE(KEYS_AT_ONCE)),
        on_keys);
}

static void on_migrating(struct task *task, const struct resp_value *reply)
{
    const struct slot_mover *mover = task->state;
    const struct optional *finishes = &task->step.move.finishes;
    if (!accept_reply(task, "CLUSTER SETSLOT", reply)) {
        return;
    }
    if (!finishes->given || finishes->value != 0) {
        list_keys(task);
        return;
    }
    run_end_event(task->run, task->event);
    buffer_printf(&task->result, "slot %d is moving from %s to %s", mover->slot,
                  task_name_of(task, mover->from), task_name_of(task, mover->to));
    task_succeed(task);
}

static void on_importing(struct task *task, const struct resp_value *reply)
{
    const struct slot_mover *mover = task->state;
    if (accept_reply(task, "CLUSTER SETSLOT", reply)) {
        set_slot(task, mover->from, SLICE("MIGRATING"), mover->to, on_migrating);
    }
}

static void begin_move(struct task *task)
{
    struct run *run = task->run;
    struct slot_mover *mover = task->state;
    char *text = text_format("slot %d", mover->slot);
    task->event = run_begin_event(run, EVENT_MOVE_SLOT, mover->from, mover->to, slice_of(text));
    free(text);
    mover->recorded = connection_new(
        &run->stage, mover->from,
        script_client_of(run, &(struct step){.node = mover->from, .client = "operator"})->client,
        REPLY_TIMEOUT_US);
    set_slot(task, mover->to, SLICE("IMPORTING"), mover->from, on_importing);
}

/* To change course would strand the keys that have left. */
static void on_owners_view(struct task *task, const struct resp_value *reply)
{
    const struct slot_mover *mover = task->state;
    struct cluster_node owner;
    if (!accept_reply(task, "CLUSTER NODES", reply)) {
        return;
    }
    size_t recipient =
        cluster_nodes_find(reply->text, SLICE(""), &owner)
            ? run_node_with_id(task->run, cluster_node_recipient(&owner, mover->slot))
            : NODE_NONE;
    const struct stage_node *nodes = task->run->stage.nodes;
    if (recipient != NODE_NONE && nodes[recipient].shard != nodes[mover->to].shard) {
        task_fail(task, "slot %d is on its way to %s; finish that move first", mover->slot,
                  task_name_of(task, recipient));
    } else {
        begin_move(task);
    }
}

static size_t owner_in(const struct run *run, struct slice view, int slot)
{
    for (struct cluster_node each; cluster_nodes_take(&view, &each);) {
        if (cluster_node_owns(&each, slot)) {
            return run_node_with_id(run, each.id);
        }
    }
    return NODE_NONE;
}

static void ask_for_view(struct task *task, size_t node, task_reply_action *then)
{
    if (task->run->stage.nodes[node].state == NODE_RUNNING) {
        task_try(task, task_connection(task, node), COMMAND(SLICE("CLUSTER"), SLICE("NODES")),
                 then);
    } else {
        task_fail(task, "the slot cannot move, as %s is not running", task_name_of(task, node));
    }
}

static void on_recipients_view(struct task *task, const struct resp_value *reply)
{
    struct slot_mover *mover = task->state;
    if (!accept_reply(task, "CLUSTER NODES", reply)) {
        return;
    }
    mover->from = owner_in(task->run, reply->text, mover->slot);
    if (mover->from == NODE_NONE) {
        task_fail(task, "%s knows of no owner of slot %d", task_name_of(task, mover->to),
                  mover->slot);
    } else if (mover->from == mover->to) {
        buffer_printf(&task->result, "%s has slot %d already", task_name_of(task, mover->to),
                      mover->slot);
        task_succeed(task);
    } else {
        ask_for_view(task, mover->from, on_owners_view);
    }
}

static void find_owner(struct task *task)
{
    const struct stage *stage = &task->run->stage;
    const struct slot_move *move = &task->step.move;
    struct slot_mover *mover = task->state = NEW(struct slot_mover);
    task->free_state = free_mover;
    mover->slot = move->key != NULL ? slot_of_key(slice_of(move->key)) : (int)move->slot.value;
    mover->to = stage_primary_of_shard(stage, stage->nodes[move->to].shard);
    ask_for_view(task, mover->to, on_recipients_view);
}

void step_move_slot(struct task *task)
{
    task_survey(task, find_owner);
}
