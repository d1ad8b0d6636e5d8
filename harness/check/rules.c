#include "harness/check/rules.h"

#include "base/suggest.h"

_Static_assert(CHECK_COUNT < 64, "a check_set has a bit for each check");

void rules_add(struct rules *rules, const struct rules *more)
{
    check_set forbidden = rules->forbidden | more->forbidden;
    *rules = more->has_leases ? *more : *rules;
    rules->forbidden = forbidden;
}

void rules_record(const struct rules *rules, struct history *history)
{
    if (rules->has_leases) {
        history_set_leases(history, rules->leases, rules->lease_count);
    }
}

bool check_find_or_suggest(struct slice name, enum check_id *check, struct error *error)
{
    if (check_find(name, check)) {
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (enum check_id each = 0; each < CHECK_COUNT; each++) {
        suggestion_consider(&suggestion, check_info(each)->name);
    }
    return error_suggest(error, &suggestion, "check");
}

bool check_set_add(check_set *set, struct slice name, struct error *error)
{
    enum check_id check = 0;
    bool is_all = slice_is(name, "all");
    if (!is_all && !check_find_or_suggest(name, &check, error)) {
        return false;
    }
    *set |= is_all ? EVERY_CHECK : CHECK_BIT(check);
    return true;
}

void check_set_append(struct buffer *out, check_set set, const char *separator)
{
    if (set == EVERY_CHECK) {
        buffer_append_text(out, "all");
        return;
    }
    const char *before = "";
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (set & CHECK_BIT(check)) {
            buffer_printf(out, "%s%s", before, check_info(check)->name);
            before = separator;
        }
    }
}

check_set judgement_forbidden_anomalies(const struct judgement *judgement, check_set forbidden)
{
    check_set found = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        found |= judgement->checks[check].anomalies > 0 ? CHECK_BIT(check) : 0;
    }
    return found & forbidden;
}
