/* Sorting, random numbers, the clock and the rest of stdlib.h. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "../core/system.h"

enum { MAX_EXIT_HANDLERS = 32 };

static void (*exit_handlers[MAX_EXIT_HANDLERS])(void);
static int exit_handler_count;

static void run_exit_handlers(void)
{
    while (exit_handler_count > 0)
        exit_handlers[--exit_handler_count]();
}

int atexit(void (*handler)(void))
{
    if (exit_handler_count == MAX_EXIT_HANDLERS)
        return -1;
    exit_handlers[exit_handler_count++] = handler;
    __run_exit_handlers = run_exit_handlers;
    return 0;
}

void __assert_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}

char *getenv(const char *name)
{
    size_t length = strlen(name);

    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }

/* r[i] = r[i - 3] + r[i - 31], seeded so as to give the GNU C library's sequence: a program then
 * prints the same on every target. */
enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP = 10 * LONG_LAG };

static uint32_t history[LONG_LAG];
static int newest = -1;

static uint32_t next_random(void)
{
    newest = newest + 1 < LONG_LAG ? newest + 1 : 0;
    history[newest] += history[newest - SHORT_LAG + (newest < SHORT_LAG ? LONG_LAG : 0)];
    return history[newest] >> 1;
}

void srandom(unsigned seed)
{
    int32_t value = seed ? (int32_t)seed : 1;

    for (int i = 0; i < LONG_LAG; i++) {
        history[i] = (uint32_t)value;
        /* Times 16807 modulo 2^31 - 1, by Schrage's method. */
        value = 16807 * (value % 127773) - 2836 * (value / 127773);
        value += value < 0 ? INT32_MAX : 0;
    }
    newest = SHORT_LAG - 1;
    for (int i = 0; i < WARM_UP; i++)
        next_random();
}

long random(void)
{
    if (newest < 0)
        srandom(1);
    return (long)next_random();
}

void srand(unsigned seed) { srandom(seed); }
int rand(void) { return (int)random(); }

typedef int (*comparison)(const void *, const void *);

static void merge_sort(char *items, size_t count, size_t size, comparison compare, char *spare)
{
    if (count < 2)
        return;
    size_t left_bytes = count / 2 * size;
    char *left = spare, *right = items + left_bytes, *end = items + count * size;

    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    memcpy(spare, items, left_bytes);
    for (; left < spare + left_bytes; items += size) {
        char **from = right < end && compare(left, right) > 0 ? &right : &left;

        memcpy(items, *from, size);
        *from += size;
    }
}

/* Stable, as the GNU C library's is, so that equal items come out in the same order. */
void qsort(void *items, size_t count, size_t size, comparison compare)
{
    char *spare = malloc(count / 2 * size);

    assert(spare && "qsort needs memory for half of the items");
    merge_sort(items, count, size, compare, spare);
    free(spare);
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, comparison compare)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const char *item = (const char *)items + middle * size;
        int order = compare(key, item);

        if (order == 0)
            return (void *)item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

/* The simulators write times as 32-bit fields on both targets. */
int gettimeofday(struct timeval *now, void *zone)
{
    int32_t fields[2] = {0};

    (void)zone;
    __system_call((long)fields, 0, 0, CALL_GETTIMEOFDAY);
    *now = (struct timeval){fields[0], fields[1]};
    return 0;
}

time_t time(time_t *now)
{
    struct timeval value;

    gettimeofday(&value, NULL);
    if (now)
        *now = value.tv_sec;
    return value.tv_sec;
}

clock_t clock(void)
{
    int32_t usage[18] = {0};

    __system_call(0, (long)usage, 0, CALL_GETRUSAGE);
    return usage[0] * CLOCKS_PER_SEC + usage[1];
}

double difftime(time_t later, time_t earlier) { return (double)later - (double)earlier; }
