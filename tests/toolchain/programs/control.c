/* Code whose addresses, frames or alignment the conversion to PISA could get wrong. */
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct __attribute__((packed)) record {
    char tag;
    int value;
    long long wide;
};

static volatile struct record records[3];
static jmp_buf escape;

__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }
static void at_end(void) { puts("exit handler"); }

/* The program's own, where the library has one too. */
int rand(void) { return 4; }

static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }
static int (*volatile const operations[])(int) = {twice, square, abs};

__attribute__((noinline)) static int choose(int x)
{
    switch (x) {
    case 0: return twice(x + 9);
    case 1: return printf("one\n");
    case 2: return operations[1](x);
    case 3: return -x;
    case 4: return rand();
    case 6: return 0x12345678;
    default: return 0;
    }
}

static int interpret(const char *code)
{
    static void *const actions[] = {&&stop, &&increment, &&shift};
    int value = 0;

    goto *actions[(int)*code++];
increment:
    value++;
    goto *actions[(int)*code++];
shift:
    value <<= 3;
    goto *actions[(int)*code++];
stop:
    return value;
}

static double add_pairs(int count, ...)
{
    va_list arguments;
    double total = 0;

    va_start(arguments, count);
    while (count-- > 0) {
        int factor = va_arg(arguments, int);

        total += factor * va_arg(arguments, double);
    }
    va_end(arguments);
    return total;
}

static int descend(int depth)
{
    volatile int frame[depth + 20000];

    frame[depth + 19999] = depth;
    if (depth == 0)
        longjmp(escape, 0);
    return depth < 0 ? 0 : descend(depth - 1) + frame[depth + 19999];
}

int main(int argc, char **argv)
{
    atexit(at_end);
    for (int i = 1; i < argc; i++)
        printf("[%s]", argv[i]);
    printf(" %s %d\n", getenv("GREETING"), getenv("GREET") == NULL);
    for (int i = 0; i < 8; i++)
        printf("%d %d\n", choose(i), operations[i % 3](-i));
    printf("%d %g\n", interpret("\1\2\1\1\2"), add_pairs(5, 1, .5, 2, 1.5, 3, 2.5, 4, 3.5, 5, 4.5));
    for (int i = 0; i < 3; i++) {
        records[i].value = 0x01020304 * (i + 1);
        records[i].wide = -0x0102030405060708 * (i + 1);
    }
    for (int i = 0; i < 3; i++)
        printf("%x %lld\n", records[i].value, records[i].wide);
    if (setjmp(escape) == 0)
        descend(5);
    assert(argc > 0);
    if (argc > 1000)
        __builtin_trap();
    return 0;
}
