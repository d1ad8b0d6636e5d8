#include "harness/control/directory.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "harness/cluster/process/environment.h"

/* Beside each socket, a link to the folder in which its cluster was started. */
#define ORIGIN_SUFFIX ".origin"

static char *open_directory(struct error *error)
{
    char *path = text_format("/tmp/lapse-%u", (unsigned)geteuid());
    struct stat status;
    mkdir(path, 0700);
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & 077) != 0) {
        error_format(error, 0, "%s must be a folder that only you can enter", path);
        free(path);
        return NULL;
    }
    return path;
}

static int open_socket(const char *path, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listens ? bind(descriptor, (struct sockaddr *)&address, sizeof address) != 0 ||
                      listen(descriptor, SOMAXCONN) != 0
                : connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0) {
        int code = errno;
        close(descriptor);
        errno = code;
        return -1;
    }
    return descriptor;
}

static bool is_alive(const char *path)
{
    int descriptor = open_socket(path, false);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool check_name(const char *name, struct error *error)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    size_t length = strspn(name, allowed);
    return (length > 0 && length <= 64 && name[length] == '\0') ||
           error_set(error, "'%s' cannot name a cluster: use up to 64 letters, digits, - and _",
                     name);
}

void directory_unregister(const char *path)
{
    char *origin = text_format("%s" ORIGIN_SUFFIX, path);
    unlink(origin);
    unlink(path);
    free(origin);
}

static int claim(const char *path, struct error *error)
{
    if (is_alive(path)) {
        error_format(error, 0, "a cluster named '%s' is running already", strrchr(path, '/') + 1);
        return -1;
    }
    directory_unregister(path);
    char *origin = text_format("%s" ORIGIN_SUFFIX, path);
    char *here = get_current_dir_name();
    int descriptor = symlink(here != NULL ? here : "/", origin) == 0 ? open_socket(path, true) : -1;
    if (descriptor < 0) {
        error_format(error, errno, "cannot listen on %s", path);
    }
    free(here);
    free(origin);
    return descriptor;
}

int directory_register(const char *name, char **path, struct error *error)
{
    char *folder = name == NULL || check_name(name, error) ? open_directory(error) : NULL;
    DIR *lock = folder == NULL ? NULL : opendir(folder);
    int descriptor = -1;
    *path = NULL;
    if (lock != NULL && flock(dirfd(lock), LOCK_EX) == 0) {
        for (unsigned number = 1; *path == NULL || (name == NULL && is_alive(*path)); number++) {
            free(*path);
            *path = name != NULL ? text_format("%s/%s", folder, name)
                                 : text_format("%s/%u", folder, number);
        }
        descriptor = claim(*path, error);
    } else if (folder != NULL) {
        error_format(error, errno, "cannot lock %s", folder);
    }
    if (lock != NULL) {
        closedir(lock);
    }
    free(folder);
    return descriptor;
}

static bool was_started_here(const char *path)
{
    char *origin = text_format("%s" ORIGIN_SUFFIX, path);
    struct stat there;
    struct stat here;
    bool is_same = stat(origin, &there) == 0 && stat(".", &here) == 0 &&
                   there.st_dev == here.st_dev && there.st_ino == here.st_ino;
    free(origin);
    return is_same;
}

struct candidates {
    size_t count;
    struct buffer names;
};

static char *choose(const char *folder, struct error *error)
{
    struct candidates everywhere = {0};
    struct candidates here = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, entries[i]->d_name);
        if (strchr(entries[i]->d_name, '.') == NULL && is_alive(path)) {
            struct candidates *among = was_started_here(path) ? &here : &everywhere;
            buffer_printf(&among->names, "%s%s", among->count++ > 0 ? ", " : "",
                          entries[i]->d_name);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    struct candidates *best = here.count > 0 ? &here : &everywhere;
    char *path = best->count == 1 ? text_format("%s/%s", folder, buffer_text(&best->names)) : NULL;
    if (best->count == 0) {
        error_format(error, 0, "no cluster is running; start one with 'lapse up'");
    } else if (path == NULL) {
        error_format(error, 0, "several clusters are running (%s); choose one with --cluster",
                     buffer_text(&best->names));
    }
    buffer_free(&here.names);
    buffer_free(&everywhere.names);
    return path;
}

static char *locate(const char *name, struct error *error)
{
    const char *inherited = getenv(CLUSTER_VARIABLE);
    name = name == NULL && inherited != NULL && inherited[0] != '\0' ? inherited : name;
    if (name != NULL && name[0] == '/') {
        return text_copy(name);
    }
    char *folder = name == NULL || check_name(name, error) ? open_directory(error) : NULL;
    char *path = folder == NULL ? NULL
                 : name != NULL ? text_format("%s/%s", folder, name)
                                : choose(folder, error);
    free(folder);
    return path;
}

int directory_connect(const char *name, struct error *error)
{
    char *path = locate(name, error);
    int descriptor = path == NULL ? -1 : open_socket(path, false);
    if (path != NULL && descriptor < 0) {
        error_format(error, errno, "cannot reach the cluster '%s'", strrchr(path, '/') + 1);
    }
    free(path);
    return descriptor;
}
