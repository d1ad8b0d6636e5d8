#include "harness/cluster/sim/plant.h"
#include "tests/support/shell.h"

SHELL_SUITE(explore);

Test(explore, finds_nothing_in_the_sound_server_and_its_shards_add_up)
{
    shell_expecting(0, "parallel --will-cite lapse explore --seeds 1..60 --jobs 1 --shard {}/3 "
                       "--out shard-{} ::: 1 2 3");
    assert_contains(shell_expecting(0, "lapse explore --merge shard-1 shard-2 shard-3"),
                    "60 seeds");
    assert_contains(shell_expecting(3, "lapse explore --merge shard-1 shard-3"), "missing: 2/3");
    assert_contains(shell_expecting(2, "lapse explore --merge shard-1 shard-1"), "shard-1");
}

Test(explore, catches_every_plant)
{
    cr_assert_geq(plant_count, 12);
    for (size_t i = 0; i < plant_count; i++) {
        shell_expecting(
            1, textf("lapse explore --plant %s --no-shrink --jobs 1 --out out", plants[i].name));
    }
}

Test(explore, shrinks_a_failure_to_a_scenario_that_fails_only_with_the_plant)
{
    shell_expecting(1, "lapse explore --plant expire-in-aof-replay --out out");
    shell_expecting(0, "test $(grep -c '^  - ' out/*.yaml) -le 12");
    shell_expecting(1, "lapse run out/*.yaml --sim --plant expire-in-aof-replay");
    shell_expecting(0, "lapse run out/*.yaml --sim");
}

Test(explore, shrinks_a_failure_whose_shorter_forms_fail_in_other_ways_too)
{
    const char *search = "lapse explore --plant replica-reaps --seeds 777001..777001 --out out";
    assert_contains(shell_expecting(1, search), "the data diverged");
    shell_expecting(0, "test $(grep -c '^  - ' out/*.yaml) -le 12");
}

Test(explore, the_failures_that_it_once_found_stay_fixed)
{
    shell_expecting(0, "lapse run \"$PROJECT\"/tests/fixtures/scenarios --sim");
}

Test(explore, every_shrunk_failure_replays_from_its_file)
{
    shell_expecting(
        1, "lapse explore --plant replica-shows-expired --seeds 1..4 --keep-going --out out");
    shell_expecting(
        0, "for file in out/*.yaml; do "
           "lapse run $file --sim --plant replica-shows-expired | grep -q ^FAIL || exit; done");
}
