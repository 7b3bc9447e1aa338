/* Prints the arguments and result of each call, for comparison with another library. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "random.h"

#define NAMED(function) {#function, function}

static const struct {
    const char *name;
    double (*volatile call)(double);
} unary[] = {
    NAMED(sqrt), NAMED(floor), NAMED(ceil), NAMED(trunc), NAMED(round), NAMED(rint), NAMED(cbrt),
    NAMED(exp),  NAMED(exp2),  NAMED(log),  NAMED(log2),  NAMED(log10), NAMED(sin),  NAMED(cos),
    NAMED(tan),  NAMED(asin),  NAMED(acos), NAMED(atan),  NAMED(sinh),  NAMED(cosh), NAMED(tanh),
};
static const struct {
    const char *name;
    double (*volatile call)(double, double);
} binary[] = {NAMED(fmod), NAMED(pow), NAMED(atan2), NAMED(hypot)};

static const double edges[] = {0, -0.0, 1, -1, 2.5, 10, -3, 1e-310, 1e22, HUGE_VAL, -HUGE_VAL, NAN};

static double sample(unsigned i)
{
    if (i < COUNT(edges))
        return edges[i];
    if (i % 8 == 0)
        return from_bits(next() & ~(1ULL << 52));
    return (double)(int64_t)next() * (i % 2 ? 0x1p-63 : 0x1p-57);
}

int main(int argc, char **argv)
{
    unsigned count = COUNT(edges) + (unsigned)(argc > 1 ? atoi(argv[1]) : 0);

    for (unsigned i = 0; i < count; i++) {
        double x = sample(i);

        for (unsigned f = 0; f < COUNT(unary); f++)
            printf("%s %a %a\n", unary[f].name, x, unary[f].call(x));
        for (unsigned j = 0; j < (i < COUNT(edges) ? COUNT(edges) : 1); j++) {
            double y = sample(i < COUNT(edges) ? j : i + 1);

            for (unsigned f = 0; f < COUNT(binary); f++)
                printf("%s %a,%a %a\n", binary[f].name, x, y, binary[f].call(x, y));
        }
    }
    return 0;
}
