#include "harness/control/order.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/number.h"
#include "harness/cli/cli.h"
#include "harness/control/directory.h"
#include "proto/encode.h"
#include "proto/request.h"

/* The patterns of leases follow. */
enum order_word {
    WORD_KIND,
    WORD_TEXT,
    WORD_JSON,
    WORD_FORBIDDEN,
    WORD_COUNT,
};

static void write_order(struct buffer *out, const struct order *order)
{
    char numbers[WORD_COUNT][NUMBER_TEXT_SIZE];
    size_t count = WORD_COUNT + order->rules.lease_count;
    struct slice *words = allocate_zeroed(count, sizeof *words);
    words[WORD_KIND] = format_int64(numbers[WORD_KIND], order->kind);
    words[WORD_TEXT] = slice_of(order->text != NULL ? order->text : "");
    words[WORD_JSON] = format_int64(numbers[WORD_JSON], order->as_json);
    words[WORD_FORBIDDEN] = format_int64(numbers[WORD_FORBIDDEN], (int64_t)order->rules.forbidden);
    for (size_t i = WORD_COUNT; i < count; i++) {
        words[i] = order->rules.leases[i - WORD_COUNT];
    }
    resp_append_command(out, words, count);
    free(words);
}

static bool read_words(struct order *order, const struct slice *words, size_t count)
{
    uint64_t kind;
    if (count < WORD_COUNT || !parse_uint64(words[WORD_KIND], &kind) || kind > ORDER_DOWN ||
        !parse_uint64(words[WORD_FORBIDDEN], &order->rules.forbidden)) {
        return false;
    }
    order->kind = (enum order_kind)kind;
    order->text =
        words[WORD_TEXT].length > 0 ? arena_copy(&order->arena, words[WORD_TEXT]).data : NULL;
    order->as_json = slice_is(words[WORD_JSON], "1");
    struct slice *leases = ARENA_NEW(&order->arena, struct slice, count);
    for (size_t i = WORD_COUNT; i < count; i++) {
        leases[order->rules.lease_count++] = arena_copy(&order->arena, words[i]);
    }
    order->rules.leases = leases;
    order->rules.has_leases = count > WORD_COUNT;
    return true;
}

bool order_read(struct order *order, struct slice bytes, struct error *error)
{
    struct request_parser parser = REQUEST_PARSER_DEFAULTS;
    struct request request;
    *order = (struct order){0};
    bool ok = request_parse(&parser, bytes, &request, error) == PARSE_DONE &&
              read_words(order, request.args, request.count);
    request_parser_reset(&parser);
    return ok || error_set(error, "the cluster was started by another version of lapse");
}

void order_free(struct order *order)
{
    arena_free(&order->arena);
}

int order_send(const char *cluster, const struct order *order, struct buffer *answer)
{
    struct error error;
    int descriptor = directory_connect(cluster, &error);
    if (descriptor < 0) {
        buffer_append_text(answer, error.message);
        return EXIT_BAD_INPUT;
    }
    struct buffer bytes = {0};
    write_order(&bytes, order);
    ssize_t count = send(descriptor, bytes.data, bytes.length, MSG_NOSIGNAL);
    shutdown(descriptor, SHUT_WR);
    buffer_clear(&bytes);
    while (count > 0) {
        count = read(descriptor, buffer_reserve(&bytes, ORDER_MAX_BYTES), ORDER_MAX_BYTES);
        buffer_commit(&bytes, (size_t)MAX(count, 0));
    }
    close(descriptor);
    if (bytes.length == 0) {
        buffer_printf(&bytes, "%dthe cluster ended before it answered", EXIT_BAD_INPUT);
    }
    int status = bytes.data[0] - '0';
    buffer_append(answer, slice_skip(buffer_slice(&bytes), 1));
    buffer_free(&bytes);
    return status;
}
