/* Floating point where SimpleScalar's Alpha is wrong, and where PISA lacks an instruction. */
#include <math.h>
#include <stdio.h>

#include "random.h"

static volatile double specials[] = {0, -0.0, 1, -2.5, 1e-310, HUGE_VAL, -HUGE_VAL, NAN};
static volatile double large[] = {2147483647, -2147483648.0, 1073741824, -1073741825, 1e9 + 0.9};
static volatile int stored;

static void compare(double a, double b)
{
    printf("%d%d%d%d%d%d", a == b, a != b, a < b, a <= b, a > b, a >= b);
    printf("%d%d%d%d", isless(a, b), isgreaterequal(a, b), islessgreater(a, b), isunordered(a, b));
    printf("%d%d ", a != a, !(a < b) ? 1 : 2);
}

int main(void)
{
    for (unsigned i = 0; i < COUNT(specials); i++, puts(""))
        for (unsigned j = 0; j < COUNT(specials); j++)
            compare(specials[i], specials[j]);

    for (unsigned i = 0; i < COUNT(large); i++) {
        stored = (int)large[i];
        printf("%d %u\n", stored, (unsigned)fabs(large[i]));
    }

    /* Just above a tie between floats, by a bit that a double cannot hold. */
    static volatile int64_t above_tie = (1LL << 60) + (1LL << 36) + 1;
    printf("%a %a\n", (float)above_tie, (float)-above_tie);

    float total = 0;
    for (int i = 1; i <= 40; i++) {
        uint64_t whole = next_of_any_length();
        float x = (float)(int32_t)next() / 7, y = (float)i * 0.1f;

        total += x * y / (y + 3) - sqrtf(y);
        printf("%a %a %a %a %a", total, (double)whole, (double)-(int64_t)(whole / 2), (float)whole,
               (float)(int64_t)whole);
        printf(" %lld %llu %lld\n", (long long)(x * 1e9), (unsigned long long)(whole * 0.75),
               (long long)(x * y));
    }
    return 0;
}
