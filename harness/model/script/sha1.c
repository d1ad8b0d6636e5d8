#include "harness/model/script/sha1.h"

#include <openssl/sha.h>
#include <stdio.h>

struct slice sha1_spell(struct slice text, char digits[SHA1_TEXT_SIZE])
{
    unsigned char digest[SHA_DIGEST_LENGTH];
    SHA1((const unsigned char *)text.data, text.length, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    }
    return slice_of(digits);
}
