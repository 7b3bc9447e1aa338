/* What only the whole C library has: wide arithmetic, rounding modes, thread-local and atomic
 * variables, regular expressions, mapped memory and file status. */
#include <complex.h>
#include <fenv.h>
#include <math.h>
#include <regex.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static _Thread_local int counter = 41;
static atomic_long total;

int main(int argc, char **argv)
{
    volatile double one = 1, three = argc - 1;
    volatile float tiny = 1e-38f;

    printf("%.30Lf %a\n", (long double)one / three, tiny / 1000);
    unsigned __int128 wide = ((unsigned __int128)argc << 100) / 1000003;
    printf("%llx %d\n", (unsigned long long)(wide >> 32), ++counter);

    for (int mode = 0; mode < 3; mode++) {
        fesetround(mode == 0 ? FE_UPWARD : mode == 1 ? FE_DOWNWARD : FE_TONEAREST);
        printf("%.3f %g %ld\n", one / three, rint(one / three), lrint(-2.5 * one));
    }
    double complex z = cexp(I * one) / csqrt(-three);
    printf("%.15g %.15g %.15g %.15g\n", creal(z), cimag(z), tgamma(three + 0.5), erf(one));

    for (int i = 0; i < 10; i++)
        atomic_fetch_add(&total, i);
    regex_t pattern;
    regmatch_t match;
    regcomp(&pattern, "w[a-z]+s", REG_EXTENDED);
    regexec(&pattern, argv[2], 1, &match, 0);
    printf("%ld %d %d\n", (long)total, (int)match.rm_so, (int)match.rm_eo);

    char *large = calloc(1 << 20, 1);
    strcpy(large + 999999, "mapped");
    large = realloc(large, 8 << 20);
    puts(large + 999999);
    free(large);

    struct stat status;
    char date[32];
    stat("data/declared.txt", &status);
    strftime(date, sizeof date, "%F %T", gmtime(&(time_t){1115000000}));
    printf("%ld %d %s\n", (long)status.st_size, S_ISREG(status.st_mode), date);
    return 0;
}
