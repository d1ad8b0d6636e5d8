/* Reads config files and command-line flags. */
#include "base/disk.h"
#include "server/config/config.h"

/* Counted over the whole load, so that files that include each other fail fast. */
enum {
    MAX_INCLUDES = 16
};

struct reading {
    struct config *config;
    struct host *host;
    int includes;
};

static bool read_file(struct reading *reading, const char *path, struct error *error);

static bool take_words(struct reading *reading, const struct slice *words, size_t count,
                       struct error *error)
{
    if (!slice_is(words[0], "include")) {
        return config_set(reading->config, words, count, error);
    }
    if (count != 2) {
        return error_set(error, "include takes one path");
    }
    if (++reading->includes > MAX_INCLUDES) {
        return error_set(error, "more than %d includes; does a file include itself?", MAX_INCLUDES);
    }
    return read_file(reading, words[1].data, error);
}

static bool read_line(struct reading *reading, struct slice line, struct error *error)
{
    struct words words = {0};
    bool ok =
        words_split_directive(&words, line, error) &&
        (words.list.count == 0 || take_words(reading, words.list.items, words.list.count, error));
    words_free(&words);
    return ok;
}

static bool read_text(struct reading *reading, const char *path, struct slice text,
                      struct error *error)
{
    text = slice_without_mark(text);
    for (size_t number = 1; text.length > 0; number++) {
        if (!read_line(reading, slice_take_line(&text), error)) {
            /* A chain of includes that is too long would bury its cause. */
            return reading->includes > MAX_INCLUDES ? false
                                                    : error_wrap(error, "%s:%zu", path, number);
        }
    }
    return true;
}

static bool read_file(struct reading *reading, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool ok = disk_read_file(reading->host, path, CONFIG_MAX_FILE_SIZE, &text, error) &&
              read_text(reading, path, buffer_slice(&text), error);
    buffer_free(&text);
    return ok;
}

static bool is_flag(const char *argument)
{
    return slice_starts_with(slice_of(argument), "--");
}

static bool read_flags(struct reading *reading, const char *const *arguments, size_t count,
                       struct error *error)
{
    ARRAY(struct slice) words = {0};
    bool ok = count == 0 || is_flag(arguments[0]) ||
              error_set(error, "'%s' is not a flag, and only the first argument can be a file",
                        arguments[0]);
    for (size_t i = 0; ok && i < count;) {
        const char *flag = arguments[i++];
        struct slice value = slice_of(flag + 2);
        words.count = 0;
        ARRAY_PUSH(&words, slice_take_until(&value, '='));
        if (strchr(flag, '=') != NULL) {
            ARRAY_PUSH(&words, value);
        }
        for (; i < count && !is_flag(arguments[i]); i++) {
            ARRAY_PUSH(&words, slice_of(arguments[i]));
        }
        ok = take_words(reading, words.items, words.count, error) ||
             error_wrap(error, "on the command line");
    }
    ARRAY_FREE(&words);
    return ok;
}

struct config *config_load(struct host *host, const char *const *arguments, size_t count,
                           struct error *error)
{
    struct reading reading = {.config = config_new(), .host = host};
    bool has_file = count > 0 && !is_flag(arguments[0]);
    if (has_file) {
        reading.config->path = text_copy(arguments[0]);
    }
    if ((has_file && !read_file(&reading, arguments[0], error)) ||
        !read_flags(&reading, arguments + has_file, count - has_file, error)) {
        config_free(reading.config);
        return NULL;
    }
    return reading.config;
}
