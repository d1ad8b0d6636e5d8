/* libFuzzer's entry points. $LAPSE_FUZZ names the target. */
#include <stdlib.h>

#include "base/contract.h"
#include "tests/fuzz/targets.h"
#include "tests/support/generator.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
// NOLINTEND(readability-identifier-naming)

static const struct fuzz_target *chosen_target(void)
{
    const char *name = getenv("LAPSE_FUZZ");
    const struct fuzz_target *target = name != NULL ? fuzz_target_named(name) : NULL;
    REQUIRE(target != NULL);
    return target;
}

/* Changing bytes seldom finds a command's whole syntax. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    struct random random = random_stream(seed, "fuzz");
    if (chosen_target()->append_command == NULL || random_chance(&random, 0.75)) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    struct buffer command = {0};
    chosen_target()->append_command(&command,
                                    generator_draw(generator_pick(&random), &random, true));
    size_t added = MIN(command.length, max_size - size);
    memcpy(data + size, buffer_slice(&command).data, added);
    buffer_free(&command);
    return size + added;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen_target()->feed((struct slice){(const char *)data, size});
    return 0;
}
