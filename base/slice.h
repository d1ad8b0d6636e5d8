/* A borrowed run of bytes. It may hold NULs and has no terminator. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct slice {
    const char *data;
    size_t length;
};

#define SLICE(literal) ((struct slice){"" literal, sizeof(literal) - 1})

/* The two arguments of a "%.*s" conversion. */
#define SLICE_ARGS(slice) (int)(slice).length, (slice).data

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

static inline bool slice_equal(struct slice a, struct slice b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* At most the first `count` bytes. */
static inline struct slice slice_head(struct slice slice, size_t count)
{
    return (struct slice){slice.data, count < slice.length ? count : slice.length};
}

/* All but the first `count` bytes, which must exist. */
static inline struct slice slice_skip(struct slice slice, size_t count)
{
    return count == 0 ? slice : (struct slice){slice.data + count, slice.length - count};
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Whether the slice spells `word`, in any ASCII letter case. */
static inline bool slice_is(struct slice slice, const char *word)
{
    for (size_t i = 0; i < slice.length; i++) {
        if (word[i] == '\0' || ascii_lower(slice.data[i]) != ascii_lower(word[i])) {
            return false;
        }
    }
    return word[slice.length] == '\0';
}

/* The same for any of several lower-case `words`, which have spaces between them. */
bool slice_is_among(struct slice slice, const char *words);

/* The bit whose number is the place of the slice among `words`, or 0 if it is none of them. */
unsigned slice_flag(struct slice slice, const char *words);

static inline bool slice_starts_with(struct slice slice, const char *prefix)
{
    size_t length = strlen(prefix);
    return length == 0 || (slice.length >= length && memcmp(slice.data, prefix, length) == 0);
}

/* Bytewise order, a prefix first. */
int slice_compare(struct slice a, struct slice b);
/* Without leading and trailing ASCII white space. */
struct slice slice_trim(struct slice slice);
/* Returns what precedes the first `separator`, or everything, and leaves `rest` after it. */
struct slice slice_take_until(struct slice *rest, char separator);
/* The next line of a text file, without its LF, CRLF or CR. */
struct slice slice_take_line(struct slice *text);
/* A file's text without its byte order mark. */
struct slice slice_without_mark(struct slice text);
/* The last `count` lines, each with its line feed. */
struct slice slice_last_lines(struct slice text, size_t count);
/* A NUL-terminated copy, which the caller frees. */
char *slice_to_text(struct slice slice);
