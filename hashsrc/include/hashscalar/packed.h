/* The `packed` extension, on Alpha: each operation works on both 32-bit halves of a word, and
 * nothing crosses between them. A shift by 32 or more gives zero. */
#ifndef HASHSCALAR_PACKED_H
#define HASHSCALAR_PACKED_H

#include <hashscalar/extension.h>

#ifdef HASHSCALAR_ALPHA
HASHSCALAR_NEEDS("packed");
#endif

/* `value` in both halves. */
#define PACKED_BOTH(value) ((uint32_t)(value) * UINT64_C(0x100000001))

HASHSCALAR_INTRINSIC uint64_t packed_add(uint64_t x, uint64_t y)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_OPERATE(0x01, 0x08, x, x, y);
#else
    x = ((x >> 32) + (y >> 32)) << 32 | (uint32_t)(x + y);
#endif
    return x;
}

HASHSCALAR_INTRINSIC uint64_t packed_shift_left(uint64_t x, uint64_t count)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_OPERATE_OR_LITERAL(0x01, 0x09, x, x, count);
#else
    x = count < 32 ? x << count & PACKED_BOTH(UINT32_MAX << count) : 0;
#endif
    return x;
}

HASHSCALAR_INTRINSIC uint64_t packed_shift_right(uint64_t x, uint64_t count)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_OPERATE_OR_LITERAL(0x01, 0x0a, x, x, count);
#else
    x = count < 32 ? x >> count & PACKED_BOTH(UINT32_MAX >> count) : 0;
#endif
    return x;
}

#endif
