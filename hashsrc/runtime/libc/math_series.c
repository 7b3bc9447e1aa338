/* The transcendental functions, as Taylor series after a reduction of the argument. They are
 * within a few units in the last place, and exact where a power or a logarithm is a double. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* high + low, with about twice a double's precision. */
typedef struct {
    double high, low;
} wide;

static const wide HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const wide LN2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const wide LOG2_E = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const wide LOG10_E = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

static const double INVERSE_FACTORIALS[] = {
    1, 1, 1 / 2., 1 / 6., 1 / 24., 1 / 120., 1 / 720., 1 / 5040., 1 / 40320., 1 / 362880.,
    1 / 3628800., 1 / 39916800., 1 / 479001600., 1 / 6227020800., 1 / 87178291200.,
    1 / 1307674368000., 1 / 20922789888000., 1 / 355687428096000.,
};
static const double INVERSE_ODDS[] = {
    1, 1 / 3., 1 / 5., 1 / 7., 1 / 9., 1 / 11., 1 / 13., 1 / 15., 1 / 17., 1 / 19., 1 / 21.,
    1 / 23., 1 / 25., 1 / 27., 1 / 29., 1 / 31., 1 / 33., 1 / 35., 1 / 37., 1 / 39., 1 / 41.,
};

/* terms[first] + x terms[first + step] + ... as far as terms[last]. */
static double series(double x, const double *terms, int first, int last, int step)
{
    double total = terms[last];

    while ((last -= step) >= first)
        total = total * x + terms[last];
    return total;
}

/* Knuth's exact sum and Dekker's exact product. */
static wide sum(double a, double b)
{
    double high = a + b, from_b = high - a;

    return (wide){high, (a - (high - from_b)) + (b - from_b)};
}

static double upper_half(double x) { return x * 134217729 - (x * 134217729 - x); }

static wide product(double a, double b)
{
    double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;

    return (wide){a * b, a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2};
}

static wide add(wide a, wide b)
{
    wide total = sum(a.high, b.high);

    return sum(total.high, total.low + a.low + b.low);
}

static wide multiply(wide a, wide b)
{
    wide total = product(a.high, b.high);

    return sum(total.high, total.low + a.high * b.low + a.low * b.high);
}

static wide divide(wide a, wide b)
{
    double quotient = a.high / b.high;

    return sum(quotient, add(a, multiply(b, (wide){-quotient, 0})).high / b.high);
}

/* e^x times 2^scale. */
static double exponential(wide x, int scale)
{
    if (!(fabs(x.high) < 800))
        return x.high < 0 ? 0 : x.high * HUGE_VAL;
    double twos = rint(x.high * LOG2_E.high);
    wide r = add(x, multiply(LN2, (wide){-twos, 0})), start = sum(1, r.high);
    double rest = r.high * r.high * series(r.high, INVERSE_FACTORIALS, 2, 14, 1);

    return ldexp(start.high + (start.low + r.low * start.high + rest), (int)twos + scale);
}

/* For positive finite x, by ln m = 2 artanh((m - 1) / (m + 1)). */
static wide logarithm(double x)
{
    int twos;
    double m = frexp(x, &twos);

    if (m < M_SQRT1_2)
        m *= 2, twos--;
    wide s = divide((wide){m - 1, 0}, sum(m, 1)), square = multiply(s, s);
    double rest = square.high * series(square.high, INVERSE_ODDS, 2, 12, 1);
    wide third = sum(1 / 3., 0x1p-54 / 3 + rest); /* 1 / 3. is that much too small */

    s = add(s, multiply(multiply(s, square), third));
    return add(multiply(LN2, (wide){twos, 0}), (wide){2 * s.high, 2 * s.low});
}

static double scaled_logarithm(double x, wide factor)
{
    if (x > 0 && x < HUGE_VAL)
        return multiply(logarithm(x), factor).high;
    return x == 0 ? -HUGE_VAL : x < 0 ? NAN : x;
}

double exp(double x) { return exponential((wide){x, 0}, 0); }
double exp2(double x) { return pow(2, x); }
double log(double x) { return scaled_logarithm(x, (wide){1, 0}); }
double log2(double x) { return scaled_logarithm(x, LOG2_E); }
double log10(double x) { return scaled_logarithm(x, LOG10_E); }

