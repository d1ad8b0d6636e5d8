/* The kinds of value that one directive alone takes. */
#include <inttypes.h>

#include "base/number.h"
#include "server/config/directive.h"
#include "server/notify.h"
#include "server/shutdown.h"

static bool parse_address(const struct directive *directive, void *field, const struct slice *words,
                          size_t count, struct error *error)
{
    (void)directive;
    if (count == 0 || (count == 2 && slice_is(words[0], "no") && slice_is(words[1], "one"))) {
        *(struct address *)field = (struct address){0};
        return true;
    }
    uint64_t port;
    if (count != 2 || !parse_uint64(words[1], &port) || port > UINT16_MAX ||
        !address_set(field, words[0], (uint16_t)port)) {
        return error_set(error, "it takes a host and a port, or 'no one'");
    }
    return true;
}

static void format_address(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    const struct address *address = field;
    if (address->host[0] != '\0') {
        append_word(out, slice_of(address->host));
        buffer_printf(out, " %u", address->port);
    }
}

const struct directive_type address_directive = {true, parse_address, format_address, NULL};

static const char *const class_names[CLIENT_CLASS_COUNT] = {"normal", "slave", "pubsub"};

/* "replica" and "slave" are the same class. */
static bool client_class_parse(struct slice name, enum client_class *class)
{
    for (*class = 0; *class < CLIENT_CLASS_COUNT; (*class)++) {
        if (slice_is(name, class_names[*class]) ||
            (*class == CLIENT_CLASS_REPLICA && slice_is(name, "replica"))) {
            return true;
        }
    }
    return false;
}

static bool parse_output_limits(const struct directive *directive, void *field,
                                const struct slice *words, size_t count, struct error *error)
{
    (void)directive;
    if (count % 4 != 0) {
        return error_set(error, "Wrong number of arguments in buffer limit configuration.");
    }
    struct output_limit limits[CLIENT_CLASS_COUNT];
    memcpy(limits, field, sizeof limits);
    for (size_t i = 0; i < count; i += 4) {
        enum client_class class;
        if (!client_class_parse(words[i], &class)) {
            return error_set(error,
                             "Invalid client class specified in buffer limit configuration.");
        }
        struct output_limit *limit = &limits[class];
        if (!parse_bytes(words[i + 1], &limit->hard_bytes) ||
            !parse_bytes(words[i + 2], &limit->soft_bytes) ||
            !parse_int64(words[i + 3], &limit->soft_seconds) || limit->soft_seconds < 0) {
            return error_set(
                error,
                "Error in hard, soft or soft_seconds setting in buffer limit configuration.");
        }
    }
    memcpy(field, limits, sizeof limits);
    return true;
}

static void format_output_limits(const struct directive *directive, const void *field,
                                 struct buffer *out)
{
    (void)directive;
    const struct output_limit *limits = field;
    for (size_t i = 0; i < CLIENT_CLASS_COUNT; i++) {
        buffer_printf(out, "%s%s %" PRId64 " %" PRId64 " %" PRId64, i > 0 ? " " : "",
                      class_names[i], limits[i].hard_bytes, limits[i].soft_bytes,
                      limits[i].soft_seconds);
    }
}

const struct directive_type output_limits_directive = {true, parse_output_limits,
                                                       format_output_limits, NULL};

static bool parse_save_points(const struct directive *directive, void *field,
                              const struct slice *words, size_t count, struct error *error)
{
    (void)directive;
    struct save_points points = {.count = count / 2};
    bool ok = count % 2 == 0 && points.count <= COUNT_OF(points.items);
    for (size_t i = 0; ok && i < points.count; i++) {
        struct save_point *point = &points.items[i];
        ok = parse_int64(words[2 * i], &point->seconds) && point->seconds > 0 &&
             parse_int64(words[2 * i + 1], &point->changes) && point->changes >= 0;
    }
    if (!ok) {
        return error_set(error, "Invalid save parameters");
    }
    *(struct save_points *)field = points;
    return true;
}

static void format_save_points(const struct directive *directive, const void *field,
                               struct buffer *out)
{
    (void)directive;
    const struct save_points *points = field;
    for (size_t i = 0; i < points->count; i++) {
        buffer_printf(out, "%s%" PRId64 " %" PRId64, i > 0 ? " " : "", points->items[i].seconds,
                      points->items[i].changes);
    }
}

const struct directive_type save_points_directive = {true, parse_save_points, format_save_points,
                                                     NULL};

static bool parse_events(const struct directive *directive, void *field, const struct slice *words,
                         size_t count, struct error *error)
{
    (void)directive, (void)count;
    static const char letters[] = EVENT_LETTERS;
    unsigned events = 0;
    for (size_t i = 0; i < words[0].length; i++) {
        const char *letter = words[0].data[i] == '\0' ? NULL : strchr(letters, words[0].data[i]);
        if (letter == NULL && words[0].data[i] != 'A') {
            return error_set(error, "Invalid event class character. Use 'A%s'.", letters);
        }
        events |= letter == NULL ? EVENT_ALL : 1U << (letter - letters);
    }
    *(unsigned *)field = events;
    return true;
}

static void format_events(const struct directive *directive, const void *field, struct buffer *out)
{
    (void)directive;
    unsigned events = *(const unsigned *)field;
    if ((events & EVENT_ALL) == EVENT_ALL) {
        buffer_append_byte(out, 'A');
        events &= ~(unsigned)EVENT_ALL;
    }
    for (size_t i = 0; i < strlen(EVENT_LETTERS); i++) {
        if (events & (1U << i)) {
            buffer_append_byte(out, EVENT_LETTERS[i]);
        }
    }
}

const struct directive_type events_directive = {.parse = parse_events, .format = format_events};

static bool parse_shutdown_flags(const struct directive *directive, void *field,
                                 const struct slice *words, size_t count, struct error *error)
{
    (void)directive;
    unsigned flags = 0;
    for (size_t i = 0; i < count; i++) {
        flags |= slice_flag(words[i], SHUTDOWN_WORDS);
        if (!slice_is_among(words[i], "default " SHUTDOWN_WORDS)) {
            return error_set(
                error,
                "argument(s) must be one of the following: default, save, nosave, now, force");
        }
    }
    if ((flags & SHUTDOWN_SAVE) && (flags & SHUTDOWN_NO_SAVE)) {
        return error_set(error, "shutdown options SAVE and NOSAVE can't be used simultaneously");
    }
    *(unsigned *)field = flags;
    return true;
}

static void format_shutdown_flags(const struct directive *directive, const void *field,
                                  struct buffer *out)
{
    (void)directive;
    unsigned flags = *(const unsigned *)field;
    buffer_append_text(out, flags == 0 ? "default" : "");
    for (struct slice words = SLICE(SHUTDOWN_WORDS); flags != 0; flags >>= 1) {
        struct slice word = slice_take_until(&words, ' ');
        if (flags & 1) {
            buffer_printf(out, "%.*s%s", SLICE_ARGS(word), flags > 1 ? " " : "");
        }
    }
}

const struct directive_type shutdown_flags_directive = {
    .takes_many_words = true, .parse = parse_shutdown_flags, .format = format_shutdown_flags};
