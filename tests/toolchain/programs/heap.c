/* Allocation, sorting, random numbers and strings. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "random.h"

#pragma GCC diagnostic ignored "-Wstringop-truncation"

enum { SLOTS = 40 };

/* Blocks are filled with their slot's number, so one that overlaps another shows. */
static int count_damaged_blocks(void)
{
    unsigned char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    int damaged = 0;

    for (int step = 0; step < 1000; step++) {
        unsigned slot = (unsigned)next() % SLOTS, action = (unsigned)next() % 3;
        size_t size = 1 + (unsigned)next() % (step % 100 ? 300 : 90000);

        if (action == 0) {
            blocks[slot] = realloc(blocks[slot], size);
            sizes[slot] = sizes[slot] < size ? sizes[slot] : size;
        }
        for (size_t i = 0; i < sizes[slot]; i += 1 + i / 4)
            damaged += blocks[slot][i] != slot;
        if (action != 0) {
            free(blocks[slot]);
            blocks[slot] = action == 1 ? malloc(size) : calloc(size, 1);
            damaged += action == 2 && (blocks[slot][0] || blocks[slot][size - 1]);
        }
        damaged += (uintptr_t)blocks[slot] % 8 != 0;
        memset(blocks[slot], (int)slot, sizes[slot] = size);
    }
    return damaged;
}

static int by_tens(const void *a, const void *b)
{
    return *(const int *)a / 10 - *(const int *)b / 10;
}

static void sort(void)
{
    int values[30];

    printf("%d\n", rand());
    srand(2005);
    for (unsigned i = 0; i < COUNT(values); i++)
        values[i] = rand() % 100;
    qsort(values, COUNT(values), sizeof *values, by_tens);
    for (unsigned i = 0; i < COUNT(values); i++)
        printf("%d ", values[i] / 10);
    for (int key = 0; key < 120; key += 10)
        putchar(bsearch(&key, values, COUNT(values), sizeof *values, by_tens) ? 'y' : 'n');
    puts("");
}

static int sign(int x) { return (x > 0) - (x < 0); }

static void strings(const char *volatile phrase)
{
    char text[64], *copy = strdup(phrase);

    strncat(strcat(strcpy(text, phrase), "--"), phrase, 5);
    memmove(text + 3, text, 9);
    memmove(text, text + 1, 12);
    printf("%s %zu %s %s\n", text, strlen(text), strchr(phrase, 'b'), strrchr(phrase, 'o'));
    printf("%s %s %d\n", strstr(phrase, "to b"), strpbrk(phrase, ",n"), !strstr(phrase, "bee"));
    printf("%zu %zu ", strspn(phrase, "oT "), strcspn(phrase, ","));
    puts(strncpy(text, phrase + 9, 40));
    printf("%d %d %d %d\n", sign(strcmp(phrase, "To \xff")), sign(strncmp(phrase, "To bz", 4)),
           sign(strcasecmp(phrase, "TO BE")), sign(memcmp(phrase, text, 2)));
    for (char *word = strtok(copy, " ,"); word; word = strtok(NULL, " ,"))
        printf("<%s>", word);
    free(copy);
    for (int c = -1; c < 256; c++)
        printf("%x", !!isalpha(c) + 2 * !!ispunct(c) + 4 * !!isspace(c) + 8 * !!isxdigit(c) +
                         16 * !!iscntrl(c) + 32 * (toupper(c) != c) + 64 * (tolower(c) != c));
    puts("");
}

int main(void)
{
    volatile size_t huge = SIZE_MAX / 2;
    void *volatile refused = calloc(huge, 4);

    printf("%d damaged, %d\n", count_damaged_blocks(), refused == NULL);
    sort();
    strings("To be, or not to be");
    return 0;
}
