#include "harness/model/commands/entries.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

/* Unlike other numbers, its parts may have leading zeroes. */
static bool parse_part(struct slice text, uint64_t *number)
{
    while (text.length > 1 && text.data[0] == '0') {
        text = slice_skip(text, 1);
    }
    return parse_uint64(text, number);
}

bool id_parse(struct slice text, uint64_t sequence, struct entry_id *id)
{
    struct slice rest = text;
    struct slice ms = slice_take_until(&rest, '-');
    id->sequence = sequence;
    return parse_part(ms, &id->ms) && (ms.length == text.length || parse_part(rest, &id->sequence));
}

struct entry_id id_of(struct execution *run, struct slice text)
{
    struct entry_id id;
    if (!id_parse(text, 0, &id)) {
        stop_rejected(run, ERROR_BAD_ID);
    }
    return id;
}

struct entry_id take_id(struct execution *run)
{
    return id_of(run, take_arg(run));
}

/* Moves it by one. False if it was the first or the last there is. */
static bool step(struct entry_id *id, bool is_down)
{
    if (is_down) {
        return id->sequence-- != 0 || id->ms-- != 0;
    }
    return ++id->sequence != 0 || ++id->ms != 0;
}

struct entry_id take_bound(struct execution *run, bool is_end)
{
    struct slice text = take_arg(run);
    if (slice_is(text, "-") || slice_is(text, "+")) {
        return text.data[0] == '+' ? LAST_ID : (struct entry_id){0};
    }
    bool is_open = slice_starts_with(text, "(");
    struct entry_id id;
    if (!id_parse(slice_skip(text, is_open), is_end ? UINT64_MAX : 0, &id) ||
        (is_open && !step(&id, is_end))) {
        stop_rejected(run, ERROR_BAD_ID);
    }
    return id;
}

struct answer id_show(struct execution *run, struct entry_id id)
{
    char text[2 * NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRIu64 "-%" PRIu64, id.ms, id.sequence);
    return answer_bulk(pool_copy(run->scratch, slice_of(text)));
}

struct element id_element(struct execution *run, struct entry_id id)
{
    return (struct element){.item = {hash_mix(id.ms, id.sequence)},
                            .name = entry_id_pack(id, pool_take(run->kept, PACKED_ID_SIZE))};
}

struct entry_id id_at(const struct rope *items, size_t index)
{
    return entry_id_unpack(element_at(items, index)->name);
}

size_t id_rank(const struct rope *items, struct entry_id id, bool includes_it)
{
    char packed[PACKED_ID_SIZE];
    if (includes_it && !step(&id, false)) {
        return rope_size(items);
    }
    return names_rank(items, entry_id_pack(id, packed));
}

struct stream_draft draft_of(const struct key *key)
{
    struct model_elements elements = key_elements(key);
    return key_exists(key) ? (struct stream_draft){elements.items, *elements.stream}
                           : (struct stream_draft){0};
}

static struct model_elements elements_of(struct execution *run, const struct stream_draft *draft)
{
    struct stream_state *state = POOL_TAKE(run->kept, struct stream_state, 1);
    *state = draft->state;
    return (struct model_elements){.items = draft->entries, .stream = state};
}

void draft_write(struct execution *run, struct key *key, const struct stream_draft *draft)
{
    struct model_elements elements = elements_of(run, draft);
    key_update(run, key, &elements);
}

void draft_drop_oldest(struct execution *run, struct stream_draft *draft, size_t count)
{
    draft->entries = rope_part(run->kept, draft->entries, count, rope_size(draft->entries));
    draft->state.doubtful -= MIN(count, draft->state.doubtful);
}

/* It turns out that from `least` to `most` of the oldest entries are gone. */
static void settle_trim(struct execution *run, struct key *key, size_t least, size_t most)
{
    struct stream_draft draft = draft_of(key);
    draft.state.doubtful = MIN(draft.state.doubtful, most);
    draft_drop_oldest(run, &draft, MIN(least, draft.state.doubtful));
    struct model_elements elements = elements_of(run, &draft);
    key_narrow_to(run, key, &elements);
}

const struct stream_entry *entries_find(struct execution *run, struct key *key, struct entry_id id)
{
    char packed[PACKED_ID_SIZE];
    struct stream_draft draft = draft_of(key);
    const struct stream_entry *entry = names_find(draft.entries, entry_id_pack(id, packed));
    size_t rank = id_rank(draft.entries, id, false);
    if (entry == NULL || rank >= draft.state.doubtful) {
        return entry;
    }
    bool is_gone = choose(run, 2);
    settle_trim(run, key, is_gone ? rank + 1 : 0, is_gone ? SIZE_MAX : rank);
    return is_gone ? NULL : entry;
}

size_t entries_count(struct execution *run, struct key *key, const struct resp_value *shown)
{
    struct stream_draft draft = draft_of(key);
    size_t size = rope_size(draft.entries);
    struct range sizes = {(int64_t)(size - draft.state.doubtful), (int64_t)size};
    size_t count = (size_t)choose_number(run, shown, sizes);
    if (draft.state.doubtful > 0 && (shown != NULL || run->is_in_script)) {
        settle_trim(run, key, size - count, size - count);
    }
    return count;
}

