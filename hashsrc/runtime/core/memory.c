/* The four functions that gcc may call in any program. */
#include <stdint.h>
#include <string.h>

typedef unsigned long __attribute__((may_alias)) chunk;

#define ALIGNED(p) ((uintptr_t)(p) % sizeof(chunk) == 0)

/* Copies upwards, which memmove relies on. */
static inline void *copy(void *to, const void *from, size_t size)
{
    unsigned char *out = to;
    const unsigned char *in = from;

    if (ALIGNED(out) && ALIGNED(in))
        for (; size >= sizeof(chunk); size -= sizeof(chunk)) {
            *(chunk *)out = *(const chunk *)in;
            out += sizeof(chunk);
            in += sizeof(chunk);
        }
    while (size-- > 0)
        *out++ = *in++;
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    return copy(to, from, size);
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return copy(to, from, size);
    while (size-- > 0)
        ((unsigned char *)to)[size] = ((const unsigned char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    unsigned char *out = to;

    if (ALIGNED(out) && size >= sizeof(chunk)) {
        chunk pattern = (chunk)-1 / 255 * (unsigned char)byte;

        for (; size >= sizeof(chunk); size -= sizeof(chunk), out += sizeof(chunk))
            *(chunk *)out = pattern;
    }
    while (size-- > 0)
        *out++ = (unsigned char)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left, *b = right;

    for (; size > 0; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}
