#include "harness/run/steps/client.h"

/* Generous, as a command may block on purpose. */
#define REPLY_TIMEOUT_US (120 * SECOND)
#define DEFAULT_CLIENT "script"

static struct script_client *find_or_add(struct run *run, const char *name, size_t node)
{
    int number = UNRECORDED;
    ARRAY_EACH(each, &run->clients) {
        if (strcmp((*each)->name, name) != 0) {
            continue;
        }
        if ((*each)->node == node) {
            return *each;
        }
        number = (*each)->client;
    }
    struct script_client *client = NEW(struct script_client);
    client->name = name;
    client->node = node;
    client->client =
        number != UNRECORDED ? number : history_add_client(run->stage.history, slice_of(name));
    ARRAY_PUSH(&run->clients, client);
    return client;
}

struct script_client *script_client_named(struct run *run, const struct step *step)
{
    return find_or_add(run, step->client != NULL ? step->client : DEFAULT_CLIENT, step->node);
}

struct script_client *script_client_of(struct run *run, const struct step *step)
{
    struct script_client *client = script_client_named(run, step);
    if (client->connection == NULL) {
        client->connection =
            connection_new(&run->stage, step->node, client->client, REPLY_TIMEOUT_US);
        connection_listen(client->connection, inbox_keep_message, &client->inbox);
    }
    connection_set_inline(client->connection, step->is_inline);
    return client;
}

void script_client_send_ahead(struct script_client *client, struct command_line command)
{
    connection_set_timeout(client->connection, 0);
    connection_send(client->connection, command.args, command.count, inbox_keep_reply,
                    &client->inbox);
    connection_set_timeout(client->connection, REPLY_TIMEOUT_US);
}

void run_drop_clients(struct run *run, size_t node)
{
    ARRAY_EACH(client, &run->clients) {
        if ((*client)->node == node) {
            connection_free((*client)->connection);
            (*client)->connection = NULL;
            stand_in_free((*client)->replica);
            (*client)->replica = NULL;
        }
    }
}

void run_free_clients(struct run *run)
{
    ARRAY_EACH(client, &run->clients) {
        connection_free((*client)->connection);
        stand_in_free((*client)->replica);
        inbox_free(&(*client)->inbox);
        free(*client);
    }
    ARRAY_FREE(&run->clients);
}
