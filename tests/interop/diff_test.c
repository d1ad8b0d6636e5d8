/* `lapse diff` on what only real servers hold. */
#include "tests/support/shell.h"

SHELL_SUITE(diff);

/* Both nodes get `common`, and then b alone gets `extra`. */
static const char *compare(int status, const char *common, const char *extra)
{
    write_file("common", common);
    write_file("extra", extra);
    write_file(
        "s.yaml",
        "nodes: {a: {}, b: {}}\nsteps:\n  - exec: >-\n"
        "      redis-cli -u $LAPSE_NODE_A <common; cat common extra | redis-cli -u $LAPSE_NODE_B;\n"
        "      lapse diff $LAPSE_NODE_A $LAPSE_NODE_B >said; echo $? >status\n");
    shell(textf("rm -f status; lapse run s.yaml --server %s", real_redis()));
    return shell_expecting(status, "cat said; exit $(cat status)");
}

#define GROUP                                                                                      \
    "XADD s 1-1 n 1\nXADD s 2-1 n 2\nXGROUP CREATE s g 0\nXREADGROUP GROUP g ann COUNT 1 STREAMS " \
    "s >\n"
#define LIBRARY(result)                                                                            \
    "FUNCTION LOAD REPLACE \"#!lua name=lib\\nredis.register_function('f', function() "            \
    "return " result " end)\"\n"

Test(diff, equal_data_is_equal_whatever_was_read_from_it)
{
    compare(0, GROUP LIBRARY("1") "PFADD h a b\n",
            "PFCOUNT h\nXREADGROUP GROUP g ann STREAMS s 0\n");
    assert_contains(compare(1, "PFADD h a b\n", "PFADD h c\n"), "h  the values differ");
}

Test(diff, consumer_groups_are_compared)
{
    assert_contains(compare(1, GROUP, "XACK s g 1-1\n"), "pending entries of g");
    assert_contains(compare(1, GROUP, "XGROUP CREATE s other $\n"), "of other");
}

Test(diff, function_libraries_are_compared)
{
    assert_contains(compare(1, LIBRARY("1"), LIBRARY("2")),
                    "function library  lib  the values differ");
    assert_contains(compare(3, "", "ACL SETUSER default -function\n"), "FUNCTION LIST was refused");
}

Test(diff, values_of_an_unknown_type_are_equal_or_else_counted_as_not_compared)
{
    write_file("test.sh", "redis-cli -u $LAPSE_URL sadd k 1; lapse sync; lapse promote b\n"
                          "redis-cli -u $LAPSE_NODE_B sadd k $1\n"
                          "python3 -B \"$PROJECT\"/tests/interop/diff_unknown_type.py\n");
    const char *up = textf("lapse up --replicas 1 --server %s -- sh test.sh", real_redis());
    assert_contains(shell_expecting(0, textf("%s 1", up)), "No divergence");
    assert_contains(shell_expecting(3, textf("%s 2", up)), "1 key of an unknown type");
}

Test(diff, a_difference_past_the_first_page_is_found)
{
    const char *fill =
        "EVAL \"for i = 1, 1200 do redis.call('rpush', 'l', i) redis.call('zadd', 'z', i, i) "
        "redis.call('xadd', 's', i, 'f', i) end\" 0\n";
    assert_contains(compare(1, fill, "LSET l 1100 x\nZINCRBY z 1 1100\nXDEL s 1100\n"),
                    "diverged: 3 keys");
}

Test(diff, an_acl_user_may_take_its_password_from_the_environment)
{
    write_file("test.sh",
               "redis-cli -u $LAPSE_PRIMARY acl setuser ann on '>pw' '~*' +@all\n"
               "url=redis://ann:@${LAPSE_PRIMARY#*@}\n"
               "REDISCLI_AUTH=pw lapse diff $url $url && REDISCLI_AUTH=bad lapse diff $url $url\n");
    const char *output =
        shell_expecting(2, textf("lapse up --replicas 0 --server %s -- sh test.sh", real_redis()));
    assert_contains(output, "No divergence");
    assert_contains(output, "refused the user name or password");
}
