/* Every intrinsic against a value worked out by hand. Prints the line of the first that is wrong. */
#include <hashscalar/lea.h>
#include <hashscalar/packed.h>
#include <hashscalar/ptlu.h>
#include <hashscalar/ptlu128.h>
#include <hashscalar/rotate.h>
#include <unistd.h>

#define TEXT(x) #x
#define SAY(text) (write(1, text, sizeof(text) - 1) < 0)
#define SAY_LINE(line) SAY("line " TEXT(line))
#define EXPECT(value, expected) \
    if ((value) != (expected))  \
    return SAY_LINE(__LINE__)

/* Counts that the compiler cannot see, for the forms that take a register. */
static volatile unsigned four = 4, thirty_six = 36;

static ptlu_row diagonal(uint64_t value)
{
    ptlu_row row;

    for (unsigned table = 0; table < 8; table++)
        row.entry[table] = value << 8 * table;
    return row;
}

int main(void)
{
    EXPECT(rotate_left32(0x18000000, 4), 0x80000001);
    EXPECT(rotate_left32(0x92345678, 0), 0x92345678);
    EXPECT(rotate_left32(0x12345678, 292), 0x23456781);
    EXPECT(rotate_left32(0x18000000, thirty_six), 0x80000001);
    EXPECT(rotate_left64(0x0123456789abcdef, 8), 0x23456789abcdef01);
    EXPECT(rotate_left64(0x0123456789abcdef, thirty_six), 0x9abcdef012345678);

    EXPECT(add_three32(0xffffffff, 0x80000000, 3), 0x80000002);
    EXPECT(add_three64(0xffffffff, 0x80000000, 3), 0x180000002);
    EXPECT(add_with_constant32(1, four, 0xd76aa478), 0xd76aa47d);
    EXPECT(add_with_constant32(1, four, 0x7fffffff), 0x80000004);
    EXPECT(add_with_constant32(1, 2, four), 7);

    EXPECT(packed_add(0x5ffffffff, 0x100000002), 0x600000001);
    EXPECT(packed_shift_left(0x123456789abcdef1, 4), 0x23456780abcdef10);
    EXPECT(packed_shift_right(0x123456789abcdef1, four), 0x0123456709abcdef);
    EXPECT(packed_shift_left(UINT64_MAX, thirty_six), 0);
    EXPECT(packed_shift_right(UINT64_MAX, 256), 0);

    EXPECT(ptlu_check(1, 0x0706050403020100, 0x7776757473727170), 0x7706750473027100);
    EXPECT(ptlu_check(2, 0x0706050403020100, 0x7776757473727170), 0x7776050473720100);
    EXPECT(ptlu_check(4, 0x0706050403020100, 0x7776757473727170), 0x7776757403020100);
    EXPECT(ptlu_byteperm(0xa7a6a5a4a3a2a1a0, 0x0001020307070a05), 0xa0a1a2a3a7a7a2a5);

    ptlu_row row = diagonal(0x11);
    ptlu_write(0x01, &row);
    row = diagonal(0x22);
    ptlu_write(0xff, &row);
    ptlu128_write(256 + 3, &row);
    EXPECT(ptlu_read(0xff0000000001ff01, 0x0f), 0x220000000011221e);
    EXPECT(ptlu_read(0x0100, 0), 0x1100);

    uint64_t words[] = {0x01, 0x0300, 0x0f0f0f0f0f0f0900, 0x0808080808080808, 0, 0};
    PTLU128_LOAD(1, words, 0);
    PTLU128_LOAD(30, words + 4, -2);
    PTLU128_READ(2, 1, PTLU128_ZERO);
    PTLU128_STORE(2, words, 4);
    EXPECT(words[4], 0x11);
    EXPECT(words[5], 0x2200);
    PTLU128_BYTEPERM(2, 2, 30);
    PTLU128_XOR(2, 2, 1);
    PTLU128_STORE(2, words, 4);
    EXPECT(words[4], 0x2210);
    EXPECT(words[5], 0x0300);
    PTLU128_XOR(PTLU128_ZERO, 1, 30);
    PTLU128_CHECK(4, 2, PTLU128_ZERO, 30);
    PTLU128_STORE(2, words, 4);
    EXPECT(words[4], 0x0f0f0f0f00000000);
    EXPECT(words[5], 0x0808080800000000);

    return SAY("all right");
}
