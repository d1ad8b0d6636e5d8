#include <criterion/criterion.h>

#include "harness/tools/diff/endpoint.h"

Test(diff_endpoint, a_url_gives_its_parts_and_a_name_without_the_password)
{
    struct endpoint endpoint = {0};
    cr_assert(endpoint_parse(&endpoint, "rediss://ann:p%40ss@[::1]:7000/3", &(struct error){0}));
    cr_assert(endpoint.tls && endpoint.db == 3);
    cr_assert_str_eq(endpoint.name, "[::1]:7000");
    cr_assert_str_eq(buffer_text(&endpoint.user), "ann");
    cr_assert_str_eq(buffer_text(&endpoint.password), "p@ss");
    endpoint_free(&endpoint);
}

Test(diff_endpoint, a_bad_address_is_refused_without_being_quoted)
{
    static const char *const addresses[] = {
        "redis://:secret@localhost:99999", "redis://:secret%zz@localhost",
        "redis://:secret@localhost/x", "http://:secret@localhost"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        struct endpoint endpoint = {0};
        struct error error;
        cr_assert_not(endpoint_parse(&endpoint, addresses[i], &error), "%s", addresses[i]);
        cr_assert_null(strstr(error.message, "secret"), "%s", error.message);
        endpoint_free(&endpoint);
    }
}
