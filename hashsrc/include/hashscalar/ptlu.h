/* The `ptlu` extension, on Alpha: eight tables of 256 words that no cache holds, and byte
 * permutations. Byte 0 of a word is its lowest. The tables start as zeros. */
#ifndef HASHSCALAR_PTLU_H
#define HASHSCALAR_PTLU_H

#include <hashscalar/ptlu_tables.h>

#ifdef HASHSCALAR_ALPHA
HASHSCALAR_NEEDS("ptlu");
#endif

/* ptw: sets entry `index` (modulo 256) of every table. */
HASHSCALAR_INTRINSIC void ptlu_write(unsigned index, const ptlu_row *row)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_PTW(0, index, row);
#else
    hashscalar_ptlu_rows[index % 256] = *row;
#endif
}

/* ptrd.x1: the exclusive or of `key` and, for every t, table t's entry for byte t of `indices`. */
HASHSCALAR_INTRINSIC uint64_t ptlu_read(uint64_t indices, uint64_t key)
{
#ifdef HASHSCALAR_ALPHA
    /* With "rJ" and %r, a key of zero is register 31 and costs no instruction. */
    __asm__ volatile(HASHSCALAR_CODE(0x01, 0x10) HASHSCALAR_C_A HASHSCALAR_REGISTER(r2, 16)
                     : "=r"(key)
                     : "r"(indices), "rJ"(key));
#else
    key ^= hashscalar_look_up(0, indices);
#endif
    return key;
}

/* check.1, check.2 and check.4: the even subwords of `even` and the odd ones of `odd`. */
HASHSCALAR_INTRINSIC uint64_t ptlu_check(unsigned bytes, uint64_t even, uint64_t odd)
{
#ifdef HASHSCALAR_ALPHA
    if (bytes == 1)
        HASHSCALAR_OPERATE(0x01, 0x12, even, even, odd);
    else if (bytes == 2)
        HASHSCALAR_OPERATE(0x01, 0x13, even, even, odd);
    else
        HASHSCALAR_OPERATE(0x01, 0x14, even, even, odd);
#else
    even = hashscalar_check(bytes, even, odd);
#endif
    return even;
}

/* byteperm: byte i of the result is the byte of `data` that byte i of `order` names, modulo 8. */
HASHSCALAR_INTRINSIC uint64_t ptlu_byteperm(uint64_t data, uint64_t order)
{
#ifdef HASHSCALAR_ALPHA
    HASHSCALAR_OPERATE(0x01, 0x11, data, data, order);
#else
    data = hashscalar_permute(data, data, order);
#endif
    return data;
}

#endif
