#include "tests/support/shell.h"

SHELL_SUITE(up);

#define CLI(node) "redis-cli -u $LAPSE_" #node " "

Test(up, runs_a_command_against_the_cluster_and_ends_with_its_status)
{
    write_file("test.sh",
               "set -ex\n" CLI(PRIMARY) "set k v ex 100\n"
                                        "lapse sync\nlapse clock b +200s\n"
                                        "test -z \"$(" CLI(
                                            NODE_B) "get k)\"\n"
                                                    "lapse status | grep 'b .*replica'\n"
                                                    "lapse clock b -0s\nlapse link a c --delay "
                                                    "10ms\nlapse partition a b\nlapse heal\n"
                                                    "lapse pause c\nlapse resume c\nlapse kill "
                                                    "a\nlapse promote b\nlapse follow c b\n"
                                                    "lapse sync c\nlapse start a\nlapse stop a\n"
                                                    "test \"$(" CLI(
                                                        NODE_C) "get k)\" = v\n"
                                                                "lapse kill z || test $? = "
                                                                "2\nlapse resume b || test $? = 1\n"
                                                                "exit 7\n");
    shell_expecting(7, "lapse up -- sh test.sh");
    assert_contains(shell_expecting(2, "lapse up -- no-such-program"),
                    "cannot run no-such-program");
}

Test(up, leaves_clusters_running_until_they_are_taken_down)
{
    const char *first = shell_expecting(0, "mkdir one two; cd one; lapse up --replicas 1");
    shell_expecting(0, "cd two; lapse up --replicas 0");
    struct shell_result one = shell("cd one; lapse status");
    struct shell_result two = shell("cd two; lapse status");
    struct shell_result rival =
        shell(textf("lapse up --port %ld", strtol(strstr(first, ".1:") + 3, NULL, 10)));
    shell_expecting(0, "(cd one; lapse down); cd two; lapse down");
    assert_contains(one.output, "replica");
    cr_assert(two.status == 0 && strstr(two.output, "replica") == NULL, "%s", two.output);
    assert_contains(rival.output, "Address already in use");
    shell_expecting(0, "! ls -d lapse-nodes-*");
}

Test(up, replicates_over_mutual_tls_and_refuses_a_strangers_certificate)
{
    write_file(
        "test.sh",
        "set -ex\n"
        "cli() { url=$1; shift; redis-cli -u $url --cacert $LAPSE_TLS_CA \"$@\"; }\n"
        "cli $LAPSE_PRIMARY set k v\nlapse sync\n"
        "test $(cli $LAPSE_NODE_B get k) = v\n"
        "cli $LAPSE_PRIMARY config set tls-auth-clients yes\n"
        "test \"$(cli $LAPSE_PRIMARY --cert $LAPSE_TLS_CERT --key $LAPSE_TLS_KEY ping)\" = PONG\n"
        "test \"$(cli $LAPSE_PRIMARY ping)\" != PONG\n"
        "test \"$(cli $LAPSE_PRIMARY --cert other.crt --key other.key ping)\" != PONG\n"
        "lapse link a b --reset\nlapse sync\n");
    shell_expecting(0, "lapse up --tls --replicas 0 -- sh -c 'cp $LAPSE_TLS_CERT other.crt; cp "
                       "$LAPSE_TLS_KEY other.key'");
    shell_expecting(0, "lapse up --tls --replicas 1 --out out -- sh test.sh");
    shell_expecting(0, "grep -F '[\"get\", \"k\"]' out/history.jsonl | grep -F '\"reply\": \"v\"'");
}

Test(up, diff_tells_skew_from_divergence)
{
    write_file("test.sh",
               "set -x\n" CLI(PRIMARY) "set k v ex 100\nlapse sync\nlapse clock b +200s\n"
                                       "lapse diff $LAPSE_NODE_A $LAPSE_NODE_B || exit 10\n"
                                       "lapse clock b +0s\nlapse promote b\n" CLI(
                                           NODE_B) "set k w\n"
                                                   "lapse diff $LAPSE_NODE_A $LAPSE_NODE_B\n");
    shell_expecting(1, "lapse up --replicas 1 -- sh test.sh");
}
