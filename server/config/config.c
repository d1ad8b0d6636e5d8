#include "server/config/config.h"

#include "base/contract.h"
#include "base/suggest.h"
#include "server/config/directive.h"
#include "server/config/foreign.h"

static void *field_of(const struct directive *directive, struct config *config)
{
    return (char *)config + directive->offset;
}

const struct directive *directive_find(struct slice name)
{
    for (size_t i = 0; i < directive_count; i++) {
        const struct directive *directive = &directives[i];
        if (slice_is(name, directive->name) ||
            (directive->alias != NULL && slice_is(name, directive->alias))) {
            return directive;
        }
    }
    return NULL;
}

bool directive_set(const struct directive *directive, struct config *config, struct slice value,
                   struct error *error)
{
    void *field = field_of(directive, config);
    if (!directive->type->takes_many_words) {
        return directive->type->parse(directive, field, &value, 1, error);
    }
    struct words words = {0};
    bool ok =
        words_split(&words, value)
            ? directive->type->parse(directive, field, words.list.items, words.list.count, error)
            : error_set(error, "a quote is not closed");
    words_free(&words);
    return ok;
}

void directive_format(const struct directive *directive, const struct config *config,
                      struct buffer *out)
{
    directive->type->format(directive, (const char *)config + directive->offset, out);
}

struct config *config_new(void)
{
    struct config *config = NEW(struct config);
    for (size_t i = 0; i < directive_count; i++) {
        struct error error;
        bool is_valid =
            directive_set(&directives[i], config, slice_of(directives[i].initial), &error);
        REQUIRE(is_valid);
    }
    return config;
}

void config_free(struct config *config)
{
    if (config == NULL) {
        return;
    }
    for (size_t i = 0; i < directive_count; i++) {
        if (directives[i].type->release != NULL) {
            directives[i].type->release(field_of(&directives[i], config));
        }
    }
    ARRAY_EACH(name, &config->ignored) {
        free(*name);
    }
    ARRAY_FREE(&config->ignored);
    free(config->path);
    free(config);
}

static bool add_save_points(const struct directive *directive, struct config *config,
                            const struct slice *values, size_t count, struct error *error)
{
    struct buffer line = {0};
    if (config->has_save_line && count > 0 && values[0].length > 0) {
        directive_format(directive, config, &line);
    }
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&line, " %.*s", SLICE_ARGS(values[i]));
    }
    config->has_save_line = true;
    bool ok = directive_set(directive, config, buffer_slice(&line), error);
    buffer_free(&line);
    return ok;
}

static bool set_known(const struct directive *directive, struct config *config,
                      const struct slice *values, size_t count, struct error *error)
{
    if (directive->type == &save_points_directive) {
        return add_save_points(directive, config, values, count, error);
    }
    if (count == 1) {
        return directive_set(directive, config, values[0], error);
    }
    if (count == 0) {
        return error_set(error, "it needs a value");
    }
    if (!directive->type->takes_many_words) {
        return error_set(error, "it takes one value, not %zu%s", count,
                         slice_starts_with(values[1], "#") ? "; a comment needs a line of its own"
                                                           : "");
    }
    return directive->type->parse(directive, field_of(directive, config), values, count, error);
}

static void note_ignored(struct config *config, struct slice name)
{
    ARRAY_EACH(noted, &config->ignored) {
        if (slice_is(name, *noted)) {
            return;
        }
    }
    ARRAY_PUSH(&config->ignored, slice_to_text(name));
}

struct suggestion config_suggest(struct slice name)
{
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < directive_count; i++) {
        suggestion_consider(&suggestion, directives[i].name);
    }
    foreign_directive_suggest(&suggestion);
    return suggestion;
}

static bool refuse_unknown(struct slice name, struct error *error)
{
    struct suggestion suggestion = config_suggest(name);
    return error_suggest(error, &suggestion, "directive");
}

bool config_set(struct config *config, const struct slice *words, size_t count, struct error *error)
{
    const struct directive *directive = directive_find(words[0]);
    if (directive != NULL) {
        return set_known(directive, config, words + 1, count - 1, error) ||
               error_wrap(error, "%s", directive->name);
    }
    switch (foreign_directive_judge(words[0], count > 1 ? words[1] : SLICE(""), error)) {
    case FOREIGN_AGREES:
        return true;
    case FOREIGN_IGNORED:
        note_ignored(config, words[0]);
        return true;
    case FOREIGN_REFUSED:
        return false;
    default:
        return refuse_unknown(words[0], error);
    }
}
