/* A seeded xorshift generator, and a checksum for results too many to print. */
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline uint64_t next(void)
{
    static uint64_t state = 88172645463325252ULL;

    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

/* Of any length from 1 to 64 bits. */
static inline uint64_t next_of_any_length(void)
{
    unsigned shift = next() & 63;

    return next() >> shift;
}

static inline double from_bits(uint64_t bits)
{
    double value;

    return *(double *)memcpy(&value, &bits, sizeof value);
}

static inline void fold(uint64_t *checksum, uint64_t value)
{
    *checksum = (*checksum ^ value) * 0x100000001b3ULL + (*checksum >> 29);
}
