/* Exact decimal numbers, which let printf and strtod round correctly. Any double is one, since
 * halving is multiplying by five and moving the point. */
#ifndef RUNTIME_DECIMAL_H
#define RUNTIME_DECIMAL_H

#include <stdint.h>

/* A double has up to 767 digits, and scaling one for strtod adds up to 750. */
enum { MAX_INPUT_DIGITS = 800, MAX_DIGITS = 1600 };

/* 0.d[0]d[1]... times 10^point. Neither end of the digits is zero, so zero has none. */
struct decimal {
    int count, point;
    unsigned digits[MAX_DIGITS]; /* not bytes, which an Alpha is slow to store */
};

void __decimal_set(struct decimal *number, uint64_t value);
void __decimal_scale(struct decimal *number, int power_of_two);

/* Keeps the first `count` digits, which may be none or fewer; a tie goes to even. */
void __decimal_round(struct decimal *number, int count);

static inline int digit_at(const struct decimal *number, int index)
{
    return index >= 0 && index < number->count ? (int)number->digits[index] : 0;
}

static inline void trim_zeros(struct decimal *number)
{
    while (number->count > 0 && number->digits[number->count - 1] == 0)
        number->count--;
}

union double_bits {
    double value;
    uint64_t bits;
};

#endif
