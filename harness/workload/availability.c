#include "harness/workload/availability.h"

#include "harness/wire/connection.h"
#include "harness/workload/generator.h"

#define REPLY_TIMEOUT (500 * MILLISECOND)

struct availability {
    struct stage *stage;
    question_words question;
    bool *is_lacking; /* for each of its words */
    size_t next_node;
    struct connection *connection;
    struct timer *timer;
    void (*on_done)(void *context);
    void *context;
};

enum {
    FIRST_NAME = 2
};

/* Without its subcommand. */
static struct slice name_of(const struct model_command *command)
{
    struct slice rest = slice_of(command->name);
    return slice_take_until(&rest, '|');
}

question_words availability_question(void)
{
    question_words question = {0};
    ARRAY_PUSH(&question, SLICE("COMMAND"));
    ARRAY_PUSH(&question, SLICE("INFO"));
    for (size_t i = 0; i < model_command_count(); i++) {
        if (generator_draws(model_command_at(i))) {
            ARRAY_PUSH(&question, name_of(model_command_at(i)));
        }
    }
    return question;
}

bool availability_is_denied(const question_words *question, size_t word,
                            const struct resp_value *reply)
{
    return word >= FIRST_NAME && reply != NULL && reply->type == RESP_ARRAY &&
           reply->count == question->count - FIRST_NAME &&
           reply->items[word - FIRST_NAME].type == RESP_NULL;
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct availability *self = context;
    for (size_t word = 0; word < self->question.count; word++) {
        self->is_lacking[word] |= availability_is_denied(&self->question, word, reply);
    }
    timer_start(self->timer, 0);
}

/* Whether an earlier node runs the same server, and has been asked. */
static bool repeats_another(const struct stage *stage, size_t node)
{
    const struct history_node *nodes = stage->history->nodes.items;
    for (size_t other = 0; other < node; other++) {
        if (stage->nodes[other].state == NODE_RUNNING &&
            strcmp(nodes[other].server, nodes[node].server) == 0) {
            return true;
        }
    }
    return false;
}

static void ask_next(void *context)
{
    struct availability *self = context;
    connection_free(self->connection);
    self->connection = NULL;
    while (self->next_node < self->stage->scenario->nodes.count) {
        size_t node = self->next_node++;
        if (self->stage->nodes[node].state == NODE_RUNNING && !repeats_another(self->stage, node)) {
            self->connection = connection_new(self->stage, node, UNRECORDED, REPLY_TIMEOUT);
            connection_send(self->connection, self->question.items, self->question.count, on_reply,
                            self);
            return;
        }
    }
    self->on_done(self->context);
}

struct availability *availability_ask(struct stage *stage, void (*on_done)(void *context),
                                      void *context)
{
    struct availability *self = NEW(struct availability);
    *self = (struct availability){.stage = stage, .on_done = on_done, .context = context};
    self->question = availability_question();
    self->is_lacking = allocate_zeroed(self->question.count, sizeof *self->is_lacking);
    self->timer = timer_new(stage->host, ask_next, self);
    timer_start(self->timer, 0);
    return self;
}

void availability_free(struct availability *availability)
{
    if (availability != NULL) {
        connection_free(availability->connection);
        timer_free(availability->timer);
        ARRAY_FREE(&availability->question);
        free(availability->is_lacking);
        free(availability);
    }
}

bool availability_has(const struct availability *availability, const struct model_command *command)
{
    struct slice name = name_of(command);
    for (size_t i = FIRST_NAME; i < availability->question.count; i++) {
        if (availability->is_lacking[i] && slice_equal(availability->question.items[i], name)) {
            return false;
        }
    }
    return true;
}

bool availability_allows(const struct availability *availability, const struct slice *args,
                         size_t count)
{
    for (size_t node = 0; node < availability->stage->scenario->nodes.count; node++) {
        if (server_lacks_command(stage_server(availability->stage, node),
                                 (struct command_line){args, count})) {
            return false;
        }
    }
    return true;
}
