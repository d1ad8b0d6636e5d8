#include "proto/output_limit.h"

bool output_limit_exceeded(const struct output_limit *limit, struct output_watch *watch,
                           int64_t pending, struct host *host)
{
    if (limit->hard_bytes > 0 && pending >= limit->hard_bytes) {
        return true;
    }
    if (limit->soft_bytes == 0 || pending < limit->soft_bytes) {
        watch->is_over_soft = false;
        return false;
    }
    if (!watch->is_over_soft) {
        *watch = (struct output_watch){.is_over_soft = true, .since = host_now(host)};
    }
    return mono_elapsed(watch->since, host_now(host)) / SECOND > limit->soft_seconds;
}
