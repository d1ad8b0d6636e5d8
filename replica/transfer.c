#include "replica/transfer.h"

static enum parse_status check_ending(struct transfer *transfer, struct buffer *input,
                                      struct error *error)
{
    const struct psync_framing *framing = &transfer->framing;
    if (!framing->has_marker && transfer->consumed == framing->length) {
        return PARSE_DONE;
    }
    if (framing->has_marker && input->length < PSYNC_MARKER_LENGTH) {
        return PARSE_INCOMPLETE;
    }
    if (framing->has_marker && memcmp(input->data, framing->marker, PSYNC_MARKER_LENGTH) == 0) {
        buffer_consume(input, PSYNC_MARKER_LENGTH);
        return PARSE_DONE;
    }
    error_format(error, 0, "the snapshot does not end where the primary said it would");
    return PARSE_INVALID;
}

enum parse_status transfer_feed(struct transfer *transfer, struct buffer *input,
                                struct error *error)
{
    if (!transfer->is_loaded) {
        size_t before = input->length;
        enum parse_status status = rdb_loader_feed(transfer->loader, input, error);
        transfer->consumed += before - input->length;
        if (status != PARSE_DONE) {
            return status;
        }
        transfer->is_loaded = true;
    }
    return check_ending(transfer, input, error);
}

void transfer_reset(struct transfer *transfer)
{
    rdb_loader_free(transfer->loader);
    *transfer = (struct transfer){0};
}
