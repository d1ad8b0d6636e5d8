/* The plain kinds of value that directives take. */
#include <ctype.h>
#include <inttypes.h>

#include "base/number.h"
#include "persist/files.h"
#include "server/config/directive.h"

static bool parse_boolean(const struct directive *directive, void *field, const struct slice *words,
                          size_t count, struct error *error)
{
    (void)directive, (void)count;
    if (!slice_is(words[0], "yes") && !slice_is(words[0], "no")) {
        return error_set(error, "argument must be 'yes' or 'no'");
    }
    *(bool *)field = slice_is(words[0], "yes");
    return true;
}

static void format_boolean(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    buffer_append_text(out, *(const bool *)field ? "yes" : "no");
}

const struct directive_type boolean_directive = {.parse = parse_boolean, .format = format_boolean};

static bool store_in_range(const struct directive *directive, void *field, int64_t value,
                           struct error *error)
{
    if (value < directive->min || value > directive->max) {
        return error_set(error, "argument must be between %" PRId64 " and %" PRId64 " inclusive",
                         directive->min, directive->max);
    }
    *(int64_t *)field = value;
    return true;
}

static bool parse_integer(const struct directive *directive, void *field, const struct slice *words,
                          size_t count, struct error *error)
{
    (void)count;
    int64_t value;
    if (!parse_int64(words[0], &value)) {
        return error_set(error, "argument couldn't be parsed into an integer");
    }
    return store_in_range(directive, field, value, error);
}

static void format_integer(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    buffer_printf(out, "%" PRId64, *(const int64_t *)field);
}

const struct directive_type integer_directive = {.parse = parse_integer, .format = format_integer};

static bool parse_memory(const struct directive *directive, void *field, const struct slice *words,
                         size_t count, struct error *error)
{
    (void)count;
    int64_t value;
    if (!parse_bytes(words[0], &value)) {
        return error_set(error, "argument must be a memory value");
    }
    return store_in_range(directive, field, value, error);
}

const struct directive_type memory_directive = {.parse = parse_memory, .format = format_integer};

static bool parse_choice(const struct directive *directive, void *field, const struct slice *words,
                         size_t count, struct error *error)
{
    (void)count;
    for (int i = 0; directive->choices[i] != NULL; i++) {
        if (slice_is(words[0], directive->choices[i])) {
            *(int *)field = i;
            return true;
        }
    }
    struct buffer list = {0};
    for (size_t i = 0; directive->choices[i] != NULL; i++) {
        buffer_printf(&list, "%s%s", i > 0 ? ", " : "", directive->choices[i]);
    }
    error_format(error, 0, "argument(s) must be one of the following: %s", buffer_text(&list));
    buffer_free(&list);
    return false;
}

static void format_choice(const struct directive *directive, const void *field, struct buffer *out)
{
    buffer_append_text(out, directive->choices[*(const int *)field]);
}

const struct directive_type choice_directive = {.parse = parse_choice, .format = format_choice};

static void release_text(void *field)
{
    free(*(char **)field);
}

static bool parse_text(const struct directive *directive, void *field, const struct slice *words,
                       size_t count, struct error *error)
{
    (void)directive, (void)count;
    if (memchr(words[0].data, '\0', words[0].length) != NULL) {
        return error_set(error, "argument must not contain a NUL byte");
    }
    release_text(field);
    *(char **)field = slice_to_text(words[0]);
    return true;
}

static void format_text(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    buffer_append_text(out, *(char *const *)field);
}

const struct directive_type text_directive = {
    .parse = parse_text, .format = format_text, .release = release_text};

static bool parse_file_name(const struct directive *directive, void *field,
                            const struct slice *words, size_t count, struct error *error)
{
    return is_plain_file_name(words[0]) ? parse_text(directive, field, words, count, error)
                                        : error_set(error, "it must be a file's name, not a path");
}

const struct directive_type file_name_directive = {
    .parse = parse_file_name, .format = format_text, .release = release_text};

static void join_words(struct buffer *out, const struct slice *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(out, i > 0 ? " " : "");
        append_word(out, words[i]);
    }
}

static bool parse_words(const struct directive *directive, void *field, const struct slice *words,
                        size_t count, struct error *error)
{
    if (count > (size_t)directive->max) {
        return error_set(error, "it takes at most %" PRId64 " values", directive->max);
    }
    struct buffer line = {0};
    join_words(&line, words, count);
    words_split(field, buffer_slice(&line));
    buffer_free(&line);
    return true;
}

static void format_words(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    const struct words *words = field;
    join_words(out, words->list.items, words->list.count);
}

static void release_words(void *field)
{
    words_free(field);
}

const struct directive_type words_directive = {true, parse_words, format_words, release_words};
