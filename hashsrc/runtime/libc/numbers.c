/* Numbers from text. Floating-point results are correctly rounded. */
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "decimal.h"

enum { NOT_A_DIGIT = 99, BEYOND_ANY_DOUBLE = 330, HUGE_EXPONENT = 100000 };

static int digit_value(char c)
{
    return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : NOT_A_DIGIT;
}

static const char *skip_sign(const char *text, bool *negative)
{
    *negative = *text == '-';
    return text + (*text == '-' || *text == '+');
}

static const char *skip_spaces(const char *text)
{
    while (isspace(*text))
        text++;
    return text;
}

static bool has_hex_prefix(const char *text) { return text[0] == '0' && tolower(text[1]) == 'x'; }

/* `limit` is the type's largest value. A signed type reaches one further below zero. */
static uint64_t parse_integer(const char *text, char **end, int base, uint64_t limit,
                              bool is_signed)
{
    bool negative, overflowed = false;
    const char *at = skip_sign(skip_spaces(text), &negative);
    uint64_t value = 0;

    if ((base == 0 || base == 16) && has_hex_prefix(at) && isxdigit(at[2])) {
        base = 16;
        at += 2;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    }
    for (int digit; (digit = digit_value(*at)) < base; text = ++at) {
        overflowed |= __builtin_mul_overflow(value, (unsigned)base, &value);
        overflowed |= __builtin_add_overflow(value, (unsigned)digit, &value);
    }
    if (end)
        *end = (char *)text;
    limit += is_signed && negative;
    if (overflowed || value > limit) {
        errno = ERANGE;
        return is_signed && negative ? -limit : limit;
    }
    return negative ? -value : value;
}

long strtol(const char *text, char **end, int base)
{
    return (long)parse_integer(text, end, base, LONG_MAX, true);
}

long long strtoll(const char *text, char **end, int base)
{
    return (long long)parse_integer(text, end, base, LLONG_MAX, true);
}

unsigned long strtoul(const char *text, char **end, int base)
{
    return (unsigned long)parse_integer(text, end, base, ULONG_MAX, false);
}

unsigned long long strtoull(const char *text, char **end, int base)
{
    return parse_integer(text, end, base, ULLONG_MAX, false);
}

/* significand * 2^power, where the lowest bit also stands for any that were dropped. */
struct binary {
    uint64_t significand;
    int power;
};

/* Reads digits with a point among them. Returns their end, or NULL if there are none. */
static const char *parse_digits(const char *at, int base, struct decimal *number)
{
    bool after_point = false, any = false;

    number->count = number->point = 0;
    for (;; at++) {
        int digit = digit_value(*at);

        if (*at == '.' && !after_point) {
            after_point = true;
        } else if (digit >= base) {
            trim_zeros(number);
            return any ? at : NULL;
        } else if (number->count == 0 && digit == 0) {
            any = true;
            number->point -= after_point;
        } else {
            any = true;
            number->point += !after_point;
            if (number->count < MAX_INPUT_DIGITS)
                number->digits[number->count++] = (unsigned)digit;
            else if (digit != 0) /* too far down to do more than tip a tie */
                number->digits[MAX_INPUT_DIGITS - 1] |= 1;
        }
    }
}

static const char *parse_exponent(const char *at, char letter, int *exponent)
{
    bool negative;

    *exponent = 0;
    if (tolower(*at) != letter || !isdigit(*skip_sign(at + 1, &negative)))
        return at;
    for (at = skip_sign(at + 1, &negative); isdigit(*at); at++)
        if (*exponent < HUGE_EXPONENT)
            *exponent = *exponent * 10 + *at - '0';
    *exponent *= negative ? -1 : 1;
    return at;
}

static uint64_t leading_digits(const struct decimal *number, int count, unsigned base)
{
    uint64_t value = 0;

    for (int i = 0; i < count; i++)
        value = value * base + (unsigned)digit_at(number, i);
    return value | (number->count > count);
}

static struct binary from_decimal(struct decimal *number)
{
    if (number->count == 0)
        return (struct binary){0, 0};
    if (abs(number->point) > BEYOND_ANY_DOUBLE)
        return (struct binary){1, number->point > 0 ? HUGE_EXPONENT : -HUGE_EXPONENT};
    /* Scaled so that the integer part has 56 to 63 bits. log2(10) is nearly 1701 / 512. */
    int scale = 61 - (number->point * 1701 >> 9);

    __decimal_scale(number, scale);
    return (struct binary){leading_digits(number, number->point, 10), -scale};
}

/* Rounds to `precision` bits, none of them below 2^lowest. */
static double round_binary(struct binary number, int precision, int lowest)
{
    if (number.significand == 0)
        return 0;
    int dropped = 64 - __builtin_clzll(number.significand) - precision;

    if (dropped < lowest - number.power)
        dropped = lowest - number.power;
    if (dropped > 63) {
        errno = ERANGE;
        return 0;
    }
    if (dropped > 0) {
        uint64_t unit = 1ULL << dropped;

        number.significand += unit / 2 - !(number.significand & unit); /* a tie goes to even */
        number.significand >>= dropped;
        number.power += dropped;
    }
    double value = ldexp((double)(int64_t)number.significand, number.power);

    if (value == 0 || value > (precision == FLT_MANT_DIG ? FLT_MAX : DBL_MAX))
        errno = ERANGE;
    return value;
}

static double parse_floating(const char *text, char **end, int precision, int lowest)
{
    bool negative;
    const char *at = skip_sign(skip_spaces(text), &negative), *after;
    struct decimal number;
    double value = 0;
    int exponent;

    if (strncasecmp(at, "inf", 3) == 0) {
        value = HUGE_VAL;
        text = at + (strncasecmp(at, "infinity", 8) == 0 ? 8 : 3);
    } else if (strncasecmp(at, "nan", 3) == 0) {
        value = NAN;
        text = at + 3;
    } else if (has_hex_prefix(at) && (after = parse_digits(at + 2, 16, &number))) {
        text = parse_exponent(after, 'p', &exponent);
        struct binary exact = {leading_digits(&number, 15, 16), 4 * (number.point - 15) + exponent};
        value = round_binary(exact, precision, lowest);
    } else if ((after = parse_digits(at, 10, &number))) {
        text = parse_exponent(after, 'e', &exponent);
        number.point += exponent;
        value = round_binary(from_decimal(&number), precision, lowest);
    } else {
        negative = false;
    }
    if (end)
        *end = (char *)text;
    return negative ? -value : value;
}

double strtod(const char *text, char **end)
{
    return parse_floating(text, end, DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG);
}

float strtof(const char *text, char **end)
{
    return (float)parse_floating(text, end, FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG);
}

int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }
double atof(const char *text) { return strtod(text, NULL); }
