#include "tests/support/shell.h"

SHELL_SUITE(application);

#define PYTEST                                                                                     \
    "env PYTHONPATH=\"$PROJECT\"/integrations/pytest /usr/bin/python3 -B -m pytest -q "            \
    "-p no:cacheprovider -p pytest_lapse "

#define SCRIPT_START "set -e\ncli() { redis-cli --no-auth-warning -u $LAPSE_URL \"$@\"; }\n"
#define DOUBLE_LOCK                                                                                \
    "lapse partition a\ncli set lock alice nx px 30000\n"                                          \
    "lapse failover\ncli set lock bob nx px 30000\n"

Test(application, traffic_is_recorded_and_meets_faults)
{
    shell_expecting(0, textf("lapse up --replicas 1 --server %s -- " PYTEST
                             "\"$PROJECT\"/tests/system/application",
                             real_redis()));
}

Test(application, the_verdict_decides_the_status_unless_the_command_fails)
{
    write_file("test.sh", SCRIPT_START DOUBLE_LOCK "exit $1\n");
    const char *output = shell_expecting(0, "lapse up --out out -- sh test.sh 0 2>&1 >/dev/null");
    assert_contains(output, "alice and bob both held key lock");
    assert_contains(output, "Report: out/report.html");
    shell_expecting(1, "lapse check out/history.jsonl --forbid double-lock");
    shell_expecting(1, "lapse up --forbid double-lock -- sh test.sh 0");
    shell_expecting(7, "lapse up --forbid double-lock -- sh test.sh 7");
    assert_contains(shell_expecting(3, "lapse up --forbid all -- true"), "No verdict");
}

Test(application, a_reset_hides_nothing_that_no_verdict_has_told)
{
    write_file("test.sh", SCRIPT_START DOUBLE_LOCK "$1 || true\nlapse reset\ncli set k v\n"
                                                   "cli get k\nlapse verdict\n");
    assert_contains(shell_expecting(1, "lapse up --forbid all -- sh test.sh true"),
                    "Before a reset: alice and bob");
    assert_contains(shell_expecting(0, "lapse up --forbid all -- sh test.sh 'lapse verdict'"),
                    "before a reset: 0 passed, and 1 did not.");
    shell_expecting(1, "echo mine >report.html; "
                       "lapse up --forbid all -- sh test.sh 'lapse verdict --out .'");
}

Test(application, a_cluster_in_the_background_gives_variables_and_verdicts)
{
    write_file("test.sh", SCRIPT_START "eval \"$(lapse env)\"\n" DOUBLE_LOCK
                                       "lapse verdict --json | grep '\"status\": \"pass\"'\n"
                                       "lapse verdict --forbid all || test $? = 1\n"
                                       "lapse clock app +1h 2>&1 | grep 'runs no program'\n");
    shell_expecting(0, "lapse up --out out");
    struct shell_result test = shell("sh test.sh");
    assert_contains(shell_expecting(1, "lapse down --forbid double-lock"), "alice and bob");
    cr_assert_eq(test.status, 0, "%s", test.output);
    shell_expecting(0, "test -s out/report.html");
}

Test(application, a_full_history_is_judged_before_it_is_dropped)
{
    write_file("test.sh", SCRIPT_START DOUBLE_LOCK
               "until lapse verdict | grep 'No longer held'; do cli -n 3 -r 1000 incr n; done\n"
               "cli -n 3 get n\n");
    const char *output = shell_expecting(
        0, "lapse up --history-limit 512kb --out out -- sh test.sh 2>&1 >/dev/null");
    assert_contains(output, "In a part that is no longer held: alice and bob");
    shell_expecting(0, "! grep 'alice.*reply' out/history.jsonl");
}

Test(application, a_program_whose_clock_cannot_be_moved_is_named)
{
    write_file("still.c",
               "#include <stdio.h>\nint main(void) { puts(\"\"); fflush(0); getchar(); }\n");
    write_file("test.sh", "mkfifo hold; exec 3<>hold\n"
                          "./still <hold 3>&- | { read -r _; lapse clock app +1h; echo >&3; }\n");
    const char *output =
        shell_expecting(0, "cc -static still.c -o still && lapse up --replicas 0 -- sh test.sh");
    assert_contains(output, "cannot be moved for still[");
    assert_contains(output, "statically linked");
    /* Go's linker leaves this note in every program. */
    write_file("note.s",
               ".section .note.go.buildid, \"a\", @note\n.long 4, 0, 4\n.ascii \"Go\\0\\0\"\n");
    assert_contains(
        shell_expecting(
            0, "rm hold; cc still.c note.s -o still && lapse up --replicas 0 -- sh test.sh"),
        "Go reads the kernel's clock");
}

Test(application, exec_is_recorded_and_may_run_in_the_background)
{
    write_file("wait.sh",
               SCRIPT_START "cli blpop jobs 0\ncli set lock alice nx px 30000\nexit $1\n");
    for (int status = 0; status < 2; status++) {
        write_file("run.yaml", textf("nodes: {a: {}}\nsteps:\n"
                                     "  - {exec: sh wait.sh %d, background: true}\n"
                                     "  - exec: sleep 600 &\n"
                                     "  - {at: a, send: RPUSH jobs j}\n",
                                     status));
        const char *output = shell_expecting(status, "lapse run run.yaml --out out");
        assert_contains(output, "ended what an 'exec' left running: sleep[");
        shell_expecting(0, "grep alice out/history.jsonl && ! grep unrecorded out/history.jsonl");
    }
}

