/* What gcc calls for operations that the processor lacks. Debian's libgcc is no use here: it has
 * instructions that PISA lacks and that SimpleScalar's Alpha gets wrong. */
#include <stdint.h>

#define HIGH(x) ((uint32_t)((uint64_t)(x) >> 32))
#define LOW(x) ((uint32_t)(x))
#define JOIN(high, low) ((uint64_t)(high) << 32 | (uint32_t)(low))

int __popcountsi2(uint32_t x)
{
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f;
    x += x >> 8;
    return (x + (x >> 16)) & 63;
}

int __clzsi2(uint32_t x)
{
    for (int shift = 1; shift < 32; shift *= 2)
        x |= x >> shift;
    return __popcountsi2(~x);
}

int __ctzsi2(uint32_t x) { return __popcountsi2(~x & (x - 1)); }
int __ffssi2(uint32_t x) { return x ? __ctzsi2(x) + 1 : 0; }
int __paritysi2(uint32_t x) { return __popcountsi2(x) & 1; }
int __clrsbsi2(int32_t x) { return __clzsi2((uint32_t)(x < 0 ? ~x : x)) - 1; }

int __popcountdi2(uint64_t x) { return __popcountsi2(HIGH(x)) + __popcountsi2(LOW(x)); }
int __clzdi2(uint64_t x) { return HIGH(x) ? __clzsi2(HIGH(x)) : 32 + __clzsi2(LOW(x)); }
int __ctzdi2(uint64_t x) { return LOW(x) ? __ctzsi2(LOW(x)) : 32 + __ctzsi2(HIGH(x)); }
int __ffsdi2(uint64_t x) { return x ? __ctzdi2(x) + 1 : 0; }
int __paritydi2(uint64_t x) { return __paritysi2(HIGH(x) ^ LOW(x)); }
int __clrsbdi2(int64_t x) { return __clzdi2((uint64_t)(x < 0 ? ~x : x)) - 1; }

double __powidf2(double x, int exponent)
{
    double power = 1;

    for (int rest = exponent; rest != 0; rest /= 2, x *= x)
        if (rest % 2 != 0)
            power *= x;
    return exponent < 0 ? 1 / power : power;
}

float __powisf2(float x, int exponent) { return (float)__powidf2(x, exponent); }

uint32_t __bswapsi2(uint32_t x)
{
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

uint64_t __bswapdi2(uint64_t x) { return JOIN(__bswapsi2(LOW(x)), __bswapsi2(HIGH(x))); }

#ifndef __alpha__

/* gcc calls these only at -Os, and expands them in place here, at -O2. */
uint64_t __ashldi3(uint64_t x, int count) { return x << count; }
uint64_t __lshrdi3(uint64_t x, int count) { return x >> count; }
int64_t __ashrdi3(int64_t x, int count) { return x >> count; }

uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t *remainder)
{
    uint64_t quotient = 0;

    /* A zero divisor comes this way too, and faults like any other. */
    if (HIGH(divisor) == 0 && (HIGH(dividend) == 0 || LOW(divisor) == 0)) {
        *remainder = LOW(dividend) % LOW(divisor);
        return LOW(dividend) / LOW(divisor);
    }
    if (dividend >= divisor) {
        int shift = __clzdi2(divisor) - __clzdi2(dividend);

        for (divisor <<= shift; shift >= 0; shift--, divisor >>= 1) {
            quotient <<= 1;
            if (dividend >= divisor) {
                dividend -= divisor;
                quotient++;
            }
        }
    }
    *remainder = dividend;
    return quotient;
}

uint64_t __udivdi3(uint64_t dividend, uint64_t divisor)
{
    uint64_t remainder;

    return __udivmoddi4(dividend, divisor, &remainder);
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor)
{
    uint64_t remainder;

    __udivmoddi4(dividend, divisor, &remainder);
    return remainder;
}

static uint64_t negate_if(int negative, uint64_t x) { return negative ? -x : x; }
static uint64_t magnitude(int64_t x) { return negate_if(x < 0, (uint64_t)x); }

int64_t __divdi3(int64_t dividend, int64_t divisor)
{
    uint64_t quotient = __udivdi3(magnitude(dividend), magnitude(divisor));

    return (int64_t)negate_if((dividend < 0) != (divisor < 0), quotient);
}

int64_t __moddi3(int64_t dividend, int64_t divisor)
{
    return (int64_t)negate_if(dividend < 0, __umoddi3(magnitude(dividend), magnitude(divisor)));
}

/* Both terms are exact, so the sum is rounded once. */
double __floatundidf(uint64_t x) { return HIGH(x) * 0x1p32 + LOW(x); }
double __floatdidf(int64_t x) { return (int32_t)HIGH(x) * 0x1p32 + LOW(x); }

float __floatundisf(uint64_t x)
{
    /* Bits that a double would round away become one sticky bit. */
    if (x >> 53 && x & 0x7ff)
        x = (x & ~0x7ffULL) | 0x800;
    return (float)__floatundidf(x);
}

float __floatdisf(int64_t x) { return (x < 0 ? -1 : 1) * __floatundisf(magnitude(x)); }

uint64_t __fixunsdfdi(double x)
{
    uint32_t high = (uint32_t)(x * 0x1p-32);

    return JOIN(high, x - high * 0x1p32);
}

int64_t __fixdfdi(double x) { return (int64_t)negate_if(x < 0, __fixunsdfdi(x < 0 ? -x : x)); }
uint64_t __fixunssfdi(float x) { return __fixunsdfdi(x); }
int64_t __fixsfdi(float x) { return __fixdfdi(x); }

#endif
