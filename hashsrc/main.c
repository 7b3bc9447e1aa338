/* Hashes standard input and prints each lane's digest on a line.
 *
 * With a number N as its argument it hashes N copies of the input's first block instead. Two such
 * runs differ only in calls of hash_compress, which gives its cost per block. */
#include <unistd.h>

#include "hash.h"

enum { READ_BYTES = 1024 * LANES, MAX_COUNT_DIGITS = 9 };

#define FAIL(message) (write(STDERR_FILENO, message "\n", sizeof(message)) < 0 ? 2 : 1)

static bool parse_count(const char *text, size_t *count)
{
    unsigned digits = 0;

    for (*count = 0; text[digits] >= '0' && text[digits] <= '9'; digits++)
        *count = *count * 10 + (size_t)(text[digits] - '0');
    return text[digits] == '\0' && digits > 0 && digits <= MAX_COUNT_DIGITS;
}

static bool hash_input(struct hash_context *context)
{
    uint8_t chunk[READ_BYTES];
    ssize_t size;

    while ((size = read(STDIN_FILENO, chunk, sizeof chunk)) > 0)
        hash_update(context, chunk, (size_t)size);
    return size == 0;
}

static bool hash_first_block(struct hash_context *context, size_t count)
{
    uint8_t block[MAX_BLOCK_BYTES];

    for (size_t filled = 0; filled < HASH_BLOCK_BYTES;) {
        ssize_t size = read(STDIN_FILENO, block + filled, HASH_BLOCK_BYTES - filled);

        if (size <= 0)
            return false;
        filled += (size_t)size;
    }
    hash_repeat(context, block, count);
    return true;
}

static bool print_digest(const uint8_t *digest)
{
    char line[2 * MAX_DIGEST_BYTES + 1];
    ssize_t size = 0;

    for (unsigned i = 0; i < HASH_DIGEST_BYTES; i++) {
        line[size++] = "0123456789abcdef"[digest[i] >> 4];
        line[size++] = "0123456789abcdef"[digest[i] & 15];
    }
    line[size++] = '\n';
    return write(STDOUT_FILENO, line, (size_t)size) == size;
}

int main(int argc, char **argv)
{
    struct hash_context context;
    uint8_t digests[LANES][MAX_DIGEST_BYTES];
    size_t count;

    hash_init(&context);
    if (argc < 2) {
        if (!hash_input(&context))
            return FAIL("cannot read standard input");
    } else if (argc > 2 || !parse_count(argv[1], &count)) {
        return FAIL("usage: HASH [TIMES_TO_REPEAT_THE_FIRST_BLOCK] < INPUT");
    } else if (!hash_first_block(&context, count)) {
        return FAIL("standard input is shorter than one block");
    }
    hash_final(&context, digests);
    for (unsigned lane = 0; lane < LANES; lane++)
        if (!print_digest(digests[lane]))
            return FAIL("cannot write the digest");
    return 0;
}
