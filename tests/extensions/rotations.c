/* 160 rotations in each of PASSES passes, shared among CHAINS independent chains. */
#include <hashscalar/rotate.h>

int main(int argc, char **argv)
{
    uint32_t x[CHAINS];

    (void)argv;
#pragma GCC unroll 8
    for (int i = 0; i < CHAINS; i++)
        x[i] = argc + i;
    for (int pass = 0; pass < PASSES; pass++)
#pragma GCC unroll 160
        for (int i = 0; i < 160; i++) {
            x[i % CHAINS] = rotate_left32(x[i % CHAINS], 1);
            __asm__ volatile("" : "+r"(x[i % CHAINS])); /* keeps the chains in turn */
        }
#pragma GCC unroll 8
    for (int i = 1; i < CHAINS; i++)
        x[0] += x[i];
    return x[0] == 0;
}
