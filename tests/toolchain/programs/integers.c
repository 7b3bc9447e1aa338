/* Division, shifts, byte swaps and bit counts, which the targets do by helpers or not at all. */
#include <inttypes.h>
#include <stdio.h>

#include "random.h"

static volatile uint64_t edges[] = {
    0, 1, 2, 7, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x1ffffffff,
    INT64_MAX, 1ULL << 63, -1ULL, -7ULL, -0x80000000ULL,
};
static uint64_t sums[8];

static void combine(uint64_t a, uint64_t b)
{
    uint32_t x = (uint32_t)a, y = (uint32_t)b;

    if (b != 0)
        fold(&sums[0], a / b), fold(&sums[0], a % b);
    if (b != 0 && (a != 1ULL << 63 || b != -1ULL))
        fold(&sums[1], (int64_t)a / (int64_t)b), fold(&sums[1], (int64_t)a % (int64_t)b);
    if (y != 0)
        fold(&sums[2], x / y), fold(&sums[2], x % y);
    /* No branch: SimpleScalar crashes on this overflow even on a wrong path. */
    x += ((x ^ 1U << 31) | ~y) == 0;
    if (y != 0)
        fold(&sums[3], (int32_t)x / (int32_t)y), fold(&sums[3], (int32_t)x % (int32_t)y);
    fold(&sums[4], a * b), fold(&sums[4], a / 10), fold(&sums[4], (int64_t)a % 1000);
    fold(&sums[5], a << (b & 63)), fold(&sums[5], a >> (b & 63));
    fold(&sums[5], (int64_t)a >> (b & 63));
    fold(&sums[6], __builtin_bswap32(x)), fold(&sums[6], __builtin_bswap64(a));
    fold(&sums[6], x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24);
    fold(&sums[7], __builtin_popcountll(a) + 100 * __builtin_popcount(x));
    fold(&sums[7], __builtin_ffsll(a) + 100 * __builtin_ffs(x));
    fold(&sums[7], __builtin_clzll(a | 1) + 100 * __builtin_clz(x | 1));
    fold(&sums[7], __builtin_ctzll(a | 1ULL << 63) + 100 * __builtin_ctz(x | 1U << 31));
    fold(&sums[7], __builtin_parityll(a) + 2 * __builtin_parity(x) + 4 * __builtin_clrsbll(a));
}

int main(void)
{
    for (unsigned i = 0; i < COUNT(edges); i++)
        for (unsigned j = 0; j < COUNT(edges); j++)
            combine(edges[i], edges[j]);
    for (int i = 0; i < 200; i++) {
        uint64_t a = next_of_any_length(), b = next_of_any_length();

        combine(i & 1 ? -a : a, i & 2 ? -b : b);
    }
    for (unsigned i = 0; i < COUNT(sums); i++)
        printf("%u %016" PRIx64 "\n", i, sums[i]);
    return 0;
}
