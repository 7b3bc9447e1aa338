#ifndef _MATH_H
#define _MATH_H

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

/* Each of these comes for double, and with the suffix f for float. */
#define __UNARY_FUNCTIONS(m)                                                                     \
    m(fabs) m(sqrt) m(cbrt) m(floor) m(ceil) m(trunc) m(round) m(rint) m(nearbyint) m(exp)       \
    m(exp2) m(log) m(log2) m(log10) m(sin) m(cos) m(tan) m(asin) m(acos) m(atan) m(sinh) m(cosh) \
    m(tanh)
#define __BINARY_FUNCTIONS(m) m(copysign) m(fmin) m(fmax) m(fmod) m(hypot) m(pow) m(atan2)

#define __DECLARE_UNARY(name) double name(double x); float name##f(float x);
#define __DECLARE_BINARY(name) double name(double x, double y); float name##f(float x, float y);
__UNARY_FUNCTIONS(__DECLARE_UNARY)
__BINARY_FUNCTIONS(__DECLARE_BINARY)

long lround(double x), lrint(double x);
double frexp(double x, int *exponent);
double ldexp(double x, int exponent), scalbn(double x, int exponent);
double modf(double x, double *whole);

#endif
