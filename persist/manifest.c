#include "persist/manifest.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/words.h"
#include "persist/files.h"

/* Leaves room to count on. */
#define MAX_SEQUENCE (INT64_MAX / 2)

enum {
    MAX_PARTS = 10000
};

void manifest_free(struct manifest *manifest)
{
    ARRAY_EACH(part, &manifest->parts) {
        free(part->name);
    }
    ARRAY_FREE(&manifest->parts);
}

void manifest_add(struct manifest *manifest, const char *name, int64_t sequence,
                  enum part_type type)
{
    struct manifest_part added = {text_copy(name), sequence, type};
    ARRAY_PUSH(&manifest->parts, added);
    if (type == PART_BASE) {
        struct manifest_part *parts = manifest->parts.items;
        memmove(parts + 1, parts, (manifest->parts.count - 1) * sizeof *parts);
        parts[0] = added;
    }
}

const struct manifest_part *manifest_last(const struct manifest *manifest, enum part_type type)
{
    for (size_t i = manifest->parts.count; i > 0; i--) {
        if (manifest->parts.items[i - 1].type == type) {
            return &manifest->parts.items[i - 1];
        }
    }
    return NULL;
}

/* A line is pairs of a label and a value. Newer servers add labels, which are passed over. */
static bool find_value(const struct words *words, const char *label, struct slice *value,
                       struct error *error)
{
    for (size_t i = 0; i + 1 < words->list.count; i += 2) {
        if (slice_is(words->list.items[i], label)) {
            *value = words->list.items[i + 1];
            return true;
        }
    }
    return error_set(error, "it has no `%s`", label);
}

static bool check_place(const struct manifest *manifest, const char *name, int64_t sequence,
                        enum part_type type, struct error *error)
{
    ARRAY_EACH(part, &manifest->parts) {
        if (strcmp(part->name, name) == 0) {
            return error_set(error, "%s is listed twice", name);
        }
    }
    const struct manifest_part *previous = manifest_last(manifest, type);
    if (previous != NULL && type == PART_BASE) {
        return error_set(error, "there is a base already");
    }
    if (previous != NULL && type == PART_INCREMENT && previous->sequence >= sequence) {
        return error_set(error, "the increments are out of order");
    }
    return manifest->parts.count < MAX_PARTS ||
           error_set(error, "it lists more than the limit of %d files", MAX_PARTS);
}

static bool parse_part(struct manifest *manifest, const struct words *words, struct error *error)
{
    struct slice name;
    struct slice number;
    struct slice letter;
    if (!find_value(words, "file", &name, error) || !find_value(words, "seq", &number, error) ||
        !find_value(words, "type", &letter, error)) {
        return false;
    }
    if (!is_plain_file_name(name)) {
        return error_set(error, "`file` must be the name of a file in the manifest's folder");
    }
    int64_t sequence;
    if (!parse_int64(number, &sequence) || sequence < 1 || sequence > MAX_SEQUENCE) {
        return error_set(error, "`seq` must be a positive number");
    }
    if (!slice_is(letter, "b") && !slice_is(letter, "i") && !slice_is(letter, "h")) {
        return error_set(error, "`type` must be b, i or h");
    }
    enum part_type type = (enum part_type)ascii_lower(letter.data[0]);
    if (!check_place(manifest, name.data, sequence, type, error)) {
        return false;
    }
    manifest_add(manifest, name.data, sequence, type);
    return true;
}

static bool parse_line(struct manifest *manifest, struct slice line, struct error *error)
{
    if (line.length == 0 || line.data[0] == '#') {
        return true;
    }
    struct words words = {0};
    bool ok = words_split(&words, line) ? parse_part(manifest, &words, error)
                                        : error_set(error, "its quotes are unbalanced");
    words_free(&words);
    return ok;
}

bool manifest_parse(struct manifest *manifest, struct slice text, struct error *error)
{
    text = slice_without_mark(text);
    for (size_t line = 1; text.length > 0; line++) {
        if (!parse_line(manifest, slice_trim(slice_take_until(&text, '\n')), error)) {
            return error_wrap(error, "line %zu", line);
        }
    }
    return manifest_last(manifest, PART_BASE) != NULL ||
           manifest_last(manifest, PART_INCREMENT) != NULL ||
           error_set(error, "it lists no base and no increment");
}

void manifest_format(const struct manifest *manifest, struct buffer *out)
{
    ARRAY_EACH(part, &manifest->parts) {
        buffer_append_text(out, "file ");
        append_word(out, slice_of(part->name));
        buffer_printf(out, " seq %" PRId64 " type %c\n", part->sequence, part->type);
    }
}
