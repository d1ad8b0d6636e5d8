#include <criterion/criterion.h>
#include <lzf.h>

#include "base/random.h"
#include "persist/compress.h"

Test(compress, liblzf_restores_whatever_it_writes)
{
    static char plain[20000], packed[21000], restored[20000];
    static struct compressor compressor;
    struct random random = random_stream(1, "compress");
    for (int round = 0; round < 400; round++) {
        size_t length = 1 + random_below(&random, round % 8 == 0 ? sizeof plain : 100);
        uint64_t alphabet = 1 + random_below(&random, round % 2 == 0 ? 3 : 256);
        for (size_t i = 0; i < length; i++) {
            plain[i] = (char)random_below(&random, alphabet);
        }
        size_t size =
            compress_lzf(&compressor, (struct slice){plain, length}, packed, sizeof packed);
        cr_assert_eq(lzf_decompress(packed, size, restored, sizeof restored), length);
        cr_assert_arr_eq(restored, plain, length);
    }
}

Test(compress, shrinks_repeats_and_gives_up_without_room)
{
    static struct compressor compressor;
    char plain[1000];
    char packed[20];
    memset(plain, 'x', sizeof plain);
    cr_assert_eq(compress_lzf(&compressor, (struct slice){plain, 1000}, packed, 20), 14);
    cr_assert_eq(compress_lzf(&compressor, (struct slice){plain, 1000}, packed, 13), 0);
    cr_assert_eq(compress_lzf(&compressor, SLICE("abcdefghijklmnopqrstuvw"), packed, 20), 0);
}
