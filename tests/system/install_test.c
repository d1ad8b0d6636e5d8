#include "tests/support/shell.h"

SHELL_SUITE(manual);

Test(manual, the_generated_pages_and_the_schema_are_up_to_date)
{
    shell_expecting(0, "for page in commands judged-commands config scenario-keys; do "
                       "lapse reference $page | cmp - \"$PROJECT/docs/$page.md\" || exit; done; "
                       "lapse reference schema | cmp - \"$PROJECT/docs/scenario.schema.json\"");
}

Test(manual, the_schema_accepts_the_library_and_refuses_a_typo)
{
    write_file(
        "check.py",
        "import json, sys, jsonschema, yaml\n"
        "schema = json.load(open('schema.json'))\n"
        "for path in sys.argv[1:]: jsonschema.validate(yaml.safe_load(open(path)), schema)\n");
    write_file("typo.yaml", "nodes: {a: {}}\nsteps: [{at: a, sned: PING}]\n");
    shell_expecting(0, "lapse reference schema >schema.json; /usr/bin/python3 check.py "
                       "$(find \"$PROJECT\"/harness/scenarios -type f)");
    shell_expecting(1, "/usr/bin/python3 check.py typo.yaml");
}

Test(manual, the_schema_and_the_parser_accept_the_same_values)
{
    shell_expecting(0, "/usr/bin/python3 \"$PROJECT\"/tests/system/schema_agrees.py");
}

static void follow(const char *page, const char *server)
{
    shell_expecting(0, textf("PATH=$(dirname %s):$PATH /usr/bin/python3 "
                             "\"$PROJECT\"/tests/system/follow_page.py \"$PROJECT\"/%s",
                             server, page));
}

Test(manual, an_application_developer_can_follow_the_walk_through)
{
    follow("docs/testing-your-app.md", real_redis());
}

Test(manual, an_operator_can_follow_the_walk_through)
{
    follow("docs/rehearsing.md", real_redis());
}

Test(manual, a_server_author_can_follow_the_walk_through)
{
    follow("docs/testing-your-server.md", real_redis());
}

Test(manual, the_scenarios_and_the_history_in_the_docs_run)
{
    follow("docs/scenarios.md", real_redis());
    shell_expecting(
        0, "grep -Le 'This walk-through' \"$PROJECT\"/docs/*.md | xargs -d '\\n' "
           "awk '/^```/ { file = /^```(yaml|jsonl)/ ? (++n) \".\" substr($0, 4) : \"\"; next } "
           "file { print >file }' && lapse run *.yaml --sim && lapse check *.jsonl");
}

Test(manual, the_readme_shows_what_the_search_finds_in_valkey)
{
    for (size_t i = 0; real_server(i) != NULL; i++) {
        if (strstr(shell_expecting(0, textf("%s --version", real_server(i))),
                   "Valkey server v=9.1")) {
            follow("README.md 'It finds bugs in real servers'", real_server(i));
            return;
        }
    }
    cr_skip_test("LAPSE_PEERS has no Valkey 9.1");
}

Test(manual, every_link_leads_to_a_page_and_a_heading)
{
    shell_expecting(0, "/usr/bin/python3 \"$PROJECT\"/tests/system/check_links.py \"$PROJECT\"");
}

Test(manual, every_command_has_help_with_an_example_and_completion_offers_it)
{
    shell_expecting(
        0,
        "lapse reference completion >completion; "
        "names=$(bash -c '. ./completion; COMP_CWORD=1; _lapse lapse \"\"; echo ${COMPREPLY[*]}'); "
        "echo $names | grep -w explore || exit; "
        "for name in $names; do lapse $name --help | grep -q '^Example' || exit; done");
    assert_contains(shell_expecting(0, "lapse --version; lapse-server --version"),
                    "lapse-server 0.");
}

Test(manual, an_installed_copy_finds_its_parts_and_uninstalls_whole)
{
    const char *make = "make -C \"$PROJECT\" --old-file=all BUILD=\"$LAPSE_BUILD\" "
                       "DESTDIR=\"$PWD/my root\" PREFIX=/usr";
    shell_expecting(0, textf("unset MAKEFLAGS; %s install", make));
    shell_expecting(0, "PATH=/bin 'my root/usr/bin/lapse' run lock-fast-clock");
    shell_expecting(
        0, textf("'my root/usr/bin/lapse' run power-loss --sim --server %s", real_redis()));
    shell_expecting(
        0, "cd 'my root/usr' && PATH=$PWD/bin:/bin PYTHONPATH=share/lapse/integrations/pytest "
           "lapse up -- /usr/bin/python3 -B -m pytest -p no:cacheprovider -p pytest_lapse "
           "share/doc/lapse/docs/examples/test_lock.py -k hazard");
    shell_expecting(
        0, textf("unset MAKEFLAGS; %s uninstall && test -z \"$(find 'my root' ! -type d)\"", make));
}
