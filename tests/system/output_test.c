#include "tests/support/shell.h"

SHELL_SUITE(output);

#define ONE_NODE "nodes: {a: {}}\nsteps: [{at: a, send: SET k v}, {at: a, send: GET k}]\n"

Test(output, no_command_overwrites_a_file_of_the_users)
{
    static const char *const cases[][2] = {
        {"report.html", "lapse run one.yaml --sim"},
        {"history.jsonl", "lapse run one.yaml --sim"},
        {"a.log", "lapse run one.yaml"},
        {"one/result.json", "lapse run one.yaml demo --sim"},
        {"variant-2/a.log", "lapse run sparse-expiry --sim --scale 1%"},
        {"junit.xml", "lapse check first/history.jsonl"},
        {"b.log", "lapse up --foreground"},
        {"explore.json", "lapse explore --seeds 1"},
        {"seed-1.yaml", "lapse explore --seeds 1"},
    };
    write_file("one.yaml", ONE_NODE);
    shell_expecting(0, "lapse run one.yaml --sim --out first");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = textf("out/%s", cases[i][0]);
        shell_expecting(0, textf("rm -rf out; mkdir -p $(dirname %s); echo mine >%s", path, path));
        assert_contains(shell_expecting(2, textf("%s --out out", cases[i][1])),
                        textf("%s would be overwritten", path));
        cr_assert_str_eq(shell_expecting(0, "cat $(find out -type f)"), "mine\n");
    }
    shell_expecting(2, "cp first/history.jsonl result.json; lapse check result.json --out .");
    shell_expecting(0, "cmp first/history.jsonl result.json");
}

Test(output, a_file_that_the_users_program_writes_during_the_run_stays)
{
    static const char *const cases[][2] = {
        {"junit.xml", "lapse up --out out -- sh write.sh"},
        {"result.json", "lapse run exec.yaml --out out"},
        {"junit.xml", "lapse run variants.yaml --out out"},
        {"report.html", "lapse run exec.yaml one.yaml --out out"},
    };
    write_file("one.yaml", ONE_NODE);
    write_file("exec.yaml", "nodes: {a: {}}\nsteps: [exec: sh write.sh]\n");
    shell_expecting(0, "(cat exec.yaml; echo 'variants: [hz: 5]') >variants.yaml");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = textf("out/%s", cases[i][0]);
        write_file("write.sh", textf("redis-cli -u $LAPSE_URL incr n; echo mine >%s", path));
        const char *output = shell_expecting(2, textf("rm -rf out; %s", cases[i][1]));
        assert_contains(output, textf("another program wrote %s", path));
        cr_assert(i > 0 || strstr(output, "Verdict: pass") != NULL, "%s", output);
        shell_expecting(0, textf("lapse run one.yaml --sim --out out; grep mine %s", path));
    }
}

Test(output, a_run_replaces_all_of_the_last_one_but_what_the_user_changed_or_added)
{
    write_file("one.yaml", ONE_NODE);
    shell_expecting(0, "lapse run sparse-expiry demo --sim --scale 1% --out out && "
                       "echo mine >out/notes && echo mine >>out/demo/c.log");
    shell_expecting(0, "lapse run one.yaml --sim --out out");
    cr_assert_str_eq(
        shell_expecting(0, "cd out; echo * */*"),
        "a.log demo history.jsonl junit.xml notes report.html result.json demo/c.log\n");
    shell_expecting(2, "echo mine >>out/report.html; lapse run demo --sim --out out");
    shell_expecting(0, "test -s out/history.jsonl");
}

Test(output, checking_a_runs_own_history_keeps_that_run)
{
    shell_expecting(0, "lapse run demo --sim --out out && cp out/history.jsonl copy && "
                       "lapse check out/history.jsonl --out out && cmp out/history.jsonl copy && "
                       "test -e out/c.log");
    shell_expecting(0, "lapse check copy --out out && ! ls out/history.jsonl && ! ls out/c.log");
}

Test(output, a_killed_cluster_leaves_no_data_or_keys_and_frees_its_folder)
{
    static const char *const signals[] = {"HUP", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        shell_expecting(
            0, "rm -f running; env --default-signal=HUP lapse up --tls --replicas 0 --out out -- "
               "sh -c 'touch running; exec sleep 600' >log 2>&1 & echo $! >id");
        shell_await("test -e running");
        shell_expecting(0, "ls lapse-nodes-*/*.key");
        assert_contains(shell_expecting(2, "lapse run demo --sim --out out"), "out is in use");
        shell_expecting(0, textf("kill -%s $(cat id)", signals[i]));
        shell_await("! ls -d lapse-nodes-* && lapse run demo --sim --out out");
    }
}

Test(output, names_stay_text_in_markdown)
{
    write_file("a|<b>*c*[d](e)\n_f_.yaml", ONE_NODE);
    assert_contains(shell_expecting(0, "lapse run ./*.yaml --sim --markdown"),
                    "\n| a\\|\\<b\\>\\*c\\*\\[d\\](e) \\_f\\_ | pass |\n");
}

Test(output, an_error_in_a_markdown_table_is_explained_on_standard_error)
{
    write_file("bad.yaml", "nodes: {a: {config: {hz: fast}}}\nsteps: [sleep: 1ms]\n");
    assert_contains(
        shell_expecting(
            2, textf("lapse run bad.yaml --markdown --server %s 2>&1 >/dev/null", real_redis())),
        "a did not start");
}

Test(output, up_refuses_a_directive_that_it_would_ignore)
{
    assert_contains(shell_expecting(2, "lapse up --config dir=/tmp -- true"),
                    "--config: 'dir' cannot be set here");
    assert_contains(shell_expecting(2, "lapse up --config Port=7000 -- true"),
                    "'port' cannot be set here");
}
