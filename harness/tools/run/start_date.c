#include "harness/tools/run/start_date.h"

#include <stdio.h>

#include "base/number.h"
#include "harness/scenario/date.h"
#include "persist/rdb_reader.h"

#define READ_SIZE (64 * KIB)

/* A dump is read only until one of these is known. */
struct dump_date {
    struct rdb_visitor visitor;
    int64_t saved_us;
    bool has_deadline;
};

static struct dump_date *date_of(struct rdb_visitor *visitor)
{
    return CONTAINER_OF(visitor, struct dump_date, visitor);
}

static bool on_property(struct rdb_visitor *visitor, struct slice name, struct slice value,
                        struct error *error)
{
    (void)error;
    int64_t seconds;
    if (slice_is(name, "ctime") && parse_int64(value, &seconds) && seconds == (uint32_t)seconds) {
        date_of(visitor)->saved_us = seconds * SECOND;
    }
    return date_of(visitor)->saved_us == 0;
}

static bool on_key(struct rdb_visitor *visitor, const struct rdb_key *key, struct error *error)
{
    (void)error;
    date_of(visitor)->has_deadline = key->has_deadline;
    return !key->has_deadline;
}

/* A file that is missing or damaged gives nothing here, and is refused by those who load it. */
static struct dump_date read_dump(const char *path)
{
    struct dump_date date = {.visitor = {.property = on_property, .begin_key = on_key}};
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return date;
    }
    struct rdb_reader *reader = rdb_reader_new(&date.visitor, 0);
    struct buffer input = {0};
    size_t count;
    do {
        count = fread(buffer_reserve(&input, READ_SIZE), 1, READ_SIZE, file);
        buffer_commit(&input, count);
    } while (count > 0 && rdb_reader_feed(reader, &input, &(struct error){0}) == PARSE_INCOMPLETE);
    buffer_free(&input);
    rdb_reader_free(reader);
    fclose(file);
    return date;
}

bool start_date_choose(struct scenario *scenario, const struct invocation *invocation,
                       bool is_simulated, struct error *error)
{
    const char *typed = option_text(invocation, "date");
    if (typed != NULL) {
        scenario->date_us.given = true;
        return date_parse(typed, &scenario->date_us.value) ||
               error_set(error, "--date takes " DATE_DESCRIPTION ", not '%s'", typed);
    }
    if (scenario->date_us.given || !is_simulated) {
        return true;
    }
    ARRAY_EACH(node, &scenario->nodes) {
        struct dump_date date = node->rdb != NULL ? read_dump(node->rdb) : (struct dump_date){0};
        if (date.has_deadline) {
            error_format(error, 0,
                         "%s has deadlines and does not say when it was saved; set 'date'",
                         node->rdb);
            return scenario_locate(scenario, node->line, error);
        }
        if (date.saved_us > scenario->date_us.value) {
            scenario->date_us = GIVEN(date.saved_us);
        }
    }
    return true;
}
