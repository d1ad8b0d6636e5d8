#include <time.h>

#include "base/number.h"
#include "harness/cli/commands.h"
#include "harness/scenario/units.h"
#include "harness/tools/inspect/inspection.h"
#include "host/system_host.h"

/* As seconds this is past the year 5000, and as milliseconds it is in 1973. */
#define FIRST_MILLISECONDS INT64_C(100000000000)
/* The end of the year 9999. */
#define LAST_MILLISECONDS INT64_C(253402300799999)

static bool parse_date(const char *text, struct wall_time *time)
{
    static const char *const formats[] = {
        "%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%d %H:%M:%S %z", "%Y-%m-%d %H:%M:%S UTC", "%Y-%m-%dT%H:%M:%S",
        "%Y-%m-%d %H:%M:%S",   "%Y-%m-%dT%H:%M",       "%Y-%m-%d %H:%M",        "%Y-%m-%d",
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm fields = {0};
        const char *end = strptime(text, formats[i], &fields);
        if (end != NULL && *end == '\0') {
            long zone_seconds = fields.tm_gmtoff;
            int day = fields.tm_mday;
            time->ms = (timegm(&fields) - zone_seconds) * 1000;
            return fields.tm_mday == day; /* not so for February 30 */
        }
    }
    return false;
}

static bool parse_time(const char *text, struct wall_time now, struct wall_time *time)
{
    int64_t number;
    if (text[0] == '+' || text[0] == '-') {
        bool ok = unit_parse(&unit_offset, slice_of(text), &number);
        time->ms = ok ? now.ms + number / MILLISECOND : 0;
        return ok;
    }
    if (parse_int64(slice_of(text), &number)) {
        time->ms = number < FIRST_MILLISECONDS ? number * 1000 : number;
        return true;
    }
    return parse_date(text, time);
}

static bool begin_census(struct census *census, const char *text, struct wall_time now,
                         struct error *error)
{
    bool at_creation = text != NULL && slice_is(slice_of(text), "created");
    struct wall_time at = now;
    if (text != NULL && !at_creation && !slice_is(slice_of(text), "now") &&
        (!parse_time(text, now, &at) || at.ms < 0 || at.ms > LAST_MILLISECONDS)) {
        return error_set(error,
                         "--at %s: give a time such as 2026-01-31T09:00:00Z, a Unix time, a "
                         "distance from now such as +2h, or \"created\"",
                         text);
    }
    census_begin(census, at, at_creation);
    return true;
}

static bool inspect(const struct invocation *invocation, struct host *host, struct error *error)
{
    struct inspection inspection = {0};
    struct census *census = &inspection.census;
    bool ok = begin_census(census, option_text(invocation, "at"), host_wall_time(host), error) &&
              inspection_run(&inspection, host, invocation->operands.items[0], error) &&
              (!census->at_creation || census->has_creation_time ||
               error_set(error, "--at created: the file does not say when it was created"));
    if (ok && option_given(invocation, "json")) {
        inspection_print_json(&inspection);
    } else if (ok) {
        inspection_print_text(&inspection);
    }
    inspection_free(&inspection);
    return ok;
}

static int run_inspect(const struct invocation *invocation)
{
    struct error error;
    struct host *host = system_host_new(&error);
    bool ok = host != NULL && inspect(invocation, host, &error);
    system_host_free(host);
    return ok ? EXIT_AS_EXPECTED : cli_refuse(&error);
}

const struct cli_command cli_inspect = {
    .name = "inspect",
    .operands = "FILE|DIR",
    .summary = "Describe an RDB file or an AOF",
    .details = "Reads a file of Lapse, Redis or Valkey, and changes nothing. Shows its replication "
               "position, its keys by type and time to live, the seconds in which many fall due "
               "together, the biggest keys, and what a primary and a replica would each load.\n\n"
               "DIR is an AOF's folder or a server's. An RDB is read in one pass and is not held "
               "in memory. An AOF is replayed, which takes as much memory as its data.",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const struct cli_option[]){{.name = "at",
                                     .value = "TIME",
                                     .help = "Judge TTLs at a date (UTC unless it has a zone), a "
                                             "Unix time, a distance from now, or \"created\""},
                                    {.name = "json", .help = "Print JSON"},
                                    {0}},
    .examples =
        (const struct cli_example[]){
            {"lapse inspect dump.rdb", "Describe a snapshot as of now."},
            {"lapse inspect dump.rdb --at +2h", "See what a restart in two hours would load."},
            {"lapse inspect appendonlydir --at 2026-01-31T09:00:00Z --json",
             "Describe an AOF at a given time, for a script."},
            {0}},
    .run = run_inspect,
};
