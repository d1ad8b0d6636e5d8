#include "harness/model/payload.h"

#include <isa-l/crc64.h>
#include <math.h>

#include "base/number.h"
#include "harness/model/deadline.h"
#include "harness/model/field.h"
#include "harness/model/payload_cursor.h"

enum {
    FOOTER_SIZE = 10, /* a version and a checksum */
    VALKEY_VERSION = 80,
    PLAIN_NODE = 1, /* of a list, with one element and no listpack */
};

struct reading {
    struct execution *run;
    struct payload_cursor cursor;
    enum model_type type;
    bool is_from_valkey;
    bool has_ziplists;
    struct model_elements elements;
};

/* Only a sorted set has a score, and only a hash a value. */
static void add(struct reading *self, struct slice name, struct slice value, double score)
{
    struct pool *pool = self->run->kept;
    struct model_elements *elements = &self->elements;
    self->cursor.has_failed |= isnan(score);
    if (self->cursor.has_failed) {
        return;
    }
    if (self->type == MODEL_LIST) {
        elements->items = rope_insert(pool, elements->items, rope_size(elements->items),
                                      element_new(pool, name, SLICE(""), 0));
    } else if (self->type == MODEL_SET) {
        members_add(pool, elements, name);
    } else if (self->type == MODEL_HASH) {
        fields_put(pool, elements, name, value);
    } else {
        scores_put(pool, elements, name, score);
    }
}

/* Servers differ on what they do with a field that is due. 0 or less is no deadline. */
static void set_deadline(struct reading *self, struct slice name, int64_t ms)
{
    self->cursor.has_failed |= ms >= LATEST_FIELD_DEADLINE;
    if (ms > 0 && !self->cursor.has_failed) {
        struct expiry expiry = expiry_at(self->run, ms, SINCE_EPOCH);
        self->cursor.has_failed |=
            expiry.is_past || expiry.may_be_past || self->run->attempt->request->has_no_epoch;
        fields_set_deadline(self->run->kept, &self->elements, name, expiry.deadline);
    }
}

static void read_plain(struct reading *self)
{
    struct payload_cursor *cursor = &self->cursor;
    for (uint64_t left = cursor_length(cursor); left > 0 && !cursor->has_failed; left--) {
        struct slice name = cursor_string(cursor);
        struct slice value = self->type == MODEL_HASH ? cursor_string(cursor) : SLICE("");
        uint64_t bits = cursor_unsigned(cursor, self->type == MODEL_SORTED_SET ? sizeof bits : 0);
        double score;
        memcpy(&score, &bits, sizeof score);
        add(self, name, value, score);
    }
}

static void read_integers(struct reading *self)
{
    struct payload_cursor set = {.pool = self->cursor.pool, .rest = cursor_string(&self->cursor)};
    uint64_t size = cursor_unsigned(&set, 4);
    cursor_unsigned(&set, 4);
    set.has_failed |= size != 2 && size != 4 && size != 8;
    while (cursor_has_more(&set)) {
        add(self, cursor_signed_text(&set, size), SLICE(""), 0);
    }
    self->cursor.has_failed |= set.has_failed;
}

static void read_entries(struct reading *self, bool has_deadlines)
{
    struct payload_cursor packed = cursor_packed(&self->cursor, self->has_ziplists);
    bool has_pairs = self->type == MODEL_HASH || self->type == MODEL_SORTED_SET;
    while (cursor_has_more(&packed)) {
        struct slice name = cursor_packed_entry(&packed);
        struct slice value = has_pairs ? cursor_packed_entry(&packed) : SLICE("");
        double score = 0;
        int64_t ms = 0;
        bool ok = (self->type != MODEL_SORTED_SET || parse_double(value, &score)) &&
                  (!has_deadlines || parse_int64(cursor_packed_entry(&packed), &ms));
        packed.has_failed |= !ok;
        add(self, name, value, score);
        set_deadline(self, name, ms);
    }
    self->cursor.has_failed |= packed.has_failed;
}

static void read_packed(struct reading *self)
{
    read_entries(self, false);
}

static void read_list_nodes(struct reading *self)
{
    struct payload_cursor *cursor = &self->cursor;
    for (uint64_t left = cursor_length(cursor); left > 0 && !cursor->has_failed; left--) {
        if (!self->has_ziplists && cursor_length(cursor) == PLAIN_NODE) {
            add(self, cursor_string(cursor), SLICE(""), 0);
        } else {
            read_packed(self);
        }
    }
}

/* A trial release of Redis used the same number for something else. */
static void read_valkey_fields(struct reading *self)
{
    struct payload_cursor *cursor = &self->cursor;
    cursor->has_failed |= !self->is_from_valkey;
    for (uint64_t left = cursor_length(cursor); left > 0 && !cursor->has_failed; left--) {
        struct slice name = cursor_string(cursor);
        add(self, name, cursor_string(cursor), 0);
        set_deadline(self, name, (int64_t)cursor_unsigned(cursor, 8));
    }
}

