#include <glob.h>
#include <libgen.h>

#include <criterion/criterion.h>

#include "base/random.h"
#include "tests/fuzz/targets.h"
#include "tests/support/samples.h"

Test(fuzz, inputs_that_once_failed_break_nothing)
{
    glob_t found;
    cr_assert_eq(glob("tests/fixtures/fuzz/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buffer input = sample_file(found.gl_pathv[i]);
        const struct fuzz_target *target = fuzz_target_named(basename(dirname(found.gl_pathv[i])));
        cr_assert_not_null(target, "%s is no target", found.gl_pathv[i]);
        target->feed(buffer_slice(&input));
        buffer_free(&input);
    }
    globfree(&found);
}

Test(fuzz, each_function_of_scripts_survives_some_extreme_arguments)
{
    struct random random = random_stream(1, "extremes");
    for (int function = 0; function <= UINT8_MAX; function++) {
        char input[] = {(char)function, (char)random_between(&random, 1, 3), 0, 0, 0};
        for (size_t i = 2; i < sizeof input; i++) {
            input[i] = (char)random_below(&random, 256);
        }
        fuzz_script((struct slice){input, sizeof input});
    }
}
