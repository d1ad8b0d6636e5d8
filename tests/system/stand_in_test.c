/* The steps that play one end of a link. The conformance scenarios show them at work. */
#include "tests/support/shell.h"

SHELL_SUITE(stand_in);

#define LONE "nodes: {a: {}}\nconfig: {repl-diskless-sync-delay: 0, rdbcompression: no}\nsteps:\n"
#define ATTACHED                                                                                   \
    LONE "  - {at: a, tell: SYNC}\n  - {at: a, hear: {contains: SNAPSHOT}}\n"                      \
         "  - {at: a, send: SET k v}\n"

static const char *run_expecting(int status, const char *yaml)
{
    write_file("s.yaml", yaml);
    return shell_expecting(status, "lapse run s.yaml --sim --out out");
}

Test(stand_in, both_ends_work_on_processes)
{
    shell_expecting(0,
                    textf("lapse run second-id --server lapse-server --server %s", real_redis()));
}

Test(stand_in, hear_fails_on_anything_but_what_it_expects)
{
    assert_contains(run_expecting(1, ATTACHED "  - {at: a, hear: [DEL, k]}\n"),
                    "expected: [DEL, k]\n  got:      [SET, k, v]");
    assert_contains(run_expecting(1, ATTACHED "  - {at: a, hear: [DEL, k], skip: true}\n"),
                    "nothing came after [SET, k, v]");
    assert_contains(run_expecting(1, ATTACHED "  - {at: a, hear: null}\n"), "[SET, k, v]");
    assert_contains(run_expecting(1, LONE "  - {at: a, hear: OK}\n"), "nothing came");
}

Test(stand_in, a_large_snapshot_or_command_does_not_hide_what_follows)
{
    static const char *const abilities[] = {"psync2", "eof"};
    for (size_t i = 0; i < COUNT_OF(abilities); i++) {
        run_expecting(0, textf(LONE "  - fill: {at: a, keys: 3, size: 1mb}\n"
                                    "  - {at: a, tell: REPLCONF capa %s}\n  - {at: a, hear: OK}\n"
                                    "  - {at: a, tell: SYNC}\n"
                                    "  - {at: a, hear: {contains: REDIS0009}}\n"
                                    "  - {at: a, tell: REPLCONF ACK 0}\n"
                                    "  - fill: {at: a, keys: 1, size: 3mb}\n"
                                    "  - {at: a, send: SET k v}\n  - {at: a, hear: []}\n"
                                    "  - {at: a, hear: [SET, k, v]}\n",
                               abilities[i]));
    }
}

Test(stand_in, the_checks_say_that_they_judged_nothing)
{
    assert_contains(run_expecting(0, ATTACHED "  - {at: a, send: GET k}\n"),
                    "not judged: 2 of 2 operations");
    shell_expecting(3, "lapse check out/history.jsonl");
}

Test(stand_in, steps_that_cannot_work_are_refused)
{
    assert_contains(run_expecting(1, LONE "  - {hang_up: a}\n  - {at: a, tell: PING}\n"),
                    "there is no connection");
    assert_contains(run_expecting(2, LONE "  - {at: a, hear: null, skip: true}\n"), "cannot fail");
    assert_contains(run_expecting(2, LONE "  - {at: a, as: primary, client: x, tell: PING}\n"),
                    "takes no 'client'");
    assert_contains(run_expecting(2, LONE "  - {at: a, tell: {raw: x, rdb: y}}\n"),
                    "either 'raw' or 'rdb'");
    assert_contains(run_expecting(2, LONE "  - {at: a, hear: {any: []}}\n"), "'any' expects");
}
