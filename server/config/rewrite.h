/* CONFIG REWRITE. */
#pragma once

#include "server/config/config.h"

/* Brings the file at config->path up to date, atomically. Comments and foreign lines stay. */
bool config_rewrite(const struct config *config, struct host *host, struct error *error);
