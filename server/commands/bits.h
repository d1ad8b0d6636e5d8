/* Strings as arrays of bits. Bit 0 is the highest of the first byte. */
#pragma once

#include "base/number.h"
#include "server/commands/string_edit.h"

static inline unsigned bit_mask(uint64_t offset)
{
    return 0x80U >> offset % 8;
}

static inline bool bit_at(struct slice string, uint64_t offset)
{
    return offset / 8 < string.length && ((uint8_t)string.data[offset / 8] & bit_mask(offset));
}

/* `text` counts in units of `unit` bits. It replies when it returns false. */
static inline bool bits_read_offset(struct call *call, struct slice text, unsigned unit,
                                    uint64_t *offset)
{
    if (!parse_uint64(text, offset) || __builtin_mul_overflow(*offset, unit, offset) ||
        *offset / 8 >= string_max_length(call)) {
        reply_error(call, "ERR bit offset is not an integer or out of range");
        return false;
    }
    return true;
}
