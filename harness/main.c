#include "harness/cli/cli.h"

/* Read by jemalloc. A long history is walked in no order, and with small pages each step would
 * cost a walk of the page tables. */
const char *const malloc_conf = "thp:always";

int main(int argc, char **argv)
{
    return cli_main(argc, argv);
}
