/* Reads config files and command-line flags. */
#include "base/disk.h"
#include "server/config/config.h"

#define MAX_FILE_SIZE (4 * MIB)

/* Counted over the whole load, so that files that include each other fail fast. */
enum { MAX_INCLUDES = 16 };

struct loader {
    struct config *config;
    struct host *host;
    int includes;
};

static bool read_file(struct loader *loader, const char *path, struct error *error);

static bool take_words(struct loader *loader, const struct slice *words, size_t count,
                       struct error *error)
{
    if (!slice_is(words[0], "include")) {
        return config_set(loader->config, words, count, error);
    }
    if (count != 2) {
        return error_set(error, "include takes one path");
    }
    if (++loader->includes > MAX_INCLUDES) {
        return error_set(error, "more than %d includes; does a file include itself?", MAX_INCLUDES);
    }
    return read_file(loader, words[1].data, error);
}

static bool read_line(struct loader *loader, struct slice line, struct error *error)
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
                  ? take_words(loader, words.list.items, words.list.count, error)
                  : error_set(error, "a quote is not closed, or has text right after it");
    words_free(&words);
    return ok;
}

static bool read_text(struct loader *loader, const char *path, struct slice text,
                      struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (slice_starts_with(text, byte_order_mark)) {
        text = slice_skip(text, strlen(byte_order_mark));
    }
    for (size_t number = 1; text.length > 0; number++) {
        struct slice line = slice_take_until(&text, '\n');
        do {
            /* A lone CR ends a line too. Otherwise a comment would swallow the rest of the file. */
            if (!read_line(loader, slice_take_until(&line, '\r'), error)) {
                /* An included file's error already says where it is. */
                return loader->includes > MAX_INCLUDES ? false
                                                       : error_wrap(error, "%s:%zu", path, number);
            }
            number += line.length > 0;
        } while (line.length > 0);
    }
    return true;
}

static bool read_file(struct loader *loader, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool ok = disk_read_file(loader->host, path, MAX_FILE_SIZE, &text, error) &&
              read_text(loader, path, buffer_slice(&text), error);
    buffer_free(&text);
    return ok;
}

bool config_read_text(struct config *config, struct host *host, const char *path, struct slice text,
                      struct error *error)
{
    return read_text(&(struct loader){.config = config, .host = host}, path, text, error);
}

static bool is_flag(const char *argument)
{
    return slice_starts_with(slice_of(argument), "--");
}

static bool read_flags(struct loader *loader, const char *const *arguments, size_t count,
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
        ok = take_words(loader, words.items, words.count, error) ||
             error_wrap(error, "on the command line");
    }
    ARRAY_FREE(&words);
    return ok;
}

struct config *config_load(struct host *host, const char *const *arguments, size_t count,
                           struct error *error)
{
    struct loader loader = {.config = config_new(), .host = host};
    bool has_file = count > 0 && !is_flag(arguments[0]);
    if (has_file) {
        loader.config->path = text_copy(arguments[0]);
    }
    if ((has_file && !read_file(&loader, arguments[0], error)) ||
        !read_flags(&loader, arguments + has_file, count - has_file, error)) {
        config_free(loader.config);
        return NULL;
    }
    return loader.config;
}
