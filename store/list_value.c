#include "store/list_value.h"

#include "base/contract.h"
#include "store/footprint.h"
#include "store/pack.h"

/* When the limit is a count of elements, this still bounds what one change has to move. */
#define COUNTED_CHUNK_MAX_SIZE (8 * KIB)

struct chunk {
    struct tree_node node;
    struct pack pack; /* never empty between calls */
};

struct list_value {
    struct value value;
    struct tree chunks;
    size_t count;
    size_t pack_bytes;
};

/* The place before an element of a chunk, or at its end. */
struct place {
    struct chunk *chunk;
    size_t index;
};

static struct list_value *list_of(const struct value *value)
{
    REQUIRE(value->ops->type == VALUE_LIST);
    return CONTAINER_OF(value, struct list_value, value);
}

static struct chunk *chunk_of(const struct tree_node *node)
{
    return node == NULL ? NULL : CONTAINER_OF(node, struct chunk, node);
}

static struct chunk *neighbour(const struct chunk *chunk, bool backward)
{
    return chunk_of(backward ? tree_previous(&chunk->node) : tree_next(&chunk->node));
}

static bool fits(size_t count, size_t size, const struct encoding_limits *limits)
{
    int64_t limit = limits->list_max_listpack_size;
    if (limit >= 0) {
        return count <= (uint64_t)limit && size <= COUNTED_CHUNK_MAX_SIZE;
    }
    return size <= (2 * KIB) << -MAX(limit, -5);
}

static bool has_room(const struct chunk *chunk, struct slice element,
                     const struct encoding_limits *limits)
{
    return chunk != NULL &&
           fits(chunk->pack.count + 1, chunk->pack.size + pack_item_size(element.length), limits);
}

static struct chunk *open_chunk(struct list_value *list, struct chunk *previous)
{
    struct chunk *chunk = NEW(struct chunk);
    tree_insert_after(&list->chunks, previous == NULL ? NULL : &previous->node, &chunk->node);
    return chunk;
}

/* Every change to a chunk's pack lies between untrack and track, which frees an empty chunk. */
static void untrack(struct list_value *list, const struct chunk *chunk)
{
    list->count -= chunk->pack.count;
    list->pack_bytes -= pack_footprint(&chunk->pack);
}

/* In place of track, for a chunk that is not empty. */
static void count_in(struct list_value *list, const struct chunk *chunk)
{
    list->count += chunk->pack.count;
    list->pack_bytes += pack_footprint(&chunk->pack);
    list->value.encoding = tree_count(&list->chunks) > 1 ? ENCODING_QUICKLIST : ENCODING_LISTPACK;
}

static void track(struct list_value *list, struct chunk *chunk)
{
    if (chunk->pack.count > 0) {
        count_in(list, chunk);
        return;
    }
    tree_remove(&list->chunks, &chunk->node);
    pack_free(&chunk->pack);
    free(chunk);
    list->value.encoding = tree_count(&list->chunks) > 1 ? ENCODING_QUICKLIST : ENCODING_LISTPACK;
}

static void move_tail(struct list_value *list, struct place from, struct chunk *to)
{
    untrack(list, from.chunk);
    untrack(list, to);
    pack_move_tail(&from.chunk->pack, from.index, &to->pack);
    track(list, to);
    track(list, from.chunk);
}

/* Searches from the nearer end. The list must not be empty. */
static struct place locate(const struct list_value *list, size_t index)
{
    REQUIRE(index <= list->count && list->count > 0);
    bool backward = index > list->count / 2;
    struct chunk *chunk = chunk_of(backward ? tree_last(&list->chunks) : tree_first(&list->chunks));
    size_t start = backward ? list->count - chunk->pack.count : 0;
    while (index < start) {
        chunk = neighbour(chunk, true);
        start -= chunk->pack.count;
    }
    while (!backward && index >= start + chunk->pack.count) {
        start += chunk->pack.count;
        chunk = neighbour(chunk, false);
    }
    return (struct place){chunk, index - start};
}

