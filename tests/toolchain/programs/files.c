/* Streams and descriptors: standard input, a declared file, and one that it makes. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    static char block[10000];
    char line[16];
    int number, total = 0;

    while (scanf("%d", &number) == 1)
        total += number;
    printf("%d %c", total, getchar());
    ungetc('!', stdin);
    while (fgets(line, 6, stdin))
        printf("[%s]", line);
    printf(" %d %d\n", !!feof(stdin), !!ferror(stdin));

    FILE *file = fopen("made", "w+");
    for (int i = 0; i < 1500; i++)
        fprintf(file, "%d\n", i * i);
    printf("%ld", ftell(file));
    rewind(file);
    printf(" %zu", fread(block, 100, 100, file));
    printf(" %ld %.8s", ftell(file), block + 9000);
    fseek(file, -5000, SEEK_CUR);
    fputs("changed", file);
    fseek(file, 4995, SEEK_SET);
    printf(" %.*s", (int)fread(block, 1, 16, file), block);
    printf(" %d\n", fclose(file));

    file = fopen("made", "a");
    fwrite("tail", 2, 2, file);
    fclose(file);
    int descriptor = open("made", O_RDONLY);
    printf("%ld", (long)lseek(descriptor, -6, SEEK_END));
    printf(" %.*s", (int)read(descriptor, line, sizeof line), line);
    printf(" %d", close(descriptor));
    printf(" %d", remove("made"));
    printf(" %d", fopen("made", "r") == NULL);
    printf(" %s\n", strerror(errno));

    freopen("data/declared.txt", "r", stdin);
    printf("%s", fgets(line, sizeof line, stdin));
    printf("%d, and no last newline", fputc('x', stdin));
    return 0;
}
