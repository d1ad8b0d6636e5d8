#include "harness/tools/inspect/census.h"

#include "base/number.h"
#include "base/words.h"

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    HOUR_MS = 60 * MINUTE_MS,
    DAY_MS = 24 * HOUR_MS,
    NEIGHBOUR_SECONDS = 60,
    MAX_VERSION_TEXT = 40,
};

const struct ttl_band ttl_bands[TTL_BAND_COUNT] = {
    {"expired", 0},
    {"under 1 s", SECOND_MS},
    {"under 1 min", MINUTE_MS},
    {"under 10 min", 10 * MINUTE_MS},
    {"under 1 h", HOUR_MS},
    {"under 1 day", DAY_MS},
    {"under 7 days", 7 * DAY_MS},
    {"under 30 days", INT64_C(30) * DAY_MS},
    {"longer", INT64_MAX},
};

static const struct {
    const char *property;
    const char *product;
} writers[] = {{"redis-ver", "Redis"}, {"valkey-ver", "Valkey"}, {"lapse-ver", "Lapse"}};

static struct census *census_of(struct rdb_visitor *visitor)
{
    return CONTAINER_OF(visitor, struct census, visitor);
}

static bool on_property(struct rdb_visitor *visitor, struct slice name, struct slice value,
                        struct error *error)
{
    struct census *census = census_of(visitor);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (slice_is(name, writers[i].property)) {
            buffer_clear(&census->writer);
            buffer_printf(&census->writer, "%s ", writers[i].product);
            append_printable(&census->writer, slice_head(value, MAX_VERSION_TEXT));
        }
    }
    int64_t seconds;
    if (slice_is(name, "ctime") && parse_int64(value, &seconds) && seconds == (uint32_t)seconds) {
        census->has_creation_time = true;
        census->created.ms = seconds * SECOND_MS;
        census->at = census->at_creation ? census->created : census->at;
    }
    return rdb_position_read(&census->position, name, value, error);
}

static bool on_extra(struct rdb_visitor *visitor, enum rdb_extra extra, struct error *error)
{
    (void)error;
    census_of(visitor)->extras[extra]++;
    return true;
}

static bool on_element(struct rdb_visitor *visitor, const struct rdb_element *element,
                       struct error *error)
{
    (void)error;
    struct census *census = census_of(visitor);
    census->current.elements++;
    census->fields_with_ttl += element->has_deadline;
    census->current.expired_fields += element->has_deadline && element->deadline.ms < census->at.ms;
    return true;
}

static void rank(struct ranking *ranking, const struct rdb_key *key, uint64_t bytes,
                 uint64_t elements)
{
    size_t place = ranking->count;
    while (place > 0 && ranking->keys[place - 1].bytes < bytes) {
        place--;
    }
    if (place == CENSUS_TOP) {
        return;
    }
    ranking->count = MIN(ranking->count + 1, CENSUS_TOP);
    struct big_key *slot = &ranking->keys[place];
    memmove(slot + 1, slot, (ranking->count - 1 - place) * sizeof *slot);
    *slot = (struct big_key){.name_length = key->name.length,
                             .database = key->database,
                             .kind = key->kind,
                             .bytes = bytes,
                             .elements = elements,
                             .deadline = key->deadline};
    memcpy(slot->name, key->name.data, MIN(key->name.length, CENSUS_MAX_NAME));
}

static void add_to_total(struct kind_total *total, const struct rdb_key *key, uint64_t bytes)
{
    total->keys++;
    total->with_ttl += key->has_deadline;
    total->bytes += bytes;
}

static void count_deadline(struct census *census, struct wall_time deadline)
{
    size_t band = 0;
    while (band + 1 < TTL_BAND_COUNT && deadline.ms >= census->at.ms + ttl_bands[band].below_ms) {
        band++;
    }
    census->ttl_histogram[band]++;
    tally_add(&census->due_seconds, MAX(deadline.ms, 0) / SECOND_MS);
}

static bool on_end_key(struct rdb_visitor *visitor, const struct rdb_key *key, uint64_t size,
                       struct error *error)
{
    (void)error;
    struct census *census = census_of(visitor);
    uint64_t elements = census->current.elements;
    add_to_total(&census->all, key, size);
    add_to_total(&census->kinds[key->kind], key, size);
    tally_add(&census->databases, (int64_t)key->database);
    rank(key->has_deadline ? &census->biggest_with_ttl : &census->biggest_without_ttl, key, size,
         elements);
    if (key->has_deadline) {
        count_deadline(census, key->deadline);
    }
    if (key->has_deadline && key->deadline.ms < census->at.ms) {
        census->expired_keys++;
    } else {
        census->expired_keys += elements > 0 && census->current.expired_fields == elements;
        census->expired_fields += census->current.expired_fields;
    }
    census->current.elements = census->current.expired_fields = 0;
    return true;
}

void census_begin(struct census *census, struct wall_time at, bool at_creation)
{
    *census = (struct census){.visitor = {.property = on_property,
                                          .extra = on_extra,
                                          .element = on_element,
                                          .end_key = on_end_key},
                              .at = at,
                              .at_creation = at_creation};
}

/* The keys that fall due in the minute before row `index`, or after it. */
static uint64_t count_neighbours(const struct tally *seconds, size_t index, ptrdiff_t direction)
{
    const struct tally_row *rows = seconds->rows.items;
    uint64_t keys = 0;
    for (size_t i = index + (size_t)direction;
         i < seconds->rows.count &&
         (rows[i].number - rows[index].number) * direction <= NEIGHBOUR_SECONDS;
         i += (size_t)direction) {
        keys += rows[i].count;
    }
    return keys;
}

/* Against the busier side, or the first and last seconds of a steady flow would stand out. */
static bool is_burst(const struct tally *seconds, size_t index)
{
    uint64_t keys = seconds->rows.items[index].count;
    if (keys < CENSUS_MIN_BURST) {
        return false;
    }
    uint64_t before = count_neighbours(seconds, index, -1);
    uint64_t after = count_neighbours(seconds, index, 1);
    return keys * NEIGHBOUR_SECONDS >= CENSUS_BURST_FACTOR * MAX(before, after);
}

static int largest_first(const void *a, const void *b)
{
    const struct burst *first = a;
    const struct burst *second = b;
    return first->keys != second->keys ? COMPARE(second->keys, first->keys)
                                       : COMPARE(first->start.ms, second->start.ms);
}

void census_finish(struct census *census)
{
    tally_merge(&census->databases);
    tally_merge(&census->due_seconds);
    for (size_t i = 0; i < census->due_seconds.rows.count; i++) {
        struct tally_row row = census->due_seconds.rows.items[i];
        if (is_burst(&census->due_seconds, i)) {
            ARRAY_PUSH(&census->bursts, (struct burst){{row.number * SECOND_MS}, row.count});
        }
    }
    if (census->bursts.count > 0) {
        qsort(census->bursts.items, census->bursts.count, sizeof(struct burst), largest_first);
    }
    census->bursts.count = MIN(census->bursts.count, CENSUS_TOP);
}

void census_free(struct census *census)
{
    buffer_free(&census->writer);
    ARRAY_FREE(&census->databases.rows);
    ARRAY_FREE(&census->due_seconds.rows);
    ARRAY_FREE(&census->bursts);
}

void big_key_append_name(struct buffer *out, const struct big_key *key)
{
    append_printable(out, (struct slice){key->name, MIN(key->name_length, CENSUS_MAX_NAME)});
    buffer_append_text(out, key->name_length > CENSUS_MAX_NAME ? "..." : "");
}