/* A place with room for the element that is equivalent to `place`, whose chunk is full. */
static struct place make_room(struct list_value *list, struct place place, struct slice element,
                              const struct encoding_limits *limits)
{
    struct chunk *previous = place.index == 0 ? neighbour(place.chunk, true) : place.chunk;
    if (place.index > 0 && place.index < place.chunk->pack.count) {
        struct chunk *rest = open_chunk(list, place.chunk);
        untrack(list, place.chunk);
        pack_move_tail(&place.chunk->pack, place.index, &rest->pack);
        count_in(list, place.chunk);
        count_in(list, rest);
    }
    if (has_room(previous, element, limits)) {
        return (struct place){previous, previous->pack.count};
    }
    return (struct place){open_chunk(list, previous), 0};
}

void list_value_insert(struct value *list, size_t index, struct slice element,
                       const struct encoding_limits *limits)
{
    struct list_value *self = list_of(list);
    struct place place = self->count > 0 ? locate(self, index) : (struct place){0};
    if (place.chunk == NULL) {
        place.chunk = open_chunk(self, NULL);
    } else if (!has_room(place.chunk, element, limits)) {
        place = make_room(self, place, element, limits);
    }
    struct pack *pack = &place.chunk->pack;
    untrack(self, place.chunk);
    pack_insert(pack, pack_offset_of(pack, place.index), &element, 1);
    track(self, place.chunk);
}

void list_value_push(struct value *list, enum list_end end, struct slice element,
                     const struct encoding_limits *limits)
{
    list_value_insert(list, end == LIST_HEAD ? 0 : value_count(list), element, limits);
}

/* Joins a chunk and the next when they fill half of one at most, so that a steady size never
 * splits and joins by turns. */
static bool absorb_next(struct list_value *list, struct chunk *chunk,
                        const struct encoding_limits *limits)
{
    struct chunk *next = chunk == NULL ? NULL : neighbour(chunk, false);
    if (next == NULL || !fits(2 * (chunk->pack.count + next->pack.count),
                              2 * (chunk->pack.size + next->pack.size), limits)) {
        return false;
    }
    move_tail(list, (struct place){next, 0}, chunk);
    return true;
}

void list_value_remove_range(struct value *list, size_t first, size_t count,
                             const struct encoding_limits *limits)
{
    struct list_value *self = list_of(list);
    REQUIRE(first + count <= self->count);
    if (count == 0) {
        return;
    }
    struct place place = locate(self, first);
    struct chunk *before = neighbour(place.chunk, true);
    while (count > 0) {
        struct chunk *chunk = place.chunk;
        REQUIRE(chunk != NULL);
        size_t removed = MIN(count, chunk->pack.count - place.index);
        untrack(self, chunk);
        pack_remove(&chunk->pack, pack_offset_of(&chunk->pack, place.index), removed);
        place = (struct place){neighbour(chunk, false), 0};
        track(self, chunk);
        count -= removed;
    }
    if (!absorb_next(self, before, limits)) {
        absorb_next(self,
                    before != NULL ? neighbour(before, false) : chunk_of(tree_first(&self->chunks)),
                    limits);
    }
}

static size_t remove_equal_in_pack(struct pack *pack, bool backward, struct slice element,
                                   size_t limit)
{
    size_t removed = 0;
    size_t offset = backward ? pack->size : 0;
    while (removed < limit && offset != (backward ? 0 : pack->size)) {
        size_t start = offset;
        if (slice_equal(backward ? pack_previous(pack, &offset) : pack_next(pack, &offset),
                        element)) {
            offset = MIN(start, offset);
            pack_remove(pack, offset, 1);
            removed++;
        }
    }
    return removed;
}

