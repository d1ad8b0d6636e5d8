#include "server/config/rewrite.h"

#include "persist/atomic_file.h"
#include "server/config/directive.h"

static void append_directive(struct buffer *out, const struct directive *directive,
                             const struct config *config)
{
    struct buffer value = {0};
    directive_format(directive, config, &value);
    buffer_printf(out, "%s ", directive->name);
    if (directive->type->takes_many_words && value.length > 0) {
        buffer_append(out, buffer_slice(&value));
    } else {
        append_word(out, buffer_slice(&value));
    }
    buffer_append_byte(out, '\n');
    buffer_free(&value);
}

static bool has_default(const struct directive *directive, const struct config *config,
                        const struct config *defaults)
{
    struct buffer values[2] = {0};
    directive_format(directive, config, &values[0]);
    directive_format(directive, defaults, &values[1]);
    bool is_same = slice_equal(buffer_slice(&values[0]), buffer_slice(&values[1]));
    buffer_free(&values[0]);
    buffer_free(&values[1]);
    return is_same;
}

/* A directive's first line takes the present value, and its later ones go. */
static void rewrite_text(struct buffer *out, struct slice text, const struct config *config)
{
    bool *is_written = allocate_zeroed(directive_count, sizeof *is_written);
    struct words words = {0};
    for (text = slice_without_mark(text); text.length > 0;) {
        struct slice line = slice_take_line(&text);
        const struct directive *directive = words_split(&words, line) && words.list.count > 0
                                                ? directive_find(words.list.items[0])
                                                : NULL;
        if (directive == NULL) {
            buffer_printf(out, "%.*s\n", SLICE_ARGS(line));
        } else if (!is_written[directive - directives]) {
            is_written[directive - directives] = true;
            if (directive->type != &address_directive || config->primary.host[0] != '\0') {
                append_directive(out, directive, config);
            }
        }
    }
    struct config *defaults = config_new();
    for (size_t i = 0; i < directive_count; i++) {
        if (!is_written[i] && !has_default(&directives[i], config, defaults)) {
            append_directive(out, &directives[i], config);
        }
    }
    config_free(defaults);
    words_free(&words);
    free(is_written);
}

bool config_rewrite(const struct config *config, struct host *host, struct error *error)
{
    const char *slash = strrchr(config->path, '/');
    char *directory = slash == NULL
                          ? text_copy(".")
                          : text_format("%.*s", (int)(slash + 1 - config->path), config->path);
    struct buffer old = {0};
    struct buffer new = {0};
    bool ok = disk_read_file(host, config->path, CONFIG_MAX_FILE_SIZE, &old, error);
    if (ok) {
        rewrite_text(&new, buffer_slice(&old), config);
        ok = atomic_file_write(host, directory, slash == NULL ? config->path : slash + 1,
                               buffer_slice(&new), error);
    }
    buffer_free(&old);
    buffer_free(&new);
    free(directory);
    return ok;
}
