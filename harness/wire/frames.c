#include "harness/wire/frames.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

#define LONGEST_WORD ((int64_t)(4 * KIB))
#define IDLE_BUFFER (16 * KIB)

void frames_feed(struct frames *frames, struct slice bytes)
{
    buffer_append(&frames->unread, bytes);
}

void frames_skip(struct frames *frames, size_t count)
{
    buffer_consume(&frames->unread, count);
    frames->taken += (int64_t)count;
}

/* `text` moves as it grows, so until the end a word has only its length. */
static void keep_word(struct frames *frames, struct slice word)
{
    frames->lacks_words |= frames->text.length + frames->words.count * sizeof word > FRAME_LIMIT;
    if (!frames->lacks_words) {
        buffer_append(&frames->text, word);
        ARRAY_PUSH(&frames->words, (struct slice){NULL, word.length});
    }
}

static enum parse_status skim_string(struct frames *frames, struct slice rest, int64_t length)
{
    if (length > LONGEST_WORD) {
        char note[NUMBER_TEXT_SIZE + sizeof "( bytes)"];
        snprintf(note, sizeof note, "(%" PRId64 " bytes)", length);
        keep_word(frames, slice_of(note));
    } else if (rest.length >= (size_t)length) {
        keep_word(frames, slice_head(rest, (size_t)length));
    } else {
        return PARSE_INCOMPLETE;
    }
    frames->bytes_left = length + 2;
    return PARSE_DONE;
}

/* Nesting does not matter to where a frame ends: it is enough to count the values to come. */
static enum parse_status skim_value(struct frames *frames)
{
    struct slice rest = buffer_slice(&frames->unread);
    const char *end = memmem(rest.data, rest.length, "\r\n", 2);
    if (end == NULL) {
        return rest.length < FRAME_LIMIT ? PARSE_INCOMPLETE : PARSE_INVALID;
    }
    size_t line_length = (size_t)(end - rest.data);
    char type = rest.data[0];
    bool is_string = type == RESP_BULK || type == RESP_VERBATIM || type == '!';
    bool is_attribute = type == '|'; /* a map that does not count as a value */
    bool is_aggregate = is_attribute || resp_is_aggregate((enum resp_type)type);
    int64_t size = -1;
    if ((is_string || is_aggregate) &&
        (!parse_int64((struct slice){rest.data + 1, line_length - 1}, &size) ||
         size > UINT32_MAX)) {
        return PARSE_INVALID;
    }
    if (is_string && size >= 0 &&
        skim_string(frames, slice_skip(rest, line_length + 2), size) != PARSE_DONE) {
        return PARSE_INCOMPLETE;
    }
    int64_t width = is_attribute || type == RESP_MAP ? 2 : is_aggregate;
    frames->values_left += MAX(size, 0) * width - !is_attribute;
    frames_skip(frames, line_length + 2);
    return PARSE_DONE;
}

bool frames_is_skimming(const struct frames *frames)
{
    return frames->values_left > 0 || frames->bytes_left > 0;
}

static enum parse_status skim(struct frames *frames)
{
    enum parse_status status = PARSE_DONE;
    while (status == PARSE_DONE && frames_is_skimming(frames)) {
        if (frames->bytes_left == 0) {
            status = skim_value(frames);
            continue;
        }
        size_t count = MIN((size_t)frames->bytes_left, frames->unread.length);
        frames_skip(frames, count);
        frames->bytes_left -= (int64_t)count;
        status = frames->bytes_left > 0 ? PARSE_INCOMPLETE : PARSE_DONE;
    }
    return status;
}

/* What a parser may look at, so that the way in which the bytes arrived makes no difference. */
static struct slice begin_frame(struct frames *frames)
{
    if (frames->is_abridged) {
        buffer_free(&frames->text);
        ARRAY_FREE(&frames->words);
        frames->is_abridged = frames->lacks_words = false;
    }
    if (frames->unread.length == 0) {
        buffer_shrink(&frames->unread, IDLE_BUFFER);
    }
    return slice_head(buffer_slice(&frames->unread), FRAME_LIMIT);
}

/* True if the parser's word is the last. */
static bool settle(struct frames *frames, enum parse_status status, size_t length)
{
    if (status == PARSE_DONE) {
        frames_skip(frames, length);
    }
    if (status != PARSE_INCOMPLETE || frames->unread.length < FRAME_LIMIT) {
        return true;
    }
    request_parser_reset(&frames->parser);
    frames->is_abridged = true;
    frames->values_left = 1;
    frames->type = frames->unread.data[0];
    keep_word(frames, SLICE(FRAME_ABRIDGED));
    return false;
}

static enum parse_status parse_command(struct frames *frames, struct request *request)
{
    if (!frames_is_skimming(frames)) {
        struct error error;
        frames->parser.max_bulk = UINT32_MAX;
        frames->parser.max_arguments = INT32_MAX;
        enum parse_status status =
            request_parse(&frames->parser, begin_frame(frames), request, &error);
        if (settle(frames, status, status == PARSE_DONE ? request->raw.length : 0)) {
            return status;
        }
    }
    enum parse_status status = skim(frames);
    if (status == PARSE_DONE) {
        const char *next = frames->text.data;
        ARRAY_EACH(word, &frames->words) {
            word->data = next;
            next += word->length;
        }
        *request = (struct request){.args = frames->words.items, .count = frames->words.count};
    }
    return status;
}

static enum parse_status parse_reply(struct frames *frames, struct resp_value *reply,
                                     struct error *error)
{
    if (!frames_is_skimming(frames)) {
        size_t length = 0;
        enum parse_status status = resp_parse(begin_frame(frames), reply, &length, error);
        if (settle(frames, status, length)) {
            return status;
        }
    }
    *reply = (struct resp_value){.type = (enum resp_type)frames->type, .text = SLICE("")};
    enum parse_status status = skim(frames);
    if (status == PARSE_INVALID) {
        error_format(error, 0, "malformed reply: a long one has a bad length in it");
    }
    return status;
}

static bool has_frame(struct frames *frames, enum parse_status status)
{
    frames->is_broken = status == PARSE_INVALID;
    return status == PARSE_DONE;
}

bool frames_take_command(struct frames *frames, struct request *request)
{
    return has_frame(frames, parse_command(frames, request));
}

bool frames_take_reply(struct frames *frames, struct resp_value *reply, struct error *error)
{
    return has_frame(frames, parse_reply(frames, reply, error));
}

void frames_free(struct frames *frames)
{
    buffer_free(&frames->unread);
    request_parser_reset(&frames->parser);
    buffer_free(&frames->text);
    ARRAY_FREE(&frames->words);
}