size_t list_value_remove_equal(struct value *list, enum list_end from, struct slice element,
                               size_t limit, const struct encoding_limits *limits)
{
    struct list_value *self = list_of(list);
    bool backward = from == LIST_TAIL;
    size_t removed = 0;
    struct chunk *next = chunk_of(backward ? tree_last(&self->chunks) : tree_first(&self->chunks));
    while (next != NULL && removed < limit) {
        struct chunk *chunk = next;
        next = neighbour(chunk, backward);
        untrack(self, chunk);
        removed += remove_equal_in_pack(&chunk->pack, backward, element, limit - removed);
        bool survives = chunk->pack.count > 0;
        track(self, chunk);
        if (survives) {
            /* With the chunk behind, so that `next` stays. */
            absorb_next(self, backward ? chunk : neighbour(chunk, true), limits);
        }
    }
    return removed;
}

struct member_walk list_value_walk(const struct value *list, size_t index, bool backward)
{
    REQUIRE(index < value_count(list));
    struct place place = locate(list_of(list), index);
    return (struct member_walk){
        .view = view_of_stored(list),
        .started = true,
        .backward = backward,
        .node = &place.chunk->node,
        .offset = pack_offset_of(&place.chunk->pack, place.index + backward),
    };
}

struct slice list_value_at(const struct value *list, size_t index)
{
    struct member_walk walk = list_value_walk(list, index, false);
    return pack_next(&chunk_of(walk.node)->pack, &walk.offset);
}

static bool next(struct member_walk *walk, struct member *member)
{
    if (!walk->started) {
        walk->started = true;
        walk->node = tree_first(&list_of(walk->view.value)->chunks);
    }
    const struct chunk *chunk = chunk_of(walk->node);
    if (chunk != NULL && walk->offset == (walk->backward ? 0 : chunk->pack.size)) {
        chunk = neighbour(chunk, walk->backward);
        walk->node = chunk == NULL ? NULL : &chunk->node;
        walk->offset = chunk != NULL && walk->backward ? chunk->pack.size : 0;
    }
    if (chunk == NULL) {
        return false;
    }
    *member = (struct member){.name = walk->backward ? pack_previous(&chunk->pack, &walk->offset)
                                                     : pack_next(&chunk->pack, &walk->offset)};
    return true;
}

static size_t count(const struct value *value)
{
    return list_of(value)->count;
}

static size_t footprint(const struct value *value)
{
    const struct list_value *list = list_of(value);
    return footprint_of(sizeof *list) + list->pack_bytes +
           tree_count(&list->chunks) * footprint_of(sizeof(struct chunk));
}

static struct value *copy(const struct value *value)
{
    struct list_value *twin = list_of(list_value_new());
    struct chunk *last = NULL;
    for (const struct chunk *chunk = chunk_of(tree_first(&list_of(value)->chunks)); chunk != NULL;
         chunk = neighbour(chunk, false)) {
        last = open_chunk(twin, last);
        last->pack = pack_copy(&chunk->pack);
        count_in(twin, last);
    }
    return &twin->value;
}

static void free_chunks(struct tree_node *node)
{
    if (node != NULL) {
        free_chunks(node->child[TREE_LEFT]);
        free_chunks(node->child[TREE_RIGHT]);
        pack_free(&chunk_of(node)->pack);
        free(chunk_of(node));
    }
}

static void free_list(struct value *value)
{
    free_chunks(list_of(value)->chunks.root);
    free(list_of(value));
}

static const struct value_ops list_ops = {
    .type = VALUE_LIST,
    .count = count,
    .footprint = footprint,
    .next = next,
    .copy = copy,
    .free = free_list,
};

struct value *list_value_new(void)
{
    struct list_value *list = NEW(struct list_value);
    list->value = (struct value){
        .ops = &list_ops,
        .encoding = ENCODING_LISTPACK,
        .next_deadline = NO_NEXT_DEADLINE,
    };
    return &list->value;
}
