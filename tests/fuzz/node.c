/* Inputs that a whole node takes, on the simulator. */
#include "base/contract.h"
#include "proto/value.h"
#include "server/config/rewrite.h"
#include "tests/fuzz/targets.h"
#include "tests/support/rig.h"

/* What is slow or large because the input asked for it is no finding. */
#define MODEST                                                                                     \
    "--databases 2 --proto-max-bulk-len 1mb --script-time-limit 20 --script-memory-limit 16mb "    \
    "--client-output-buffer-limit normal 16mb 0 0 --enable-debug-command no "

#define LONG_ENOUGH_US (150 * MILLISECOND)

void fuzz_resp(struct slice input)
{
    struct resp_value reply;
    size_t length;
    if (resp_parse(input, &reply, &length, &(struct error){0}) == PARSE_DONE) {
        REQUIRE(length <= input.length);
        resp_value_free(&reply);
    }
    rig_begin();
    REQUIRE(rig_try_start(A, MODEST "--appendonly yes"));
    rig_pass(10 * MILLISECOND);
    talker_write(on(A), input);
    rig_pass(LONG_ENOUGH_US);
    rig_end();
}

struct impostor {
    struct slice speech;
    struct socket *socket;
};

static void speak(void *context, struct socket *socket, const struct error *error)
{
    struct impostor *impostor = context;
    REQUIRE(error == NULL || socket != NULL);
    if (impostor->socket != NULL) {
        socket_close(impostor->socket);
    }
    impostor->socket = socket;
    if (impostor->speech.length > 0) {
        socket_write(socket, impostor->speech, &(struct error){0});
    }
}

/* The input is all that a primary says, from its first PONG on. */
void fuzz_upstream(struct slice input)
{
    rig_begin();
    struct impostor impostor = {.speech = input};
    struct listen_request request = {{"127.0.0.1", 7000}, .on_accept = speak, .context = &impostor};
    struct listener *listener = host_listen(rig.clients, &request, &(struct error){0});
    REQUIRE(listener != NULL && rig_try_start(B, MODEST "--replicaof " AT_A));
    rig_pass(LONG_ENOUGH_US);
    if (impostor.socket != NULL) {
        socket_close(impostor.socket);
    }
    listener_close(listener);
    rig_end();
}

/* The input is a manifest if it starts as one, and otherwise the file that a manifest names. */
void fuzz_aof(struct slice input)
{
    const struct slice manifest = SLICE("file appendonly.aof.2.base.rdb seq 2 type b\n");
    bool is_manifest = slice_starts_with(input, "file");
    rig_begin();
    struct sim_machine *machine = rig.nodes[A].machine;
    sim_put_file(machine, "/data/appendonlydir/appendonly.aof.manifest",
                 is_manifest ? input : manifest);
    sim_put_file(machine, "/data/appendonlydir/appendonly.aof.2.base.rdb",
                 is_manifest ? SLICE("") : input);
    sim_put_file(machine, "/data/appendonlydir/appendonly.aof.2.incr.aof", SLICE(""));
    if (rig_try_start(A, MODEST "--appendonly yes")) {
        rig_pass(LONG_ENOUGH_US);
    }
    rig_end();
}

/* A file that is read is still read after CONFIG REWRITE. */
void fuzz_config(struct slice input)
{
    const char *const path = "/redis.conf";
    struct error error;
    rig_begin();
    sim_put_file(rig.nodes[A].machine, path, input);
    struct host *host = sim_boot(rig.nodes[A].machine);
    struct config *config = config_load(host, &path, 1, &error);
    if (config != NULL && config_rewrite(config, host, &error)) {
        config_free(config);
        config = config_load(host, &path, 1, &error);
        REQUIRE(config != NULL);
    }
    config_free(config);
    host_finish_jobs(host);
    rig_end();
}
