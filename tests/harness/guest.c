/* A guest that behaves, or misbehaves, as its first argument says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int copy(FILE *in)
{
    if (!in)
        return puts("cannot open") < 0;
    for (int c; (c = getc(in)) != EOF;)
        putchar(c);
    return 0;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "sum";
    if (!strcmp(mode, "cat"))
        return copy(argc > 2 ? fopen(argv[2], "r") : stdin);
    if (!strcmp(mode, "exit"))
        return atoi(argv[2]);
    if (!strcmp(mode, "complain"))
        return fputs("first\nno such file\n", !strcmp(argv[2], "out") ? stdout : stderr) >= 0;
    if (!strcmp(mode, "echo")) {
        for (int i = 0; i < argc; i++)
            printf("[%s]", argv[i]);
        return 0;
    }
    if (!strcmp(mode, "env"))
        return puts(getenv(argv[2]) ? getenv(argv[2]) : "unset") < 0;
    if (!strcmp(mode, "write")) {
        FILE *out = fopen(argv[2], "w");
        return out && (fputs("changed", out) < 0 || fclose(out));
    }
    if (!strcmp(mode, "crash"))
        return ((int (*)(void))(size_t)(argc * 8))();
    if (!strcmp(mode, "flood"))
        for (;;)
            puts("on and on and on and on and on and on and on");
    for (volatile int spin = !strcmp(mode, "spin"); spin;)
        ;

    /* Walks 8 KB four times, so that a smaller data cache shows. */
    static volatile int table[2048];
    int sum = 0;
    for (int pass = 0; pass < 4; pass++)
        for (int i = 0; i < 2048; i += 8)
            sum += table[i] += 1;
    printf("%d\n", sum);
    return 0;
}
