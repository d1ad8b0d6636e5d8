#include "store/stream_id.h"

/* Laxer than other numbers, as in Redis: a plus sign and leading zeroes are allowed. */
static bool parse_half(struct slice text, uint64_t *number)
{
    text = slice_skip(text, text.length > 0 && text.data[0] == '+');
    *number = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, digit, number)) {
            return false;
        }
    }
    return text.length > 0;
}

bool stream_id_parse(struct slice text, uint64_t default_sequence, struct stream_id *id)
{
    struct slice rest = text;
    struct slice ms = slice_take_until(&rest, '-');
    id->sequence = default_sequence;
    return parse_half(ms, &id->ms) && (ms.length == text.length || parse_half(rest, &id->sequence));
}

static char *put_digits_before(char *end, uint64_t number)
{
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return end;
}

struct slice stream_id_format(char text[STREAM_ID_TEXT_SIZE], struct stream_id id)
{
    char *end = text + STREAM_ID_TEXT_SIZE;
    char *start = put_digits_before(end, id.sequence);
    *--start = '-';
    start = put_digits_before(start, id.ms);
    return (struct slice){start, (size_t)(end - start)};
}
