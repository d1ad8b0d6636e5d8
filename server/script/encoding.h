/* What the libraries that turn Lua's values into bytes have in common. */
#pragma once

#include "server/script/interpreter.h"

union float_bits {
    float number;
    uint32_t bits;
};

union double_bits {
    double number;
    uint64_t bits;
};

/* Of a signed number that has `width` bytes, from 1 to 8. */
static inline int64_t sign_extend(uint64_t bits, size_t width)
{
    uint64_t sign = UINT64_C(1) << (8 * width - 1) % 64;
    return (int64_t)((bits ^ sign) - sign);
}

struct table_shape {
    size_t count;
    bool has_only_indexes; /* whole numbers from 1 up */
    double last_index;
};

/* Of the table on top. */
struct table_shape table_shape(lua_State *lua);

/* Builds a string while the stack is in use for other things. No Lua code may run meanwhile. */
const struct buffer *scratch_begin(lua_State *lua);
void scratch_append(lua_State *lua, struct slice bytes);
void scratch_push(lua_State *lua);
void scratch_free(struct interpreter *interpreter);
