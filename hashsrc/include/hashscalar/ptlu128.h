/* The `ptlu128` extension, on Alpha: ptlu.h's operations on 128-bit registers, each half of which
 * has eight tables of its own.
 *
 * gcc does not know these registers, so you name them, by constants from 0 to 30, and nothing saves
 * them across a call. The result comes first.
 *
 *   PTLU128_LOAD(c, words, i)      words[i] and words[i + 1], for a constant i from -256 to 255
 *   PTLU128_STORE(a, words, i)
 *   PTLU128_XOR(c, a, b)
 *   PTLU128_READ(c, indices, key)
 *   PTLU128_CHECK(bytes, c, even, odd)
 *   PTLU128_BYTEPERM(c, data, order)   byte numbers are modulo 16 */
#ifndef HASHSCALAR_PTLU128_H
#define HASHSCALAR_PTLU128_H

#include <hashscalar/ptlu_tables.h>

enum { PTLU128_ZERO = 31 }; /* reads as zero, and ignores what is written to it */

/* Rows 0 to 255 are the lower half's tables, and 256 to 511 the upper half's. */
HASHSCALAR_INTRINSIC void ptlu128_write(unsigned index, const ptlu_row *row)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_PTW(1, index, row);
#else
    hashscalar_ptlu_rows[index % 512] = *row;
#endif
}

/* The operand, which must be a constant from `least` to `most`. */
#define HASHSCALAR_WITHIN(operand, least, most)                                       \
    ((operand) + 0 * (int)sizeof(struct {                                             \
         _Static_assert((least) <= (operand) && (operand) <= (most), "out of range"); \
         char unused;                                                                 \
     }))
#define HASHSCALAR_WIDE(name) HASHSCALAR_WITHIN(name, 0, PTLU128_ZERO)
#define HASHSCALAR_WORD(i) HASHSCALAR_WITHIN(i, -256, 255)

#ifdef HASHSCALAR_ALPHA

HASHSCALAR_NEEDS("ptlu128");

#define HASHSCALAR_WIDE_OPERATE(function, c, a, b)                                      \
    __asm__ volatile(".long 0x01 << 26 | %0 << 5" HASHSCALAR_NUMBER(1, 0)               \
                         HASHSCALAR_NUMBER(2, 21) HASHSCALAR_NUMBER(3, 16)              \
                     :                                                                  \
                     : "n"(function), "n"(HASHSCALAR_WIDE(c)), "n"(HASHSCALAR_WIDE(a)), \
                       "n"(HASHSCALAR_WIDE(b)))

#define HASHSCALAR_WIDE_ACCESS(function, a, words, i)                                           \
    __asm__ volatile(".long 0x03 << 26 | " #function " << 12" HASHSCALAR_NUMBER(0, 21)          \
                         HASHSCALAR_REGISTER(1, 16) HASHSCALAR_NUMBER(2, 0)                     \
                     :                                                                          \
                     : "n"(HASHSCALAR_WIDE(a)), "r"(words), "n"(8 * HASHSCALAR_WORD(i) & 0xfff) \
                     : "memory")

#define PTLU128_LOAD(c, words, i) HASHSCALAR_WIDE_ACCESS(2, c, words, i)
#define PTLU128_STORE(a, words, i) HASHSCALAR_WIDE_ACCESS(3, a, words, i)
#define PTLU128_XOR(c, a, b) HASHSCALAR_WIDE_OPERATE(0x1d, c, a, b)
#define PTLU128_READ(c, indices, key) HASHSCALAR_WIDE_OPERATE(0x18, c, indices, key)
#define PTLU128_CHECK(bytes, c, even, odd) HASHSCALAR_WIDE_OPERATE(0x1a + (bytes) / 2, c, even, odd)
#define PTLU128_BYTEPERM(c, data, order) HASHSCALAR_WIDE_OPERATE(0x19, c, data, order)

#else

__attribute__((weak)) uint64_t hashscalar_wide[32][2];

HASHSCALAR_INTRINSIC void hashscalar_set_wide(int name, uint64_t low, uint64_t high)
{
    if (name != PTLU128_ZERO)
        hashscalar_wide[name][0] = low, hashscalar_wide[name][1] = high;
}

#define HASHSCALAR_HALF(name, half) hashscalar_wide[HASHSCALAR_WIDE(name)][half]
#define HASHSCALAR_BY_HALVES(c, f, ...) \
    hashscalar_set_wide(HASHSCALAR_WIDE(c), f(0, __VA_ARGS__), f(1, __VA_ARGS__))

#define HASHSCALAR_LOAD(h, words, i) (words)[HASHSCALAR_WORD(i) + h]
#define HASHSCALAR_XOR(h, a, b) (HASHSCALAR_HALF(a, h) ^ HASHSCALAR_HALF(b, h))
#define HASHSCALAR_READ(h, a, b) \
    (hashscalar_look_up(h, HASHSCALAR_HALF(a, h)) ^ HASHSCALAR_HALF(b, h))
#define HASHSCALAR_CHECK(h, bytes, a, b) \
    hashscalar_check(bytes, HASHSCALAR_HALF(a, h), HASHSCALAR_HALF(b, h))
#define HASHSCALAR_BYTEPERM(h, a, b) \
    hashscalar_permute(HASHSCALAR_HALF(a, 0), HASHSCALAR_HALF(a, 1), HASHSCALAR_HALF(b, h))

#define PTLU128_LOAD(c, words, i) HASHSCALAR_BY_HALVES(c, HASHSCALAR_LOAD, words, i)
#define PTLU128_STORE(a, words, i)                               \
    (void)(HASHSCALAR_LOAD(0, words, i) = HASHSCALAR_HALF(a, 0), \
           HASHSCALAR_LOAD(1, words, i) = HASHSCALAR_HALF(a, 1))
#define PTLU128_XOR(c, a, b) HASHSCALAR_BY_HALVES(c, HASHSCALAR_XOR, a, b)
#define PTLU128_READ(c, indices, key) HASHSCALAR_BY_HALVES(c, HASHSCALAR_READ, indices, key)
#define PTLU128_CHECK(bytes, c, even, odd) \
    HASHSCALAR_BY_HALVES(c, HASHSCALAR_CHECK, bytes, even, odd)
#define PTLU128_BYTEPERM(c, data, order) HASHSCALAR_BY_HALVES(c, HASHSCALAR_BYTEPERM, data, order)

#endif

#endif
