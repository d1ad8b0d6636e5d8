/* The explorer's plans repeat on real servers. `make repeat` tries many more seeds. */
#include "harness/cluster/process/programs.h"
#include "harness/driver/needs.h"
#include "harness/explore/plan.h"
#include "tests/support/shell.h"

SHELL_SUITE(repeat);

static void write_plan(const char *server, int seed)
{
    struct error error;
    const struct server *found = programs_find_server(server, &error);
    cr_assert_not_null(found, "%s", error.message);
    struct scenario plan =
        plan_draw(seed, VENUE_VIRTUAL_TIME, PLAN_REPLICATION, (struct optional){0});
    server_fit_scenario(found, &plan);
    struct buffer yaml = {0};
    scenario_write(&plan, &yaml);
    write_file("plan.yaml", buffer_text(&yaml));
    buffer_free(&yaml);
    scenario_free(&plan);
}

/* A failure must repeat too, so any verdict will do. */
static void run_plan(const char *server, const char *folder)
{
    struct shell_result result =
        shell(textf("lapse run plan.yaml --sim --server '%s' --out %s", server, folder));
    cr_assert(result.status == 0 || result.status == 1 || result.status == 3, "%s", result.output);
}

Test(repeat, a_plan_gives_the_same_history_and_logs_twice)
{
    const char *wanted = getenv("LAPSE_SEEDS");
    long seeds = wanted != NULL ? strtol(wanted, NULL, 10) : 2;
    for (int seed = 1; seed <= seeds; seed++) {
        const char *server;
        for (size_t index = 0; (server = real_server(index)) != NULL; index++) {
            write_plan(server, seed);
            run_plan(server, "one");
            run_plan(server, "two");
            struct shell_result result = shell(
                "cd one && for file in history.jsonl *.log; do cmp $file ../two/$file || exit; "
                "done && rm -r ../one ../two");
            cr_assert_eq(result.status, 0, "seed %d on %s: %s", seed, server, result.output);
        }
    }
}
