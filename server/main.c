/* lapse-server: one node on the real host. */
#include <stdio.h>

#include "base/version.h"
#include "host/system_host.h"
#include "server/node.h"

/* Read by jemalloc. Keys are reached in no order, so with small pages nearly each one costs a walk
 * of the page tables as well as a cache miss. */
const char *const malloc_conf = "thp:always,metadata_thp:always";

static const char usage[] =
    "Usage: lapse-server [redis.conf] [--directive value]...\n"
    "\n"
    "A Redis-compatible primary or replica. Directives have Redis's names and units, and\n"
    "flags override the file. It listens on 127.0.0.1:6379 unless told otherwise.\n"
    "\n"
    "Examples:\n"
    "  lapse-server --port 7000\n"
    "  lapse-server --port 7001 --replicaof 127.0.0.1 7000 --dbfilename replica.rdb\n"
    "  lapse-server /etc/redis/redis.conf --dir /tmp --logfile ''\n";

static int fail(const struct error *error)
{
    struct buffer message = {0};
    append_printable(&message, slice_of(error->message));
    fprintf(stderr, "lapse-server: %s\n", buffer_text(&message));
    buffer_free(&message);
    return EXIT_FAILURE;
}

/* As in Redis, a relative log file lies in `dir`. */
static bool open_log(struct host *host, const struct config *config, struct error *error)
{
    bool is_relative = config->log_file[0] != '\0' && config->log_file[0] != '/';
    char *path = is_relative ? text_format("%s/%s", config->directory, config->log_file)
                             : text_copy(config->log_file);
    bool ok = system_host_log_to(host, path, error);
    free(path);
    return ok;
}

static struct node *start(struct host *host, int argc, char **argv, struct error *error)
{
    struct config *config =
        config_load(host, (const char *const *)argv + 1, (size_t)argc - 1, error);
    if (config == NULL || !open_log(host, config, error)) {
        config_free(config);
        return NULL;
    }
    return node_start(host, config, &sound_expiry_rules, error);
}

int main(int argc, char **argv)
{
    struct slice first = slice_of(argc == 2 ? argv[1] : "");
    if (slice_is(first, "--help") || slice_is(first, "-h")) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (slice_is(first, "--version") || slice_is(first, "-v")) {
        puts("lapse-server " LAPSE_VERSION);
        return EXIT_SUCCESS;
    }

    struct error error;
    struct host *host = system_host_new(&error);
    struct node *node = host == NULL ? NULL : start(host, argc, argv, &error);
    int status = node == NULL ? fail(&error) : system_host_run(host);
    node_destroy(node);
    system_host_free(host);
    return status;
}