Test(application, steps_and_workloads_are_clients_too)
{
    write_file("run.yaml", "nodes: {a: {}}\nsteps:\n"
                           "  - link: {from: a, to: clients, lose_reply: 1}\n"
                           "  - {at: a, send: INCR n, may_fail: true}\n"
                           "  - {at: a, send: GET n, expect: 1}\n"
                           "  - partition: [clients, a]\n"
                           "  - {at: a, send: INCR n, wait: false}\n"
                           "  - sleep: 1s\n"
                           "  - clock: {all: +1h}\n"
                           "  - heal: clients\n"
                           "  - {at: a, receive: 2}\n");
    assert_contains(shell_expecting(0, "lapse run run.yaml --sim --out out"), "failed, as it may");
    shell_expecting(0, "grep -E '\"INCR.*\"end\": 1[0-9]{6},' out/history.jsonl && "
                       "lapse check out/history.jsonl");
}

Test(application, the_pytest_fixture_puts_the_verdict_in_a_failure)
{
    write_file("test_it.py", "import redis\n"
                             "def lock_twice(lapse):\n"
                             "    lapse.partition('a')\n"
                             "    for holder in 'alice', 'bob':\n"
                             "        redis.from_url(lapse.url).set('k', holder, nx=True, ex=30)\n"
                             "        lapse.failover()\n"
                             "def test_forbidden(lapse):\n"
                             "    lapse.forbid('double-lock')\n"
                             "    lock_twice(lapse)\n"
                             "def test_failed(lapse):\n"
                             "    lock_twice(lapse)\n"
                             "    assert False\n"
                             "def test_independent(lapse):\n"
                             "    assert lapse.primary() == 'a'\n"
                             "def test_clock(lapse):\n"
                             "    lapse.clock('app', '+1h')\n");
    const char *output = shell_expecting(1, PYTEST "test_it.py");
    assert_contains(output, "double-lock is forbidden");
    assert_contains(strstr(output, "lapse verdict"), "alice and bob both held");
    assert_contains(output, "LapseError: the clock cannot be moved for this process");
    assert_contains(output, "3 failed, 1 passed");
    shell_expecting(0, "! ls -d lapse-nodes-*");
}

Test(application, workers_of_pytest_take_turns_at_the_cluster_that_was_asked_for)
{
    write_file("test_it.py", "import os, pytest, redis\n"
                             "@pytest.mark.parametrize('turn', range(3))\n"
                             "def test_alone(lapse, turn):\n"
                             "    assert lapse.url == os.environ['LAPSE_URL']\n"
                             "    client = redis.from_url(lapse.url)\n"
                             "    assert [client.incr('n') for _ in range(500)][-1] == 500\n");
    write_file("test.sh",
               "seq 2 | xargs -P 2 -I % env PYTEST_XDIST_WORKER=gw% " PYTEST "test_it.py\n");
    shell_expecting(0, "lapse up --replicas 0 -- sh test.sh");
}

Test(application, a_search_finds_the_fault_that_breaks_a_program)
{
    write_file("count.sh", "for i in $(seq 30); do\n"
                           "  until redis-cli -u $LAPSE_URL incr n; do :; done; sleep 0.02\n"
                           "done\necho $LAPSE_URL\n"
                           "test \"$(redis-cli -u $LAPSE_URL get n)\" = 30\n");
    const char *output = shell_expecting(1, "lapse explore --no-shrink --out out -- sh count.sh");
    cr_assert(strstr(output, "even with no faults") == NULL, "%s", output);
    shell_expecting(
        0, "grep 'exec: sh count.sh' out/seed-*.yaml && grep -E 'lose_reply|failover|reset' "
           "out/seed-*.yaml && grep -F '(hidden)@' out/seed-*/program.log");
    assert_contains(shell_expecting(2, "lapse explore -- true"), "sent nothing");
}

Test(application, data_from_a_file_that_a_program_supplied_is_no_surprise)
{
    write_file("save.sh", SCRIPT_START "cli set k old\ncli save\ncp $LAPSE_DIR_A/dump.rdb .\n");
    write_file("load.sh", SCRIPT_START "cli set k new\nlapse kill a\ncp dump.rdb $LAPSE_DIR_A\n"
                                       "lapse start a\ntest $(cli get k) = old\n");
    shell_expecting(0,
                    "lapse up --replicas 0 -- sh save.sh && lapse up --replicas 0 -- sh load.sh");
}

Test(application, the_verdict_tells_of_a_node_that_ended_unasked)
{
    write_file("test.sh", SCRIPT_START "cli shutdown nosave\n"
                                       "until lapse status | grep down; do :; done\n");
    assert_contains(shell_expecting(0, "lapse up --replicas 0 -- sh test.sh"),
                    "though nobody asked it to");
}
