#include "harness/explore/kind.h"

#include <stdio.h>

#include "base/suggest.h"
#include "harness/check/check.h"
#include "host/files.h"

#define LONGEST_FILE MIB

struct kind kind_of(const char *symptom, struct slice detail)
{
    struct kind kind = {0};
    detail = slice_head(detail, sizeof kind.name - strlen(symptom) - sizeof " ()");
    if (detail.length > 0) {
        snprintf(kind.name, sizeof kind.name, "%s (%.*s)", symptom, SLICE_ARGS(detail));
    } else {
        snprintf(kind.name, sizeof kind.name, "%s", symptom);
    }
    return kind;
}

struct slice kind_symptom(const char *name)
{
    struct slice rest = slice_of(name);
    return slice_trim(slice_take_until(&rest, '('));
}

/* NULL after the last. */
static const char *symptom_at(size_t index)
{
    static const char *const others[] = {
        SYMPTOM_STEP, SYMPTOM_EXIT, SYMPTOM_INVARIANT, SYMPTOM_CONFORMANCE, SYMPTOM_CRASH,
        SYMPTOM_HANG, NULL};
    return index < CHECK_COUNT ? check_info((enum check_id)index)->name
                               : others[index - CHECK_COUNT];
}

static bool parse_kind(struct slice line, struct kind *kind, struct error *error)
{
    bool has_detail = memchr(line.data, '(', line.length) != NULL;
    if (has_detail && line.data[line.length - 1] != ')') {
        return error_set(error, "a detail must end its line with ')', as in 'divergence (list)'");
    }
    struct slice detail = slice_head(line, line.length - has_detail);
    struct suggestion suggestion = {.typed = slice_trim(slice_take_until(&detail, '('))};
    for (size_t i = 0; symptom_at(i) != NULL; i++) {
        if (slice_is(suggestion.typed, symptom_at(i))) {
            *kind = kind_of(symptom_at(i), detail);
            return true;
        }
        suggestion_consider(&suggestion, symptom_at(i));
    }
    return error_suggest(error, &suggestion, "kind of failure");
}

bool known_kinds_parse(known_kinds *known, struct slice text, struct error *error)
{
    text = slice_without_mark(text);
    for (size_t number = 1; text.length > 0; number++) {
        struct slice line = slice_trim(slice_take_until(&text, '\n'));
        struct kind kind;
        if (line.length == 0 || line.data[0] == '#') {
            continue;
        }
        if (!parse_kind(line, &kind, error)) {
            return error_wrap(error, "line %zu", number);
        }
        ARRAY_PUSH(known, kind);
    }
    return true;
}

bool known_kinds_load(known_kinds *known, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool ok =
        file_load(path, LONGEST_FILE, &text, error) &&
        (known_kinds_parse(known, buffer_slice(&text), error) || error_wrap(error, "%s", path));
    buffer_free(&text);
    return ok;
}

bool known_kinds_cover(const known_kinds *known, const struct kind *kind)
{
    ARRAY_EACH(each, known) {
        if (slice_is(slice_of(kind->name), each->name) ||
            slice_is(kind_symptom(kind->name), each->name)) {
            return true;
        }
    }
    return false;
}
