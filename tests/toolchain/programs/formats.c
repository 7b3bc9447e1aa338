/* printf, scanf and the conversions from text, on edge cases and on random doubles. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "random.h"

#pragma GCC diagnostic ignored "-Wformat-truncation"

static const char *const integer_formats[] = {
    "%d", "%+5d", "%-5d|", "%05d", "% d", "%.3d", "%08.3d", "%.0d", "%u", "%#x", "%#X", "%#o",
    "%#.0o", "%#010x", "%hd", "%hhu", "%hhd", "%3c",
};
static const char *const double_formats[] = {
    "%f", "%.0f", "%#.0f", "%.2f", "%+012.3f", "%e", "%.0e", "%-14.2E|", "%g", "%.0g", "%#.3g",
    "%.17g", "%G", "%a", "%.1a", "%.0A", "% 012a",
};
static const double doubles[] = {
    0, -0.0, 0.5, 1.5, 2.5, 0.125, 0.375, 0.1, -0.004, 0.96, 9.995, 99.96, 999999.5, 1e-5, 0.0001,
    100000, 1e6, 1e23, DBL_MAX, DBL_MIN, 4.9e-324, HUGE_VAL, NAN,
};
static const char *const numerals[] = {
    "0", " -0.0x", "+.5e1", "1e", "1e+", ".", "0x", "0x1.8p1", "-0X.1P-1070", "1e23", "1e309",
    "1e-400", "9007199254740993", "9007199254740993.0000000000000000001", "2.4703282292062327e-324",
    "2.4703282292062328e-324", "1.7976931348623158e308", "000.00120e+0003", "infinity", "-INFx",
    "077", "0x7fffffffffffffff", "-9223372036854775808", "9223372036854775808",
    "18446744073709551616", "-1", "z",
};

static void print(void)
{
    static const int integers[] = {0, 7, -42, 65, 70000, INT32_MIN};
    char text[8];
    int position;

    for (unsigned i = 0; i < COUNT(integer_formats); i++, puts(""))
        for (unsigned j = 0; j < COUNT(integers); j++, putchar(' '))
            printf(integer_formats[i], integers[j]);
    for (unsigned i = 0; i < COUNT(double_formats); i++, puts(""))
        for (unsigned j = 0; j < COUNT(doubles); j++, putchar(' '))
            printf(double_formats[i], doubles[j]);
    printf("%lld %llu %llo %zu %ld %%\n", (long long)INT64_MIN, -1ULL, -1ULL, sizeof text, -5L);
    printf("[%*d] [%-*.*s] [%.*f] [%5s]%n\n", -4, 1, 6, 2, "abc", -1, 0.5, "toolong", &position);
    printf("%d %.60f\n", position, 0.1);
    printf("%d ", snprintf(text, sizeof text, "%s-%d", "hello", position * 1000));
    printf("%s %d\n", text, snprintf(NULL, 0, "%g", position / 7.0));
}

static void parse(void)
{
    for (unsigned i = 0; i < COUNT(numerals); i++) {
        char *end;
        double value = strtod(numerals[i], &end);

        printf("%a [%s]", value, end);
        errno = 0;
        long long whole = strtoll(numerals[i], &end, 0);
        printf(" %lld [%s] %d", whole, end, errno == ERANGE);
        printf(" %llu\n", strtoull(numerals[i], NULL, 36));
    }
    printf("%a %a\n", strtof("1.00000005960464477539062500001", NULL), strtof("16777217", NULL));
}

static void scan(void)
{
    int a = 0, b = 0, taken = 0;
    long long wide = 0;
    short small = 0;
    float single = 0;
    double value = 0;
    char word[16] = "", set[16] = "", c = 0;

    printf("%d", sscanf(" 12,0x1F -99999999999 77", "%d ,%i%lld%ho", &a, &b, &wide, &small));
    printf(" %d %d %lld %d\n", a, b, wide, small);
    printf("%d", sscanf("1.5e3 -.25 abcdefg x]-y;z", "%f%lf%4s%*s %[]a-z-]%c%n", &single, &value,
                        word, set, &c, &taken));
    printf(" %g %g %s %s %c %d\n", single, value, word, set, c, taken);
    printf("%d", sscanf("12345 % key=v", "%2d%d %% %[^=]", &a, &b, word));
    printf(" %d %d %s\n", a, b, word);
    printf("%d %d", sscanf("  ", "%d", &a), sscanf("x", "%d", &a));
    printf(" %d\n", sscanf("1 ", "%d%d", &a, &b));
}

int main(int argc, char **argv)
{
    print();
    parse();
    scan();
    for (int i = argc > 1 ? atoi(argv[1]) : 0; i > 0; i--) {
        double value = from_bits(i % 4 ? next() >> 6 | 1ULL << 62 : next() & ~(1ULL << 52));
        int precision = (int)(next() % 20);
        char text[64];

        sprintf(text, "%.*e", precision, value);
        printf("%s %.*f %.*g %a\n", text, precision, value, precision, value, strtod(text, NULL));
    }
    return 0;
}
