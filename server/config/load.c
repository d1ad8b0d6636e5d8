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
    if (memchr(line.data, '\0', line.length) != NULL) {
        return error_set(error, "a NUL byte; save the file as UTF-8");
    }
    line = slice_trim(line);
    if (line.length == 0 || line.data[0] == '#') {
        return true;
    }
    struct words words = {0};
    bool ok = words_split(&words, line)
                  ? take_words(reading, words.list.items, words.list.count, error)
                  : error_set(error, "a quote is not closed, or has text right after it");
    words_free(&words);
    return ok;
}

struct slice config_without_mark(struct slice text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    return slice_skip(text, slice_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0);
}

/* A lone CR ends a line too. Otherwise a comment would swallow the rest of the file. */
struct slice config_take_line(struct slice *text)
{
    struct slice line = slice_head(*text, 0);
    while (line.length < text->length && line.data[line.length] != '\n' &&
           line.data[line.length] != '\r') {
        line.length++;
    }
    *text = slice_skip(*text, line.length);
    *text = slice_skip(*text, slice_starts_with(*text, "\r\n") ? 2 : text->length > 0);
    return line;
}

static bool read_text(struct reading *reading, const char *path, struct slice text,
                      struct error *error)
{
    text = config_without_mark(text);
    for (size_t number = 1; text.length > 0; number++) {
        if (!read_line(reading, config_take_line(&text), error)) {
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
