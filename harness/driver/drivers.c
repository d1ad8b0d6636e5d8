#include "harness/driver/driver.h"

extern const struct driver kvrocks_driver;

const struct driver *const drivers[] = {&lapse_driver, &valkey_driver, &kvrocks_driver,
                                        &redis_driver, NULL};

const char *const sentinel_programs[] = {"redis-server", "valkey-server", "redis-check-rdb", NULL};
