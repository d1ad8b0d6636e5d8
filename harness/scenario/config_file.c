#include "harness/scenario/config_file.h"

#include <glob.h>

#include "base/glob.h"
#include "base/words.h"
#include "harness/scenario/field.h"
#include "host/files.h"

#define MAX_FILE_SIZE (4 * MIB)

/* Counted over the whole load, so that files that include each other fail fast. */
enum {
    MAX_FILES = 64,
    MAX_DIRECTIVES = 4096,
};

/* A node must not reach production's addresses, files or other nodes. */
static const char *const owned_directives[] = {
    /* Addresses */
    "bind",
    "bind-source-addr",
    "port",
    "unixsocket*",
    "socket-fd",
    "tls-*",
    "rdma-*",
    "cluster-*",
    "replicaof",
    "slaveof",
    "replica-announce-*",
    "slave-announce-*",
    "master-use-repl-port",
    /* Folders and logs */
    "dir",
    "*-dir",
    "logfile",
    "pidfile",
    "syslog-*",
    /* Daemonizing */
    "daemonize",
    "supervised",
    /* Credentials */
    "aclfile",
    "masteruser",
    "primaryuser",
    "masterauth",
    "primaryauth",
    "enable-debug-command",
};

bool setting_is_owned(struct setting setting)
{
    for (size_t i = 0; i < COUNT_OF(owned_directives); i++) {
        if (glob_match(slice_of(owned_directives[i]), slice_of(setting.name))) {
            return true;
        }
    }
    return strcmp(setting.name, "user") == 0 &&
           slice_starts_with(slice_of(setting.value), "default ");
}

bool setting_accumulates(const char *name)
{
    return slice_is_among(slice_of(name),
                          "client-output-buffer-limit loadmodule rename-command user");
}

bool setting_has_many_words(const char *name)
{
    return strchr(name, ' ') != NULL || setting_accumulates(name) ||
           slice_is_among(slice_of(name),
                          "bind latency-tracking-info-percentiles oom-score-adj-values replicaof "
                          "save shutdown-on-sigint shutdown-on-sigterm slaveof");
}

struct loading {
    struct scenario *scenario;
    ARRAY(struct setting) settings;
    struct buffer save_points;
    int files;
};

static bool read_file(struct loading *loading, const char *path, struct error *error);

/* A pattern may match nothing, but a plain name must exist. */
static bool include(struct loading *loading, const char *pattern, struct error *error)
{
    if (strpbrk(pattern, "*?[") == NULL) {
        return read_file(loading, pattern, error);
    }
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    bool ok = true;
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        ok = read_file(loading, found.gl_pathv[i], error);
    }
    globfree(&found);
    return ok;
}

/* Each `save` line adds its points to those before, and an empty one clears them. */
static struct slice add_save_points(struct buffer *points, struct slice value)
{
    if (value.length == 0 || slice_is(value, "\"\"")) {
        buffer_clear(points);
    } else {
        buffer_printf(points, "%s%.*s", points->length > 0 ? " " : "", SLICE_ARGS(value));
    }
    return buffer_slice(points);
}

static void add_setting(struct loading *loading, const struct words *words)
{
    char *name = scenario_allocate(loading->scenario, words->list.items[0].length + 1, 1);
    for (size_t i = 0; i < words->list.items[0].length; i++) {
        name[i] = ascii_lower(words->list.items[0].data[i]);
    }
    struct buffer text = {0};
    for (size_t i = 1; i < words->list.count; i++) {
        buffer_append_text(&text, i > 1 ? " " : "");
        (setting_has_many_words(name) ? append_word : buffer_append)(&text, words->list.items[i]);
    }
    struct slice value = strcmp(name, "save") == 0
                             ? add_save_points(&loading->save_points, buffer_slice(&text))
                             : buffer_slice(&text);
    ARRAY_PUSH(&loading->settings,
               (struct setting){name, scenario_keep(loading->scenario, value), 0});
    buffer_free(&text);
}

static bool take_words(struct loading *loading, const char *path, const struct words *words,
                       struct error *error)
{
    const struct slice *list = words->list.items;
    if (slice_is(list[0], "include")) {
        return words->list.count == 2
                   ? include(loading, path_beside(loading->scenario, path, list[1].data), error)
                   : error_set(error, "include takes one path");
    }
    if (!is_directive_name(list[0])) {
        return error_set(error, "the line does not start with the name of a directive");
    }
    if (loading->settings.count == MAX_DIRECTIVES) {
        return error_set(error, "more than %d directives", MAX_DIRECTIVES);
    }
    add_setting(loading, words);
    return true;
}

static bool read_file(struct loading *loading, const char *path, struct error *error)
{
    if (++loading->files > MAX_FILES) {
        return error_set(error, "%s: more than %d includes; does a file include itself?", path,
                         MAX_FILES);
    }
    struct buffer contents = {0};
    struct words words = {0};
    bool ok = file_load(path, MAX_FILE_SIZE, &contents, error);
    struct slice text = slice_without_mark(buffer_slice(&contents));
    for (size_t number = 1; ok && text.length > 0; number++) {
        ok = words_split_directive(&words, slice_take_line(&text), error) &&
             (words.list.count == 0 || take_words(loading, path, &words, error));
        /* A chain of includes that is too long would bury its cause. */
        if (!ok && loading->files <= MAX_FILES) {
            error_prepend(error, "%s:%zu", path, number);
        }
    }
    words_free(&words);
    buffer_free(&contents);
    return ok;
}

static bool load(struct scenario *scenario, struct config_file *file, struct error *error)
{
    struct loading loading = {.scenario = scenario};
    bool ok = file->path == NULL || read_file(&loading, file->path, error);
    struct setting *items = scenario_allocate(scenario, loading.settings.count, sizeof *items);
    for (size_t i = 0; i < loading.settings.count; i++) {
        items[i] = loading.settings.items[i];
    }
    file->settings = (struct settings){items, loading.settings.count};
    ARRAY_FREE(&loading.settings);
    buffer_free(&loading.save_points);
    return ok;
}

bool config_files_load(struct scenario *scenario, struct error *error)
{
    ARRAY_EACH(node, &scenario->nodes) {
        if (!load(scenario, &node->config_file, error)) {
            return false;
        }
    }
    return load(scenario, &scenario->config_file, error);
}
