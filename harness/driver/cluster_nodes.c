#include "harness/driver/cluster_nodes.h"

#include "base/number.h"

/* Between the upstream and the slots: two times, an epoch and the state of the link. */
enum {
    SKIPPED_COLUMNS = 4
};

bool cluster_nodes_take(struct slice *text, struct cluster_node *node)
{
    struct slice line = slice_take_line(text);
    *node = (struct cluster_node){.id = slice_take_until(&line, ' '), .is_sound = true};
    slice_take_until(&line, ' ');
    for (struct slice flags = slice_take_until(&line, ' '); flags.length > 0;) {
        struct slice flag = slice_take_until(&flags, ',');
        node->is_myself |= slice_is(flag, "myself");
        node->is_sound &= !slice_is_among(flag, "handshake noaddr fail fail?");
    }
    struct slice upstream = slice_take_until(&line, ' ');
    node->upstream_id = slice_is(upstream, "-") ? SLICE("") : upstream;
    for (int i = 0; i < SKIPPED_COLUMNS; i++) {
        slice_take_until(&line, ' ');
    }
    node->slots = line;
    return node->id.length > 0;
}

bool cluster_nodes_find(struct slice text, struct slice id, struct cluster_node *node)
{
    while (cluster_nodes_take(&text, node)) {
        if (id.length > 0 ? slice_equal(node->id, id) : node->is_myself) {
            return true;
        }
    }
    return false;
}

bool cluster_nodes_find_primary(struct slice text, struct slice id, struct cluster_node *node)
{
    return cluster_nodes_find(text, id, node) &&
           (node->upstream_id.length == 0 || cluster_nodes_find(text, node->upstream_id, node));
}

/* Of "7" or "7-9". */
static bool read_range(struct slice word, int64_t *first, int64_t *last)
{
    struct slice head = slice_take_until(&word, '-');
    return parse_int64(head, first) && parse_int64(word.length > 0 ? word : head, last);
}

bool cluster_node_owns(const struct cluster_node *node, int slot)
{
    int64_t first;
    int64_t last;
    for (struct slice rest = node->slots; rest.length > 0;) {
        if (read_range(slice_take_until(&rest, ' '), &first, &last) && first <= slot &&
            slot <= last) {
            return true;
        }
    }
    return false;
}

struct slice cluster_node_recipient(const struct cluster_node *node, int slot)
{
    int64_t number;
    for (struct slice rest = node->slots; rest.length > 0;) {
        struct slice word = slice_take_until(&rest, ' ');
        slice_take_until(&word, '[');
        if (parse_int64(slice_take_until(&word, '-'), &number) && number == slot &&
            slice_starts_with(word, ">-")) {
            word = slice_skip(word, 2);
            return slice_take_until(&word, ']');
        }
    }
    return SLICE("");
}

void cluster_node_describe_slots(struct buffer *out, const struct cluster_node *node)
{
    size_t before = out->length;
    int64_t first;
    int64_t last;
    for (struct slice rest = node->slots; rest.length > 0;) {
        struct slice word = slice_take_until(&rest, ' ');
        if (read_range(word, &first, &last)) {
            buffer_printf(out, "%s%.*s", out->length > before ? ", " : "", SLICE_ARGS(word));
        }
    }
    buffer_append_text(out, out->length > before ? "" : "none");
}
