#include "tests/unit/harness/check/histories.h"

#define REPLICA(offset, keys, link_up)                                                             \
    "{'event':'sample','node':'b','start':30000,'end':30100,'id':" ID ",'is_replica':true,"        \
    "'link_up':" #link_up ",'offset':" #offset ",'keys':" #keys "}\n"
#define PRIMARY(replicas) LINKED INFO(a, 20, 0, "'keys':3,'replicas':" #replicas)

static void assert_excused(const char *lines)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_NOT_EXERCISED, NULL, lines);
}

Test(key_count, is_the_same_at_one_offset)
{
    assert_check(CHECK_DIVERGENCE, VERDICT_VIOLATION, "was 3 on a and 4 on b",
                 PRIMARY(1) REPLICA(0, 4, true));
    assert_excused(PRIMARY(1) REPLICA(0, 3, true));
    assert_excused(PRIMARY(1) STREAM("'PING'", 14, 25) REPLICA(14, 4, true));
}

Test(key_count, unless_either_node_is_on_its_own_or_has_keys_of_its_own)
{
    assert_excused(PRIMARY(0) REPLICA(0, 4, true));
    assert_excused(PRIMARY(1) REPLICA(0, 4, false));
    assert_excused(CONFIG(b, "['replica-read-only','no']") PRIMARY(1) SET(b, 10, v)
                       REPLICA(0, 4, true));
}
