#include "tests/support/shell.h"

SHELL_SUITE(check);

#define HEADER "{\"lapse_history\": 1}\n"
#define WRITE                                                                                      \
    "{\"client\": 1, \"node\": \"a\", \"command\": [\"SET\", \"x\", \"1\"], \"start\": 3, "        \
    "\"end\": 7, \"reply\": \"OK\"}"

Test(check, a_malformed_history_names_its_line)
{
    static const char *const cases[][2] = {
        {"", "h.jsonl"},
        {"{\"lapse_history\": 2}\n", "h.jsonl: line 1"},
        {HEADER WRITE "\n{\"client\": 1, \"node\": \"a\", \"comm", "h.jsonl: line 3"},
        {HEADER "{\"client\": 1, \"node\": \"a\", \"command\": [], \"start\": 3}\n",
         "h.jsonl: line 2"},
        {HEADER
         "{\"client\": 1, \"node\": \"a\", \"command\": [\"GET\"], \"start\": 3, \"end\": 1}\n",
         "h.jsonl: line 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("h.jsonl", cases[i][0]);
        assert_contains(shell_expecting(2, "lapse check h.jsonl"), cases[i][1]);
    }
    shell_expecting(0, "lapse run demo --sim --out out && head -n 30 out/history.jsonl >cut.jsonl");
    shell_expecting(2, "lapse check cut.jsonl");
}

Test(check, a_history_as_people_save_it_is_read_alike)
{
    write_file("h.jsonl", "\xef\xbb\xbf{\"lapse_history\": 1}\r\n\r\n" WRITE);
    assert_contains(shell_expecting(0, "lapse check h.jsonl"), "1 operation");
}

Test(check, gives_the_published_verdicts)
{
    if (getenv("LAPSE_TESTDATA") == NULL) {
        cr_skip_test("LAPSE_TESTDATA is not set");
    }
    shell_expecting(
        0,
        "for f in \"$LAPSE_TESTDATA\"/histories/*.ok.jsonl; do lapse check \"$f\" || exit; done");
    shell_expecting(0, "for f in \"$LAPSE_TESTDATA\"/histories/*.bad.jsonl; do lapse check \"$f\"; "
                       "test $? = 1 || exit; done");
}

#define HOSTILE "\"<img src=x onerror=document.title=1337>]]>&\\e[2J\\0\""

Test(check, keys_and_values_stay_text_in_every_output)
{
    write_file("s.yaml", "about: <script>document.title=1337</script>\n"
                         "nodes:\n  a: {}\n  b: {replicaof: a, clock: +5s}\nsteps:\n"
                         "  - {at: a, send: [SET, " HOSTILE ", " HOSTILE ", NX, PX, 4000]}\n"
                         "  - {at: a, send: 'SET binary \"\\xff\\x00\"'}\n"
                         "  - {at: a, send: GET binary}\n"
                         "  - sync: [b]\n  - promote: b\n"
                         "  - {at: b, send: [SET, " HOSTILE ", bob, NX, PX, 4000]}\n");
    cr_assert_null(strchr(shell_expecting(0, "lapse run s.yaml --sim --out out"), '\033'));
    shell_expecting(0, "lapse check out/history.jsonl | grep -q 'both held key \"<img'");
    shell_expecting(0, "/usr/bin/python3 -c 'import json, xml.dom.minidom as x; "
                       "json.load(open(\"out/result.json\")); x.parse(\"out/junit.xml\")'");
    shell_expecting(1, "grep -e '<img' -e '<script>doc' out/report.html");
}
