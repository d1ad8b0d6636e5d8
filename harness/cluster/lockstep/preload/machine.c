/* What a server could learn of the real machine that differs from run to run. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "harness/cluster/lockstep/preload/preload.h"

enum {
    RANDOM_FILE_SIZE = 4096
};

REPLACES ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    if (!is_held()) {
        return REAL(getrandom)(bytes, size, flags);
    }
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)random_next(&shared->entropy);
    }
    return (ssize_t)size;
}

REPLACES int getentropy(void *bytes, size_t size)
{
    return getrandom(bytes, size, 0) < 0 ? -1 : 0;
}

static int open_random_file(void)
{
    char bytes[RANDOM_FILE_SIZE];
    int number = memfd_create("random", 0);
    if (getentropy(bytes, sizeof bytes) != 0 || pwrite(number, bytes, sizeof bytes, 0) < 0) {
        refuse("has no descriptor left for random bytes");
    }
    return number;
}

/* Without /proc a server finds no resident size, and Valkey does not trust the processor's own
 * counter of time, which it would read without a call. */
bool open_machine_file(const char *path, int *opened)
{
    bool is_random = strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0;
    bool is_hidden = strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/sys/", 5) == 0;
    if (!is_held() || !(is_random || is_hidden)) {
        return false;
    }
    *opened = is_random ? open_random_file() : fail_with(ENOENT);
    return true;
}

/* A server copies its environment to the heap, which moves all that it allocates later. */
__attribute__((constructor)) static void hide_environment(void)
{
    static char zone[] = "TZ=UTC0";
    static char *only_zone[] = {zone, NULL};
    if (is_held() && !shared->is_script) {
        environ = only_zone;
    }
}