/* Each deadline is counted from 1 at the earliest. */
static void read_timed_fields(struct reading *self)
{
    struct payload_cursor *cursor = &self->cursor;
    uint64_t earliest = cursor_unsigned(cursor, 8);
    for (uint64_t left = cursor_length(cursor); left > 0 && !cursor->has_failed; left--) {
        uint64_t distance = cursor_length(cursor);
        struct slice name = cursor_string(cursor);
        add(self, name, cursor_string(cursor), 0);
        set_deadline(self, name, distance == 0 ? 0 : (int64_t)(earliest + distance - 1));
    }
}

static void read_timed_listpack(struct reading *self)
{
    cursor_unsigned(&self->cursor, 8);
    read_entries(self, true);
}

/* By the payload's first byte. */
static const struct encoding {
    enum model_type type;
    void (*read)(struct reading *self);
    bool has_ziplists;
} encodings[] = {
    [0] = {MODEL_STRING, .read = NULL},
    [1] = {MODEL_LIST, .read = read_plain},
    [2] = {MODEL_SET, .read = read_plain},
    [3] = {MODEL_SORTED_SET, .read = NULL},
    [4] = {MODEL_HASH, .read = read_plain},
    [5] = {MODEL_SORTED_SET, .read = read_plain},
    [9] = {MODEL_HASH, .read = NULL},
    [10] = {MODEL_LIST, read_packed, .has_ziplists = true},
    [11] = {MODEL_SET, .read = read_integers},
    [12] = {MODEL_SORTED_SET, read_packed, .has_ziplists = true},
    [13] = {MODEL_HASH, read_packed, .has_ziplists = true},
    [14] = {MODEL_LIST, read_list_nodes, .has_ziplists = true},
    [15] = {MODEL_STREAM, .read = NULL},
    [16] = {MODEL_HASH, .read = read_packed},
    [17] = {MODEL_SORTED_SET, .read = read_packed},
    [18] = {MODEL_LIST, .read = read_list_nodes},
    [19] = {MODEL_STREAM, .read = NULL},
    [20] = {MODEL_SET, .read = read_packed},
    [21] = {MODEL_STREAM, .read = NULL},
    [22] = {MODEL_HASH, .read = read_valkey_fields},
    [23] = {MODEL_HASH, .read = NULL},
    [24] = {MODEL_HASH, .read = read_timed_fields},
    [25] = {MODEL_HASH, .read = read_timed_listpack},
    [26] = {MODEL_STREAM, .read = NULL},
    [27] = {MODEL_STREAM, .read = NULL},
};

/* A server may have a format of its own, which would hardly end in Redis's checksum. */
static bool has_checksum(struct slice bytes)
{
    struct payload_cursor end = {.rest = slice_skip(bytes, bytes.length - sizeof(uint64_t))};
    return cursor_unsigned(&end, sizeof(uint64_t)) ==
           ~crc64_jones_refl(~UINT64_C(0), (const unsigned char *)bytes.data,
                             bytes.length - sizeof(uint64_t));
}

struct payload payload_decode(struct execution *run, struct slice bytes,
                              struct model_deadline deadline)
{
    struct reading self = {.run = run, .cursor = {.pool = run->kept, .rest = bytes}};
    uint64_t number = cursor_unsigned(&self.cursor, 1);
    struct encoding encoding = number < COUNT_OF(encodings)
                                   ? encodings[number]
                                   : (struct encoding){.type = MODEL_ANY_TYPE};
    self.type = encoding.type;
    self.has_ziplists = encoding.has_ziplists;
    self.is_from_valkey =
        bytes.length > FOOTER_SIZE && bytes.data[bytes.length - FOOTER_SIZE] == VALKEY_VERSION;
    const struct model_value *value = NULL;
    if (encoding.type == MODEL_STRING) {
        value = value_string(run, cursor_string(&self.cursor), deadline);
    } else if (encoding.read != NULL) {
        encoding.read(&self);
        value = value_collection(run, encoding.type, &self.elements, deadline);
    }
    bool is_read = value != NULL && !self.cursor.has_failed;
    if (is_read && self.cursor.rest.length == FOOTER_SIZE) {
        return (struct payload){.value = value};
    }
    bool overruns = self.cursor.is_cut_short || (is_read && self.cursor.rest.length < FOOTER_SIZE);
    return (struct payload){value_opaque(run, encoding.type, false, deadline),
                            overruns && bytes.length > FOOTER_SIZE && has_checksum(bytes)};
}
