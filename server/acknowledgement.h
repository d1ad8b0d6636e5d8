/* Clients that wait for replicas to confirm their writes. */
#pragma once

#include "server/call.h"

void command_wait(struct call *call);
/* Call when a replica has acknowledged. */
void acknowledgement_check_waiters(struct node *node);
