#include "tests/support/render.h"

#include <criterion/criterion.h>

#include "base/words.h"
#include "harness/history/arena.h"
#include "proto/encode.h"

static struct arena texts;

void render_reply(struct buffer *out, const struct resp_value *reply)
{
    if (!resp_is_aggregate(reply->type)) {
        buffer_append_text(out, reply->type == RESP_ERROR  ? "-"
                                : reply->type == RESP_NULL ? "nil"
                                                           : "");
        buffer_append(out, reply->type == RESP_NULL ? SLICE("") : reply->text);
        return;
    }
    buffer_append_text(out, reply->type == RESP_MAP ? "{" : reply->type == RESP_PUSH ? ">[" : "[");
    for (size_t i = 0; i < reply->count; i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        render_reply(out, &reply->items[i]);
    }
    buffer_append_text(out, reply->type == RESP_MAP ? "}" : "]");
}

void render_command(struct buffer *out, const char *line)
{
    struct words words = {0};
    cr_assert(words_split(&words, slice_of(line)), "bad quotes in: %s", line);
    resp_append_command(out, words.list.items, words.list.count);
    words_free(&words);
}

const char *textf(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = arena_copy(&texts, buffer_slice(&text)).data;
    buffer_free(&text);
    return kept;
}

const char *info_field(const char *info, const char *name)
{
    const char *line = strstr(info, textf("\n%s:", name));
    if (line == NULL) {
        return "(missing)";
    }
    const char *value = line + strlen(name) + 2;
    return textf("%.*s", (int)strcspn(value, "\r"), value);
}
