#include "harness/explore/cli_script.h"

#include <criterion/criterion.h>

#include "tests/support/render.h"

/* NULL if these steps have no script. */
static const char *script_of(const char *steps)
{
    struct plan_run run = {0};
    struct buffer script = {0};
    struct error error;
    const char *yaml = textf("nodes: {a: {}, b: {replicaof: a}}\nsteps: [%s]", steps);
    cr_assert(scenario_parse(&run.plan, "plan", slice_of(yaml), &error), "%s", error.message);
    struct finding finding = {.db = 2, .key = SLICE("a list")};
    ARRAY_PUSH(&run.failures, (struct failure){.finding = &finding, .type = MODEL_LIST});
    const char *text = cli_script_write(&script, &run) ? textf("%s", buffer_text(&script)) : NULL;
    buffer_free(&script);
    plan_run_free(&run);
    return text;
}

Test(cli_script, quotes_each_word_for_the_shell)
{
    assert_contains(script_of("{at: a, send: [SET, k, '$(x) y']}, sleep: 1050ms, promote: b"),
                    "b REPLICAOF 127.0.0.1 7001\nsynced b\n"
                    "a SET k '$(x) y'\nsleep 1.050\nb REPLICAOF NO ONE\n");
}

Test(cli_script, ends_by_reading_the_key_on_each_node)
{
    assert_contains(script_of("sleep: 1s"), "b -n 2 --no-raw PTTL 'a list'\n"
                                            "b -n 2 --no-raw LRANGE 'a list' 0 -1\n");
}

Test(cli_script, keeps_one_connection_where_a_command_depends_on_an_earlier_one)
{
    assert_contains(script_of("{at: a, send: SELECT 1}, sleep: 1s, {at: a, send: GET k}"),
                    "{\n    printf '%s\\n' 'SELECT 1'\n    sleep 1.000\n"
                    "    printf '%s\\n' 'GET k'\n} | a\n");
    assert_contains(script_of("{at: a, send: DEL k}, {at: a, send: WAIT 1 0}"), "'DEL k'\n");
}

Test(cli_script, there_is_none_for_a_fault_or_for_connections_that_overlap)
{
    cr_assert_null(script_of("partition: b"));
    cr_assert_null(script_of("{at: a, send: WATCH k}, {at: a, client: c, send: DEL k}, "
                             "{at: a, send: MULTI}"));
}
