#include "tests/support/shell.h"

SHELL_SUITE(password);

Test(password, keeps_others_out_unless_the_user_opts_out)
{
    write_file("ping.sh", "redis-cli -p ${LAPSE_NODE_B##*:} ping\n"
                          "redis-cli -u $LAPSE_NODE_B echo welcome\necho $LAPSE_PASSWORD >>seen\n");
    const char *output = shell_expecting(0, "lapse up --replicas 1 --out out -- sh ping.sh");
    assert_contains(output, "NOAUTH");
    assert_contains(output, "welcome");
    write_file("out/printed", output);
    write_file("exec.yaml", "nodes: {a: {}, b: {replicaof: a}}\nsteps: [exec: sh ping.sh]\n");
    assert_contains(shell_expecting(0, "lapse run exec.yaml --out run"), "NOAUTH");
    shell_expecting(0, "test $(sort -u seen | wc -c) = 66 && ! grep -rFf seen out run");
    assert_contains(shell_expecting(0, "lapse up --replicas 1 --no-auth -- sh ping.sh"), "PONG");
    assert_contains(shell_expecting(0, "lapse run exec.yaml --no-auth"), "PONG");
}

Test(password, the_users_own_works_and_is_not_printed)
{
    write_file("test.sh", "set -e\nredis-cli -u $LAPSE_PRIMARY set k v\nlapse sync\n"
                          "test \"$LAPSE_PASSWORD\" = 'my s3cret/@'\nlapse kill a\n"
                          "lapse promote b\nlapse follow c b\nlapse sync c\n"
                          "test $(redis-cli -u $LAPSE_NODE_C get k) = v\n");
    const char *output =
        shell_expecting(0, "lapse up --config 'requirepass=my s3cret/@' -- sh test.sh && "
                           "lapse up --config requirepass=s3cret --replicas 0 && lapse down");
    cr_assert(strstr(output, "s3cret") == NULL, "%s", output);
}

Test(password, may_come_from_a_servers_description)
{
    write_file("mine.yaml",
               "name: Mine\ncommand: lapse-server {config}\nconfig: {requirepass: s3cret}\n");
    write_file(
        "pair.yaml",
        "nodes: {a: {}, b: {replicaof: a}}\nsteps: [{at: b, send: AUTH s3cret, expect: OK}]\n");
    shell_expecting(0, "lapse run pair.yaml --server mine.yaml --out out >printed && ! grep -r "
                       "s3cret out printed");
}

Test(password, reaches_no_file_and_no_output)
{
    write_file("secrets.yaml",
               "config: {requirepass: s3cret-1, tls-key-file-pass: s3cret-2}\n"
               "nodes: {a: {}, b: {replicaof: a, config: {masterauth: s3cret-1}}}\nsteps:\n"
               "  - {at: a, send: AUTH s3cret-3, expect: {error: WRONGPASS}}\n"
               "  - {at: a, send: HELLO 3 AUTH default s3cret-1, say: It is s3cret-1}\n"
               "  - {at: a, send: AUHT s3cret-1, expect: {error: ERR}}\n"
               "  - {at: b, send: CONFIG SET hz 20 requirepass s3cret-4}\n"
               "  - {at: b, client: late, send: MULTI}\n"
               "  - {at: b, client: late, send: CONFIG GET requirepass}\n"
               "  - {at: b, client: late, send: EXEC}\n"
               "  - {at: a, send: CONFIG GET *pass, expect: [requirepass, s3cret-4]}\n");
    shell_expecting(0, "for how in --sim --no-auth; do lapse run secrets.yaml $how --out out "
                       ">printed 2>&1; grep 'secrets.yaml:11' printed || exit; "
                       "! grep -r s3cret out printed || exit; done");
}

Test(password, is_masked_where_a_server_quotes_it)
{
    write_file("refused.yaml", "nodes: {a: {config: {primaryauth: s3cret}}}\n"
                               "steps: [sleep: 1ms]\n");
    shell_expecting(
        2, textf("lapse run refused.yaml --server %s --out out >printed 2>&1", real_redis()));
    shell_expecting(
        0, "grep -F 'primaryauth (hidden)' out/a.log printed && ! grep -r s3cret out printed");
}