struct entry_range entries_after(struct entry_id id, uint64_t limit)
{
    bool has_next = step(&id, false);
    return (struct entry_range){id, LAST_ID, .is_empty = !has_next, .limit = limit};
}

static struct places places_of(const struct key *key, const struct entry_range *range)
{
    const struct rope *entries = key_elements(key).items;
    struct places places = {id_rank(entries, range->first, false),
                            id_rank(entries, range->last, true)};
    return places.start < places.end && !range->is_empty ? places : (struct places){0};
}

/* The oldest entry that was shown says how far the trim went. */
static void settle_range(struct execution *run, struct key *key, const struct entry_range *range,
                         const struct resp_value *shown)
{
    struct places places = places_of(key, range);
    struct slice text;
    struct entry_id id;
    if (shown == NULL) {
        size_t gone = places.start + choose(run, draft_of(key).state.doubtful - places.start + 1);
        settle_trim(run, key, gone > places.start ? gone : 0, gone);
    } else if (shown_text(
                   shown_item(shown_item(shown, range->is_reversed ? shown->count - 1 : 0), 0),
                   &text) &&
               id_parse(text, 0, &id)) {
        size_t rank = id_rank(key_elements(key).items, id, false);
        bool is_cut = range->is_reversed && shown->count >= range->limit;
        settle_trim(run, key, rank > places.start && !is_cut ? rank : 0, rank);
    } else {
        settle_trim(run, key, places.end, SIZE_MAX);
    }
}

struct places entries_select(struct execution *run, struct key *key,
                             const struct entry_range *range, const struct resp_value *shown)
{
    struct places places = places_of(key, range);
    if (places.start < MIN(places.end, draft_of(key).state.doubtful)) {
        settle_range(run, key, range, shown);
        places = places_of(key, range);
    }
    size_t count = MIN(places.end - places.start, range->limit);
    return range->is_reversed ? (struct places){places.end - count, places.end}
                              : (struct places){places.start, places.start + count};
}

struct answer entry_show(struct execution *run, const struct stream_entry *entry)
{
    struct answer fields = answer_list(run->scratch, entry->count, 0);
    for (size_t i = 0; i < entry->count; i++) {
        answer_add(&fields, answer_bulk(entry->fields[i]));
    }
    return answer_pair(run->scratch, id_show(run, entry_id_unpack(entry->element.name)), fields);
}

struct answer entries_show(struct execution *run, const struct key *key, struct places places,
                           bool is_reversed)
{
    size_t count = places.end - places.start;
    struct answer list = answer_list(run->scratch, count, 0);
    for (size_t i = 0; i < count; i++) {
        size_t index = is_reversed ? places.end - 1 - i : places.start + i;
        answer_add(&list, entry_show(run, rope_at(key_elements(key).items, index)));
    }
    return list;
}

struct stream_read take_stream_read(struct execution *run)
{
    struct stream_read read = {.limit = UINT64_MAX};
    while (!take_word(run, "streams")) {
        if (take_word(run, "count")) {
            int64_t count = take_integer(run);
            read.limit = count > 0 ? (uint64_t)count : UINT64_MAX;
        } else if (take_word(run, "block")) {
            take_at_least(run, 0);
            read.may_wait = !run->is_in_script && !run->attempt->request->is_transaction;
        } else if (take_word(run, "noack")) {
            read.needs_no_ack = true;
        } else {
            stop_opaque(run);
        }
    }
    read.keys = take_rest(run, 2);
    read.keys.count /= 2;
    read.ids = read.keys.items + read.keys.count;
    return read;
}

const struct resp_value *stream_read_shown(const struct execution *run, struct slice key,
                                           const struct answer *so_far)
{
    static const struct resp_value left_out = {.type = RESP_ARRAY};
    struct slice name;
    if (shown_text(shown_paired_item(run->shown, so_far->count), &name) && slice_equal(name, key)) {
        return shown_paired_item(run->shown, so_far->count + 1);
    }
    return run->shown != NULL ? &left_out : NULL;
}

static bool is_named_twice(const struct stream_read *read, struct slice key)
{
    size_t count = 0;
    for (size_t i = 0; i < read->keys.count; i++) {
        count += slice_equal(read->keys.items[i], key);
    }
    return count > 1;
}

bool stream_read_skips(struct execution *run, const struct stream_read *read, size_t index)
{
    struct slice key = read->keys.items[index];
    struct slice name;
    if (!read->may_wait || read->keys.count == 1) {
        return false;
    }
    if (run->shown == NULL || (shown_paired_count(run->shown) > 0 && is_named_twice(read, key))) {
        return choose(run, 2);
    }
    return shown_paired_count(run->shown) == 2 &&
           !(shown_text(shown_paired_item(run->shown, 0), &name) && slice_equal(name, key));
}
