/* State machines as tables. A move that the table does not allow is a bug. */
#pragma once

#include <stdint.h>

#include "base/contract.h"

/* One row of a table that is indexed by an enum of states. */
struct machine_state {
    const char *name;
    uint32_t next; /* the states that may follow: MAY_ENTER(A) | MAY_ENTER(B) */
};

#define MAY_ENTER(state) (UINT32_C(1) << (state))

/* Returns `to`: `link->state = machine_move(states, link->state, LINK_ONLINE);` */
static inline unsigned machine_move(const struct machine_state *table, unsigned from, unsigned to)
{
    REQUIRE(table[from].next & MAY_ENTER(to));
    return to;
}
