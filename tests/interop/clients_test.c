/* Other people's clients and tools, unchanged. */
#include "tests/support/shell.h"

SHELL_SUITE(clients);

static const char *against_a_cluster(const char *script)
{
    write_file(
        "test.sh",
        textf("set -ex\nexport REDISCLI_AUTH=$LAPSE_PASSWORD\nport=${LAPSE_PRIMARY##*:}\ncli() { "
              "redis-cli -p $port \"$@\"; }\n%s",
              script));
    return shell_expecting(0, "lapse up --replicas 1 -- sh test.sh");
}

Test(clients, redis_benchmark_and_the_modes_of_redis_cli)
{
    against_a_cluster(
        "redis-benchmark -a $LAPSE_PASSWORD -p $port -t set,get -n 2000 -r 100 -q >bench 2>&1\n"
        "grep -q 'GET: .* requests per second' bench; ! grep -i 'warn\\|error' bench || exit\n"
        "printf 'RPUSH list a b c\\r\\n' | cli --pipe | grep 'errors: 0, replies: 1'\n"
        "cli --bigkeys | grep 'Biggest *list found.*3 items'\n"
        "cli --memkeys | grep 'Biggest string found.*bytes'\n"
        "cli config set maxmemory-policy allkeys-lfu; cli --hotkeys | grep 'hot key found'\n"
        "cli --latency -i 0.05 --csv | grep '^[0-9]*,'\n"
        "cli --rdb copy.rdb; redis-check-rdb copy.rdb\n"
        "echo 'help get' | cli | grep -i 'reads a string'\n");
}

Test(clients, rq_through_a_failover)
{
    against_a_cluster("/usr/bin/python3 -B -m pytest -q -p no:cacheprovider "
                      "\"$PROJECT\"/tests/interop/test_rq.py\n");
}

Test(clients, redis_py)
{
    against_a_cluster("/usr/bin/python3 -B -m pytest -q -p no:cacheprovider "
                      "\"$PROJECT\"/tests/interop/test_redis_py.py\n");
}
