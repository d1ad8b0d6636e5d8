#include "harness/model/slot.h"

/* What lies between the first { and the next }, unless that is nothing. */
static struct slice tag_of(struct slice key)
{
    struct slice rest = key;
    slice_take_until(&rest, '{');
    size_t length = rest.length;
    struct slice tag = slice_take_until(&rest, '}');
    return tag.length > 0 && tag.length < length ? tag : key;
}

/* CRC-16/XMODEM */
int slot_of_key(struct slice key)
{
    struct slice tag = tag_of(key);
    unsigned sum = 0;
    for (size_t i = 0; i < tag.length; i++) {
        sum ^= (unsigned)(unsigned char)tag.data[i] << 8;
        for (int bit = 0; bit < 8; bit++) {
            sum = (sum << 1 ^ (sum & 0x8000 ? 0x1021 : 0)) & 0xffff;
        }
    }
    return (int)(sum % SLOT_COUNT);
}
