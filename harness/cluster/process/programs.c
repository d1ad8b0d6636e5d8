#include "harness/cluster/process/programs.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "harness/cluster/process/child.h"
#include "harness/driver/servers.h"

char *programs_companion(const char *name, struct error *error)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = text_format("%s/%s", self != NULL ? dirname(self) : ".", name);
    free(self);
    if (access(path, R_OK) != 0) {
        error_format(error, errno, "cannot find %s, which belongs beside lapse", path);
        free(path);
        return NULL;
    }
    return path;
}

char *programs_find_server(const char *server, struct server_identity *identity,
                           struct error *error)
{
    *identity = (struct server_identity){0};
    if (server == NULL) {
        return programs_companion("lapse-server", error);
    }
    struct buffer version = {0};
    bool ok = child_capture((const char *const[]){server, "--version", NULL}, &version, error);
    server_identify(buffer_slice(&version), identity);
    buffer_free(&version);
    return ok ? text_copy(server) : NULL;
}

char *programs_find_sentinel(const char *server, struct server_identity *identity,
                             struct error *error)
{
    /* Debian's redis-check-rdb is the server under another name. */
    const char *const candidates[] = {server, "redis-server", "valkey-server", "redis-check-rdb"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        char *path = programs_find_server(candidates[i], identity, error);
        if (path != NULL && (identity->family == SERVER_REDIS ||
                             identity->family == SERVER_VALKEY || i == COUNT_OF(candidates) - 1)) {
            return path;
        }
        free(path);
    }
    error_format(error, 0,
                 "'sentinels' needs redis-server or valkey-server on the PATH, or as --server");
    return NULL;
}
