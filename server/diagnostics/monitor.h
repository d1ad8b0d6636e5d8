/* MONITOR: shows each command to the clients that asked to see them all. */
#pragma once

#include "server/call.h"

void monitor_show(const struct call *call);
