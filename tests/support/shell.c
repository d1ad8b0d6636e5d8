#include "tests/support/shell.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/files.h"

enum {
    AWAIT_ATTEMPTS = 3000,
    AWAIT_PAUSE_US = 20000,
};

static char *folder;

void shell_begin(void)
{
    struct error error;
    char *project = get_current_dir_name();
    cr_assert_not_null(getenv("LAPSE_BUILD"), "run this through make");
    folder = folder_make_temporary("lapse-test", &error);
    cr_assert(folder != NULL && chdir(folder) == 0);
    setenv("PROJECT", project, 1);
    setenv("TMPDIR", folder, 1);
    setenv("PATH", textf("%s:%s", getenv("LAPSE_BUILD"), getenv("PATH")), 1);
    unsetenv("LAPSE_CLUSTER");
    free(project);
}

void shell_end(void)
{
    folder_remove(folder);
    free(folder);
}

struct shell_result shell(const char *command)
{
    FILE *pipe = popen(textf("exec 2>&1 </dev/null; %s", command), "r");
    struct buffer output = {0};
    for (size_t count = 1; count > 0; buffer_commit(&output, count)) {
        count = fread(buffer_reserve(&output, 4096), 1, 4096, pipe);
    }
    int status = pclose(pipe);
    struct shell_result result = {WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                                  textf("%s", buffer_text(&output))};
    buffer_free(&output);
    return result;
}

const char *shell_expecting(int status, const char *command)
{
    struct shell_result result = shell(command);
    cr_assert_eq(result.status, status, "%s\nended with %d, not %d:\n%s", command, result.status,
                 status, result.output);
    return result.output;
}

void shell_await(const char *condition)
{
    for (int attempt = 0; shell(condition).status != 0; attempt++) {
        cr_assert_lt(attempt, AWAIT_ATTEMPTS, "%s\nnever held:\n%s", condition,
                     shell(condition).output);
        usleep(AWAIT_PAUSE_US);
    }
}

void write_file(const char *name, const char *contents)
{
    struct error error;
    cr_assert(file_save(name, slice_of(contents), &error), "%s", error.message);
}

const char *real_redis(void)
{
    shell_expecting(0, "ln -sf \"$(command -v redis-check-rdb)\" redis-server");
    return textf("%s/redis-server", folder);
}

const char *real_server(size_t index)
{
    const char *peers = getenv("LAPSE_PEERS");
    if (peers == NULL) {
        return index == 0 ? real_redis() : NULL;
    }
    struct slice rest = slice_of(peers);
    struct slice path = slice_take_until(&rest, ':');
    while (index-- > 0) {
        path = slice_take_until(&rest, ':');
    }
    return path.length > 0 ? textf("%.*s", SLICE_ARGS(path)) : NULL;
}
