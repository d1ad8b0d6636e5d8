#include "harness/cli/rule_options.h"

static bool read_forbidden(const char *text, check_set *forbidden, struct error *error)
{
    struct slice rest = slice_of(text);
    do {
        if (!check_set_add(forbidden, slice_trim(slice_take_until(&rest, ',')), error)) {
            return error_wrap(error, "--forbid");
        }
    } while (rest.length > 0);
    return true;
}

bool rule_options_read(const struct invocation *invocation, struct rules *rules,
                       struct error *error)
{
    ARRAY(struct slice) leases = {0};
    const char *text;
    while ((text = option_text_at(invocation, "leases", leases.count)) != NULL) {
        ARRAY_PUSH(&leases, slice_of(text));
    }
    *rules = (struct rules){
        .has_leases = leases.count > 0, .leases = leases.items, .lease_count = leases.count};
    for (size_t i = 0; (text = option_text_at(invocation, "forbid", i)) != NULL; i++) {
        if (!read_forbidden(text, &rules->forbidden, error)) {
            return false;
        }
    }
    return true;
}

void rule_options_free(struct rules *rules)
{
    free((void *)rules->leases);
}
