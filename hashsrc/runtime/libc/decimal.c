#include "decimal.h"

/* The largest powers that keep a digit's product, with its carry, in 32 bits. */
enum { TWOS_AT_ONCE = 28, FIVES_AT_ONCE = 12, MAX_CARRY_DIGITS = 10 };

static void multiply_add(struct decimal *number, uint32_t factor, uint32_t carry)
{
    unsigned head[MAX_CARRY_DIGITS];
    int added = 0;

    for (int i = number->count - 1; i >= 0; i--) {
        carry += number->digits[i] * factor;
        number->digits[i] = carry % 10;
        carry /= 10;
    }
    for (; carry > 0; carry /= 10)
        head[added++] = carry % 10;
    for (int i = number->count - 1; i >= 0 && added > 0; i--)
        number->digits[i + added] = number->digits[i];
    for (int i = 0; i < added; i++)
        number->digits[i] = head[added - 1 - i];
    number->count += added;
    number->point += added;
}

void __decimal_set(struct decimal *number, uint64_t value)
{
    number->count = number->point = 0;
    for (int shift = 48; shift >= 0; shift -= 16)
        multiply_add(number, 1 << 16, (uint16_t)(value >> shift));
    trim_zeros(number);
}

void __decimal_scale(struct decimal *number, int power_of_two)
{
    while (power_of_two > 0) {
        int step = power_of_two < TWOS_AT_ONCE ? power_of_two : TWOS_AT_ONCE;

        multiply_add(number, 1U << step, 0);
        power_of_two -= step;
    }
    while (power_of_two < 0) {
        uint32_t factor = 1;

        for (int step = 0; step < FIVES_AT_ONCE && power_of_two < 0; step++, power_of_two++) {
            factor *= 5;
            number->point--;
        }
        multiply_add(number, factor, 0);
    }
    trim_zeros(number);
}

void __decimal_round(struct decimal *number, int count)
{
    if (count >= number->count)
        return;
    int first_dropped = digit_at(number, count);
    int breaks_tie = count + 1 < number->count || digit_at(number, count - 1) % 2 == 1;

    number->count = count > 0 ? count : 0;
    if (first_dropped > 5 || (first_dropped == 5 && breaks_tie))
        multiply_add(number, 1, 1);
    trim_zeros(number);
}
