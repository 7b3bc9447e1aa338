/* What ptlu.h and ptlu128.h share: the tables, and the meaning of their instructions in C. */
#ifndef HASHSCALAR_PTLU_TABLES_H
#define HASHSCALAR_PTLU_TABLES_H

#include <hashscalar/extension.h>

/* One entry of each of eight tables, in one cache line. */
typedef struct {
    _Alignas(64) uint64_t entry[8];
} ptlu_row;

#ifdef HASHSCALAR_ALPHA

/* gcc cannot see the tables, so whatever uses them is volatile and keeps its order. */
#define HASHSCALAR_PTW(function, index, row)                                             \
    __asm__ volatile(".long 0x03 << 26 | " #function " << 12" HASHSCALAR_REGISTER(0, 21) \
                         HASHSCALAR_REGISTER(1, 16)                                      \
                     :                                                                   \
                     : "r"(index), "r"(row), "m"(*(row)))

#else

/* Weak, so that all the files of a program share one module. */
__attribute__((weak)) ptlu_row hashscalar_ptlu_rows[2 * 256];

HASHSCALAR_INTRINSIC uint64_t hashscalar_look_up(unsigned bank, uint64_t indices)
{
    uint64_t sum = 0;

    for (unsigned table = 0; table < 8; table++)
        sum ^= hashscalar_ptlu_rows[256 * bank + (uint8_t)(indices >> 8 * table)].entry[table];
    return sum;
}

HASHSCALAR_INTRINSIC uint64_t hashscalar_check(unsigned bytes, uint64_t even, uint64_t odd)
{
    uint64_t even_subwords = UINT64_MAX / ((UINT64_C(1) << 8 * bytes) + 1);

    return (even & even_subwords) | (odd & ~even_subwords);
}

/* Eight of the 16 bytes of `high` and `low`, chosen by the bytes of `order`. */
HASHSCALAR_INTRINSIC uint64_t hashscalar_permute(uint64_t low, uint64_t high, uint64_t order)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < 8; i++, order >>= 8)
        result |= ((order & 8 ? high : low) >> 8 * (order & 7) & 0xff) << 8 * i;
    return result;
}

#endif

#endif
