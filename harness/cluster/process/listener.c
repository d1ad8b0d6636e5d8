#include "harness/cluster/process/listener.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/words.h"
#include "host/files.h"

#define LISTENING "0A"

/* The columns of /proc/net/tcp. */
enum {
    LOCAL_ADDRESS = 1,
    STATE = 3,
    INODE = 9,
};

/* Appends each listening socket as a descriptor's link shows it: "socket:[1234]". */
static void list_sockets(uint16_t port, struct buffer *names)
{
    struct buffer table = {0};
    struct words row = {0};
    char suffix[NUMBER_TEXT_SIZE];
    snprintf(suffix, sizeof suffix, ":%04X", port);
    file_load("/proc/net/tcp", GIB, &table, &(struct error){0});
    for (struct slice rest = buffer_slice(&table); rest.length > 0;) {
        if (words_split(&row, slice_take_line(&rest)) && row.list.count > INODE &&
            strstr(row.list.items[LOCAL_ADDRESS].data, suffix) != NULL &&
            slice_is(row.list.items[STATE], LISTENING)) {
            buffer_printf(names, "socket:[%s]", row.list.items[INODE].data);
        }
    }
    words_free(&row);
    buffer_free(&table);
}

static bool holds_one(pid_t process, const char *sockets)
{
    char *pattern = text_format("/proc/%d/fd/*", process);
    glob_t links = {0};
    glob(pattern, GLOB_NOSORT, NULL, &links);
    bool holds = false;
    for (size_t i = 0; !holds && i < links.gl_pathc; i++) {
        char target[64] = "";
        holds = readlink(links.gl_pathv[i], target, sizeof target - 1) > 0 &&
                strstr(sockets, target) != NULL;
    }
    globfree(&links);
    free(pattern);
    return holds;
}

static pid_t parent_of(pid_t process)
{
    char *path = text_format("/proc/%d/status", process);
    struct buffer status = {0};
    file_load(path, MIB, &status, &(struct error){0});
    const char *line = strstr(buffer_text(&status), "\nPPid:");
    pid_t parent = line != NULL ? (pid_t)strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
    buffer_free(&status);
    free(path);
    return parent;
}

pid_t listener_find(pid_t group, uint16_t port)
{
    struct buffer sockets = {0};
    list_sockets(port, &sockets);
    glob_t folders = {0};
    glob("/proc/[1-9]*", GLOB_NOSORT, NULL, &folders);
    pid_t found = 0;
    for (size_t i = 0; found == 0 && i < folders.gl_pathc; i++) {
        pid_t process = (pid_t)strtol(folders.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (getpgid(process) == group && holds_one(process, buffer_text(&sockets)) &&
            !holds_one(parent_of(process), buffer_text(&sockets))) {
            found = process;
        }
    }
    globfree(&folders);
    buffer_free(&sockets);
    return found;
}
