/* Splits a history file into lines and parses them. */
#include <errno.h>

#include "base/buffer.h"
#include "harness/history/file.h"
#include "harness/history/records.h"

#define CHUNK (64 * KIB)

struct lines {
    FILE *in;
    struct buffer input;
    struct json_line parsed;
    size_t number;
    bool at_end; /* the last line has been taken */
};

static bool take_line(struct lines *lines, struct slice *line, struct error *error)
{
    lines->number++;
    const char *feed = memchr(buffer_slice(&lines->input).data, '\n', lines->input.length);
    while (feed == NULL && !lines->at_end && lines->input.length <= HISTORY_MAX_LINE) {
        char *room = buffer_reserve(&lines->input, CHUNK);
        size_t count = fread(room, 1, CHUNK, lines->in);
        if (ferror(lines->in)) {
            return error_set_system(error, errno, "cannot read");
        }
        buffer_commit(&lines->input, count);
        lines->at_end = count == 0;
        feed = memchr(room, '\n', count);
    }
    *line = buffer_slice(&lines->input);
    line->length = feed != NULL ? (size_t)(feed - line->data) : line->length;
    buffer_consume(&lines->input, line->length + (feed != NULL));
    return line->length <= HISTORY_MAX_LINE ||
           error_set(error, "it is longer than the limit of %zu MiB", HISTORY_MAX_LINE / MIB);
}

/* Jansson puts the mistake into words. */
static bool refuse_json(struct slice line, bool is_last, struct error *error)
{
    json_error_t problem;
    json_t *json = json_loadb(line.data, line.length,
                              JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (json != NULL) {
        /* The one mistake that it overlooks. */
        json_decref(json);
        return error_set(error, "bad JSON: a NUL byte follows a value");
    }
    if (json_error_code(&problem) == json_error_invalid_utf8 || line.data[0] == '\0') {
        return error_set(error, "it is not UTF-8; save the file as UTF-8, and write binary values "
                                "as {\"hex\": \"...\"}");
    }
    if (is_last && (size_t)problem.position >= line.length) {
        return error_set(error, "the file is cut short in the middle of this line");
    }
    return error_set(error, "bad JSON at column %d: %s", problem.column, problem.text);
}

static bool read_line(struct record_reader *reader, struct lines *lines, struct error *error)
{
    struct slice line;
    if (!take_line(lines, &line, error)) {
        return false;
    }
    line = slice_without_mark(line);
    if (slice_trim(line).length == 0) {
        return true;
    }
    const struct json_item *json = json_line_parse(&lines->parsed, line);
    return json != NULL ? record_read(reader, json, error)
                        : refuse_json(line, lines->at_end, error);
}

static bool read_lines(struct record_reader *reader, struct lines *lines, struct error *error)
{
    while (!lines->at_end) {
        if (!read_line(reader, lines, error)) {
            return false;
        }
    }
    if (!reader->has_header) {
        return error_set(error, "the file is empty; a history starts with {\"lapse_history\": 1}");
    }
    return !reader->awaits_end ||
           error_set(error,
                     "the file is cut short: its last line, {\"event\": \"end\"}, is missing");
}

bool history_read(struct history *history, FILE *in, struct error *error)
{
    struct record_reader reader = {.history = history};
    struct lines lines = {.in = in};
    bool good = read_lines(&reader, &lines, error) || error_wrap(error, "line %zu", lines.number);
    record_reader_free(&reader);
    buffer_free(&lines.input);
    json_line_free(&lines.parsed);
    return good;
}

bool history_load(struct history *history, const char *path, struct error *error)
{
    FILE *in = fopen(path, "re");
    if (in == NULL) {
        return error_set_system(error, errno, "cannot open %s", path);
    }
    bool good = history_read(history, in, error) || error_wrap(error, "%s", path);
    fclose(in);
    return good;
}
