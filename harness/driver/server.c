#include "harness/driver/server.h"

#include <ctype.h>
#include <stdio.h>

#include "base/glob.h"

const struct server simulated_server = {.driver = &lapse_driver, .title = "lapse-server"};

static int take_number(struct slice *text)
{
    int number = 0;
    for (; text->length > 0 && isdigit((unsigned char)*text->data); *text = slice_skip(*text, 1)) {
        number = MIN(number * 10 + (*text->data - '0'), 999);
    }
    *text = slice_skip(*text, slice_starts_with(*text, "."));
    return number;
}

int server_parse_version(struct slice text)
{
    int major = take_number(&text);
    int minor = take_number(&text);
    return VERSION(major, minor, take_number(&text));
}

/* A wrapper script may print lines of its own. */
static bool find_version(const struct driver *driver, struct slice text, int *version)
{
    while (text.length > 0) {
        struct slice line = slice_take_until(&text, '\n');
        for (const char *const *mark = driver->version_marks; *mark != NULL; mark++) {
            if (slice_starts_with(line, *mark)) {
                *version = server_parse_version(slice_skip(line, strlen(*mark)));
                return true;
            }
        }
    }
    return false;
}

struct server server_identify(struct slice text)
{
    struct server server = {.driver = &unknown_driver};
    for (const struct driver *const *driver = drivers; *driver != NULL; driver++) {
        if (find_version(*driver, text, &server.version)) {
            server.driver = *driver;
            break;
        }
    }
    int version = server.version;
    bool shows_version = server.driver != &unknown_driver;
    snprintf(server.title, sizeof server.title, shows_version ? "%s %d.%d.%d" : "%s",
             server.driver->name, version / 1000000, version / 1000 % 1000, version % 1000);
    return server;
}

static bool matches(struct slice pattern, struct command_line words)
{
    if (!glob_match_nocase(slice_take_until(&pattern, ' '), words.args[0])) {
        return false;
    }
    for (size_t i = 1; pattern.length > 0 && i < words.count; i++) {
        struct slice rest = pattern;
        pattern = glob_match_nocase(slice_take_until(&rest, ' '), words.args[i]) ? rest : pattern;
    }
    return pattern.length == 0;
}

static bool lacks(const struct server *server, enum lack_kind kind, struct command_line words)
{
    for (const struct lack *lack = server->driver->lacks; lack->names != NULL; lack++) {
        if (lack->kind != kind || (lack->until != 0 && server->version >= lack->until)) {
            continue;
        }
        for (struct slice names = slice_of(lack->names); names.length > 0;) {
            if (matches(slice_trim(slice_take_until(&names, ',')), words)) {
                return true;
            }
        }
    }
    return false;
}

bool server_lacks(const struct server *server, enum lack_kind kind, const char *name)
{
    return lacks(server, kind, (struct command_line){(struct slice[]){slice_of(name)}, 1});
}

bool server_lacks_command(const struct server *server, struct command_line command)
{
    return lacks(server, LACK_COMMAND, command);
}

bool server_has(const struct server *server, enum feature feature)
{
    return !server_lacks(server, LACK_FEATURE, feature_names[feature]);
}

bool server_reads_processor_clock(const char *log)
{
    static const char mark[] = "* monotonic clock: ";
    const char *line = strstr(log, mark);
    return line != NULL && !slice_starts_with(slice_of(line + strlen(mark)), "POSIX");
}

bool server_can_join_cluster(const struct server *server)
{
    return server->driver->has_cluster_mode && server->version >= VERSION(7, 0, 0);
}

static bool mentions(struct slice line, const char *text)
{
    return memmem(line.data, line.length, text, strlen(text)) != NULL;
}

struct slice server_log_until_crash(struct slice log)
{
    size_t length = log.length;
    bool is_in_cause = false;
    for (struct slice rest = log; rest.length > 0;) {
        size_t before = log.length - rest.length;
        struct slice line = slice_take_line(&rest);
        if (is_in_cause && line.length == 0) {
            length = before;
        } else if (mentions(line, " is starting ")) {
            length = log.length;
        }
        is_in_cause = line.length > 0 && (is_in_cause || mentions(line, " BUG REPORT START"));
    }
    return slice_head(log, length);
}