double pow(double x, double y)
{
    bool is_whole = y == trunc(y), is_odd = is_whole && y / 2 != trunc(y / 2);
    double size = fabs(x), power;

    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y) || (x < 0 && isfinite(x) && !is_whole))
        return NAN;
    if (size == 0 || isinf(size) || fabs(y) > 0x1p900)
        power = size == 1 ? 1 : (size > 1) == (y > 0) ? HUGE_VAL : 0;
    else
        power = exponential(multiply(logarithm(size), (wide){y, 0}), 0);
    return is_odd ? copysign(power, x) : power;
}

double cbrt(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    return copysign(exponential(divide(logarithm(fabs(x)), (wide){3, 0}), 0), x);
}

double hypot(double x, double y)
{
    int twos;

    if (isinf(x) || isinf(y))
        return HUGE_VAL;
    frexp(fmax(fabs(x), fabs(y)), &twos);
    x = ldexp(x, -twos), y = ldexp(y, -twos);
    return ldexp(sqrt(x * x + y * y), twos);
}

static double half_exp(double x) { return exponential((wide){x, 0}, -1); }

double cosh(double x) { return half_exp(x) + half_exp(-x); }

double sinh(double x)
{
    if (fabs(x) < 1)
        return x * series(x * x, INVERSE_FACTORIALS, 1, 17, 2);
    return half_exp(x) - half_exp(-x);
}

double tanh(double x) { return fabs(x) > 20 ? copysign(1, x) : sinh(x) / cosh(x); }

/* The fraction of 2 / pi, enough of it for the largest double. */
static const uint32_t TWO_OVER_PI[] = {
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
};

static double modulo_four(double x) { return x - 4 * rint(x / 4); }

/* x 2 / pi modulo 4, after Payne and Hanek: a product's multiples of 4 are dropped unformed. */
static wide quarter_turns(double x)
{
    int twos;
    double significand = ldexp(frexp(x, &twos), 53);
    int first = twos > 55 ? (twos - 55) / 32 : 0;
    wide turns = {0, 0};

    for (int i = first; i < first + 7; i++) {
        wide term = product(ldexp(significand, twos - 53 - 32 * (i + 1)), TWO_OVER_PI[i]);

        turns = add(turns, sum(modulo_four(term.high), modulo_four(term.low)));
    }
    return turns;
}

/* sin(x + quarters pi / 2) */
static double shifted_sine(double x, int quarters)
{
    double turns = rint(x * M_2_PI);
    wide r;

    if (!isfinite(x))
        return x - x;
    if (fabs(x) < 0x1p20) {
        /* pi / 2 in parts so short that their products with `turns` are exact. */
        r = sum(x - turns * 0x1.921fb544p+0, -turns * 0x1.0b4611a6p-34);
        r = sum(r.high, r.low - turns * 0x1.3198a2e037073p-69);
    } else {
        r = quarter_turns(x);
        turns = rint(r.high);
        r = multiply(sum(r.high - turns, r.low), HALF_PI);
    }
    quarters += (int)turns;
    double z = -r.high * r.high;
    double value = quarters & 1
                       ? 1 + (z * series(z, INVERSE_FACTORIALS, 2, 16, 2) - r.high * r.low)
                       : r.high + (r.high * z * series(z, INVERSE_FACTORIALS, 3, 17, 2) + r.low);

    return quarters & 2 ? -value : value;
}

double sin(double x) { return x == 0 ? x : shifted_sine(x, 0); }
double cos(double x) { return shifted_sine(x, 1); }
double tan(double x) { return sin(x) / cos(x); }

/* gcc calls these for a sine and a cosine of one angle. */
void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }

double atan(double x)
{
    double t = fabs(x), right_angles = 0;

    if (t > M_SQRT2 + 1)
        t = -1 / t, right_angles = 1;
    else if (t > M_SQRT2 - 1)
        t = (t - 1) / (t + 1), right_angles = 0.5;
    double rest = -t * t * t * series(-t * t, INVERSE_ODDS, 1, 20, 1);

    return copysign(right_angles * HALF_PI.high + (t + (rest + right_angles * HALF_PI.low)), x);
}

double atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return x + y;
    double angle = y == 0 ? 0 : isinf(x) && isinf(y) ? M_PI_4 : atan(fabs(y / x));

    return copysign(signbit(x) ? 2 * HALF_PI.high - (angle - 2 * HALF_PI.low) : angle, y);
}

double asin(double x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
double acos(double x) { return atan2(sqrt((1 - x) * (1 + x)), x); }
