#include "harness/cluster/process/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "harness/cluster/process/child.h"
#include "harness/driver/description.h"
#include "host/files.h"

struct known_server {
    struct known_server *next;
    char *name;
    struct description description; /* of a program, only `server` is used */
};

static struct known_server *known_servers;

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

int programs_open_companion(const char *name, struct error *error)
{
    char *path = programs_companion(name, error);
    int descriptor = path != NULL ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (path != NULL && descriptor < 0) {
        error_format(error, errno, "cannot open %s", path);
    }
    free(path);
    return descriptor;
}

static bool ask_version(struct known_server *known, struct error *error)
{
    struct buffer output = {0};
    bool ok = child_capture((const char *const[]){known->name, "--version", NULL}, &output, error);
    struct server server = server_identify(buffer_slice(&output));
    server.program = known->name;
    known->description.server = server;
    buffer_free(&output);
    return ok;
}

static bool read_description(struct known_server *known, struct error *error)
{
    struct buffer yaml = {0};
    bool ok = file_load(known->name, SCENARIO_MAX_BYTES, &yaml, error) &&
              description_parse(&known->description, known->name, buffer_slice(&yaml), error);
    buffer_free(&yaml);
    return ok;
}

static const struct server *find_own_server(struct error *error)
{
    static struct server own;
    if (own.program == NULL) {
        own = simulated_server;
        own.program = programs_companion("lapse-server", error);
    }
    return own.program != NULL ? &own : NULL;
}

const struct server *programs_find_server(const char *name, struct error *error)
{
    if (name == NULL) {
        return find_own_server(error);
    }
    for (struct known_server *known = known_servers; known != NULL; known = known->next) {
        if (strcmp(known->name, name) == 0) {
            return &known->description.server;
        }
    }
    struct known_server *known = NEW(struct known_server);
    *known = (struct known_server){.next = known_servers, .name = text_copy(name)};
    if (!(is_description(name) ? read_description : ask_version)(known, error)) {
        description_free(&known->description);
        free(known->name);
        free(known);
        return NULL;
    }
    known_servers = known;
    return &known->description.server;
}

const struct server *programs_find_sentinel(const char *own, const char *name, struct error *error)
{
    if (own != NULL) {
        const struct server *server = programs_find_server(own, error);
        bool ok = server != NULL &&
                  (server->driver->can_be_sentinel ||
                   error_set(error, "%s cannot be a Sentinel; name Redis or Valkey", own));
        return ok ? server : NULL;
    }
    for (size_t i = 0; i == 0 || sentinel_programs[i - 1] != NULL; i++) {
        const struct server *server =
            programs_find_server(i == 0 ? name : sentinel_programs[i - 1], error);
        if (server != NULL && server->driver->can_be_sentinel) {
            return server;
        }
    }
    error_format(error, 0, "'sentinels' needs %s or %s on the PATH, or as --server",
                 sentinel_programs[0], sentinel_programs[1]);
    return NULL;
}
