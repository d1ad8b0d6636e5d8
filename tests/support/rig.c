#include "tests/support/rig.h"

#include "store/digest.h"

#define PATIENCE_US (60 * SECOND)

struct rig rig;

struct talker {
    struct socket *socket;
    struct buffer input;
    struct buffer output;
    bool is_closed;
};

static void bury(void *context)
{
    struct rig_node *slot = context;
    node_destroy(slot->node);
    slot->node = NULL;
}

void rig_begin_with_seed(uint64_t seed)
{
    static const char *const names[] = {"a", "b", "c"};
    rig = (struct rig){.sim = sim_new(seed)};
    rig.clients = sim_boot(sim_add_machine(rig.sim, "clients"));
    for (int node = 0; node < RIG_NODES; node++) {
        rig.nodes[node].machine = sim_add_machine(rig.sim, names[node]);
        sim_put_directory(rig.nodes[node].machine, "/data");
        sim_on_exit(rig.nodes[node].machine, bury, &rig.nodes[node]);
    }
}

void rig_begin(void)
{
    rig_begin_with_seed(1);
}

void rig_end(void)
{
    for (int node = 0; node < RIG_NODES; node++) {
        rig_kill(node, SIM_KILL);
    }
    ARRAY_EACH(talker, &rig.talkers) {
        socket_close((*talker)->socket);
        buffer_free(&(*talker)->input);
        buffer_free(&(*talker)->output);
        free(*talker);
    }
    ARRAY_FREE(&rig.talkers);
    sim_free(rig.sim);
}

bool rig_try_start(int node, const char *flags)
{
    struct rig_node *slot = &rig.nodes[node];
    struct words words = {0};
    ARRAY(const char *) arguments = {0};
    const char *usual =
        textf("--port %d --bind 127.0.0.1 --dir /data --save '' --repl-diskless-sync-delay 0 "
              "--enable-debug-command yes",
              7000 + node);
    words_split(&words, slice_of(flags[0] == '/' ? textf("%s %s", flags, usual)
                                                 : textf("%s %s", usual, flags)));
    ARRAY_EACH(word, &words.list) {
        ARRAY_PUSH(&arguments, word->data);
    }
    struct host *host = sim_boot(slot->machine);
    struct config *config = config_load(host, arguments.items, arguments.count, &slot->failure);
    slot->node =
        config == NULL ? NULL : node_start(host, config, &sound_expiry_rules, &slot->failure);
    slot->flags = flags;
    slot->talker = NULL;
    if (slot->node == NULL) {
        sim_kill(slot->machine, SIM_KILL);
    }
    ARRAY_FREE(&arguments);
    words_free(&words);
    return slot->node != NULL;
}

void rig_start(int node, const char *flags)
{
    cr_assert(rig_try_start(node, flags), "%s", rig.nodes[node].failure.message);
}

void rig_kill(int node, enum sim_ending ending)
{
    sim_kill(rig.nodes[node].machine, ending);
    bury(&rig.nodes[node]);
}

void rig_restart(int node, enum sim_ending ending)
{
    rig_kill(node, ending);
    rig_start(node, rig.nodes[node].flags);
    await_info(node, "loading", "0");
}

void rig_set_clock(int node, int64_t offset_us)
{
    sim_set_clock(rig.nodes[node].machine, rig.clients, offset_us, 0);
}

void rig_pass(int64_t duration_us)
{
    sim_run_for(rig.sim, duration_us);
}

static bool is_in_sync(void *context)
{
    struct node **pair = context;
    return node_is_replica(pair[0]) && upstream_is_up(pair[0]->upstream) &&
           replication_id_equal(&pair[0]->stream.id, &pair[1]->stream.id) &&
           stream_offset(&pair[0]->stream) == stream_offset(&pair[1]->stream);
}

void rig_sync(int replica, int primary)
{
    struct node *pair[] = {rig.nodes[replica].node, rig.nodes[primary].node};
    cr_assert(sim_run_until(rig.sim, is_in_sync, pair, PATIENCE_US), "%s",
              sim_log(rig.nodes[replica].machine));
}

static bool is_down(void *context)
{
    return ((struct rig_node *)context)->node == NULL;
}

void rig_await_exit(int node)
{
    cr_assert(sim_run_until(rig.sim, is_down, &rig.nodes[node], PATIENCE_US));
}

bool rig_same_data(int a, int b)
{
    return digest_equal(digest_of_dataset(rig.nodes[a].node->dataset, DIGEST_DEADLINES),
                        digest_of_dataset(rig.nodes[b].node->dataset, DIGEST_DEADLINES));
}

static void exchange(void *context, unsigned events)
{
    struct talker *talker = context;
    struct error error;
    socket_send(talker->socket, &talker->output, &error);
    if (events & SOCKET_READABLE) {
        talker->is_closed =
            socket_receive(talker->socket, &talker->input, MIB, &error) >= IO_CLOSED;
    }
    socket_watch(talker->socket,
                 talker->is_closed
                     ? 0
                     : SOCKET_READABLE | (talker->output.length > 0 ? SOCKET_WRITABLE : 0));
}

struct talker *rig_connect(int node)
{
    struct error error;
    struct talker *talker = NEW(struct talker);
    talker->socket =
        host_connect(rig.clients, &(struct address){"127.0.0.1", 7000 + node}, false, &error);
    talker->socket->on_ready = exchange;
    talker->socket->context = talker;
    socket_watch(talker->socket, SOCKET_READABLE);
    ARRAY_PUSH(&rig.talkers, talker);
    return talker;
}

struct talker *on(int node)
{
    struct rig_node *slot = &rig.nodes[node];
    slot->talker = slot->talker != NULL ? slot->talker : rig_connect(node);
    return slot->talker;
}

void talker_write(struct talker *talker, struct slice bytes)
{
    buffer_append(&talker->output, bytes);
    exchange(talker, 0);
}

void tell(struct talker *talker, const char *command)
{
    render_command(&talker->output, command);
    exchange(talker, 0);
}

const char *hear_within(struct talker *talker, int64_t limit_us)
{
    int64_t end_us = sim_elapsed_us(rig.sim) + limit_us;
    struct resp_value reply;
    size_t length;
    struct error error;
    enum parse_status status;
    while ((status = resp_parse(buffer_slice(&talker->input), &reply, &length, &error)) ==
           PARSE_INCOMPLETE) {
        if (talker->is_closed || !sim_step(rig.sim, end_us)) {
            return talker->is_closed ? "(closed)" : "(silence)";
        }
    }
    cr_assert_eq(status, PARSE_DONE, "%s", error.message);
    struct buffer text = {0};
    render_reply(&text, &reply);
    const char *kept = textf("%s", buffer_text(&text));
    buffer_free(&text);
    resp_value_free(&reply);
    buffer_consume(&talker->input, length);
    return kept;
}

const char *hear(struct talker *talker)
{
    return hear_within(talker, PATIENCE_US);
}

const char *ask(struct talker *talker, const char *command)
{
    tell(talker, command);
    return hear(talker);
}

const char *info(int node, const char *field)
{
    return info_field(ask(on(node), "INFO everything"), field);
}

void await_info(int node, const char *field, const char *value)
{
    for (int64_t end_us = sim_elapsed_us(rig.sim) + PATIENCE_US;
         strcmp(info(node, field), value) != 0;) {
        cr_assert_lt(sim_elapsed_us(rig.sim), end_us, "%s stays %s, not %s", field,
                     info(node, field), value);
        rig_pass(20 * MILLISECOND);
    }
}
