/* Commands that open, set up and end a session. */
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/label.h"

static void command_ping(struct call *call)
{
    const struct client *client = call->client;
    if (call->count > 2) {
        reply_wrong_arity(call);
    } else if (client->protocol == 2 && client_is_subscribed(client)) {
        reply_array(call, 2);
        reply_text(call, "pong");
        reply_bulk(call, call->count == 2 ? call->args[1] : SLICE(""));
    } else if (call->count == 2) {
        reply_bulk(call, call->args[1]);
    } else {
        reply_status(call, "PONG");
    }
}

static void command_echo(struct call *call)
{
    reply_bulk(call, call->args[1]);
}

static void command_select(struct call *call)
{
    if (argument_database(call, 1, &call->client->db)) {
        reply_ok(call);
    }
}

/* Comparing digests hides the password's length as well as its bytes. */
static bool is_password(struct slice given, struct slice password)
{
    unsigned char digests[2][SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)given.data, given.length, digests[0]);
    SHA256((const unsigned char *)password.data, password.length, digests[1]);
    return CRYPTO_memcmp(digests[0], digests[1], sizeof digests[0]) == 0;
}

static bool authenticate(struct call *call, struct slice user, struct slice given)
{
    struct slice password = slice_of(call->node->config->password);
    if (!slice_equal(user, SLICE("default")) ||
        (password.length > 0 && !is_password(given, password))) {
        reply_error(call, "WRONGPASS invalid username-password pair or user is disabled.");
        return false;
    }
    call->client->is_authenticated = true;
    return true;
}

static void command_auth(struct call *call)
{
    if (call->count > 3) {
        reply_syntax_error(call);
    } else if (call->count == 2 && call->node->config->password[0] == '\0') {
        reply_error(call, "ERR AUTH <password> called without any password configured for the "
                          "default user. Are you sure your configuration is correct?");
    } else if (authenticate(call, call->count == 3 ? call->args[1] : SLICE("default"),
                            call->args[call->count - 1])) {
        reply_ok(call);
    }
}

struct greeting {
    int64_t protocol;
    const struct slice *credentials; /* a user and a password; these two may be NULL */
    const struct slice *name;
};

static bool read_greeting(struct call *call, struct greeting *greeting)
{
    if (call->count > 1 && !parse_int64(call->args[1], &greeting->protocol)) {
        reply_error(call, "ERR Protocol version is not an integer or out of range");
    } else if (greeting->protocol != 2 && greeting->protocol != 3) {
        reply_error(call, "NOPROTO unsupported protocol version");
    }
    for (size_t i = 2; i < call->count && !call->has_failed; i++) {
        if (slice_is(call->args[i], "auth") && i + 2 < call->count) {
            greeting->credentials = &call->args[i + 1];
            i += 2;
        } else if (slice_is(call->args[i], "setname") && i + 1 < call->count) {
            greeting->name = &call->args[++i];
            label_check(call, *greeting->name, "Client names");
        } else {
            reply_error(call, "ERR Syntax error in HELLO option '%.*s'", SLICE_ARGS(call->args[i]));
        }
    }
    return !call->has_failed;
}

static void reply_with_introduction(struct call *call)
{
    reply_map(call, 7);
    reply_text(call, "server");
    reply_text(call, "redis");
    reply_text(call, "version");
    reply_text(call, REDIS_COMPATIBLE_VERSION);
    reply_text(call, "proto");
    reply_integer(call, call->client->protocol);
    reply_text(call, "id");
    reply_integer(call, (int64_t)call->client->id);
    reply_text(call, "mode");
    reply_text(call, "standalone");
    reply_text(call, "role");
    reply_text(call, node_is_replica(call->node) ? "replica" : "master");
    reply_text(call, "modules");
    reply_array(call, 0);
}

static void command_hello(struct call *call)
{
    struct client *client = call->client;
    struct greeting greeting = {.protocol = client->protocol};
    if (!read_greeting(call, &greeting) ||
        (greeting.credentials != NULL &&
         !authenticate(call, greeting.credentials[0], greeting.credentials[1]))) {
        return;
    }
    if (client_needs_password(client)) {
        reply_error(call, "NOAUTH HELLO must be called with the client already authenticated, "
                          "otherwise the HELLO <proto> AUTH <user> <pass> option can be used to "
                          "authenticate the client and select the RESP protocol version at the "
                          "same time");
        return;
    }
    if (greeting.name != NULL) {
        label_set(&client->name, *greeting.name);
    }
    client->protocol = (int)greeting.protocol;
    reply_with_introduction(call);
}

static void command_reset(struct call *call)
{
    client_reset(call->client);
    reply_status(call, "RESET");
}

static void command_quit(struct call *call)
{
    reply_ok(call);
    client_close_after_reply(call->client);
}

enum {
    GREETS = SESSION | COMMAND_FAST | COMMAND_NO_AUTH | COMMAND_ALLOW_BUSY,
    LEAVES = GREETS | COMMAND_NOT_QUEUED | COMMAND_WHILE_SUBSCRIBED,
};

static const struct command rows[] = {
    {"ping", command_ping, -1, COMMAND_FAST | COMMAND_WHILE_SUBSCRIBED, NO_KEYS, "[message]",
     "Answers, if the node is serving"},
    {"echo", command_echo, 2, COMMAND_FAST | COMMAND_ANY_STATE, NO_KEYS, "message",
     "Repeats the message"},
    {"select", command_select, 2, COMMAND_FAST | COMMAND_ANY_STATE, NO_KEYS, "db",
     "Changes database"},
    {"auth", command_auth, -2, GREETS | COMMAND_SECRET, NO_KEYS, "[default] password",
     "Gives the password that requirepass asks for"},
    {"hello", command_hello, -1, GREETS | COMMAND_SECRET, NO_KEYS,
     "[<2|3> [AUTH default password] [SETNAME name]]", "Chooses the protocol"},
    {"reset", command_reset, 1, LEAVES, NO_KEYS, "", "Makes the connection as new"},
    {"quit", command_quit, -1, LEAVES, NO_KEYS, "", "Closes the connection"},
};

const struct command_group connection_commands = COMMAND_GROUP("Connections", rows);
