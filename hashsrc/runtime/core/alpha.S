/* Entry, system calls and integer division for SimpleScalar's Alpha. */
    .set noat
    .set noreorder

#include "assembly.h"

FUNCTION(__start)
    br $29, 1f
1:  ldgp $29, 0($29)
    mov $30, $16
    jsr $26, __run_main

/* long __system_call(long a, long b, long c, long number): the result, or minus the error. */
FUNCTION(__system_call)
    mov $19, $0
    call_pal 0x83
    negq $0, $1
    cmovne $19, $1, $0
    ret

/* gcc calls the rest with the dividend in $24, the divisor in $25 and the return address in $23.
 * The result goes in $27, and only $28 may change with it. They divide by shifting and
 * subtracting, so that an integer program never shows up in the floating-point units. */

/* Unsigned $1 / $2: the quotient in $27, the remainder in $1. Uses $2 to $5; returns by $4. */
FUNCTION(__long_division)
    clr $27
    beq $2, 4f
    lda $3, 1
1:  cmpult $2, $1, $28
    beq $28, 2f
    blt $2, 2f
    addq $2, $2, $2
    addq $3, $3, $3
    br 1b
2:  cmpule $2, $1, $28
    negq $28, $28
    and $3, $28, $5
    and $2, $28, $28
    or $27, $5, $27
    subq $1, $28, $1
    srl $3, 1, $3
    srl $2, 1, $2
    bne $3, 2b
    ret $31, ($4)
4:  br $29, 5f
5:  ldgp $29, 0($29)
    jsr $26, __divided_by_zero

#define SCRATCH(move) \
    move $1, 0($30); move $2, 8($30); move $3, 16($30); move $4, 24($30); move $5, 32($30)
#define SAVE lda $30, -48($30); SCRATCH(stq)
#define RETURN SCRATCH(ldq); lda $30, 48($30); ret $31, ($23)
#define DIVIDE bsr $4, __long_division

#define UNSIGNED_64 mov $24, $1; mov $25, $2
#define UNSIGNED_32 zapnot $24, 15, $1; zapnot $25, 15, $2
#define MAGNITUDE(r) negq r, $28; cmovlt r, $28, r
#define SIGNED_64 UNSIGNED_64; MAGNITUDE($1); MAGNITUDE($2)
#define SIGNED_32 sextl $24, $1; sextl $25, $2; MAGNITUDE($1); MAGNITUDE($2)

/* Puts `value` in $27, negated if `sign` is negative. */
#define SIGN_RESULT(value, sign) mov value, $27; negq value, $28; cmovlt sign, $28, $27

FUNCTION(__divqu)
    SAVE; UNSIGNED_64; DIVIDE; RETURN
FUNCTION(__remqu)
    SAVE; UNSIGNED_64; DIVIDE; mov $1, $27; RETURN
FUNCTION(__divlu)
    SAVE; UNSIGNED_32; DIVIDE; sextl $27, $27; RETURN
FUNCTION(__remlu)
    SAVE; UNSIGNED_32; DIVIDE; sextl $1, $27; RETURN
FUNCTION(__divq)
    SAVE; SIGNED_64; DIVIDE; xor $24, $25, $2; SIGN_RESULT($27, $2); RETURN
FUNCTION(__remq)
    SAVE; SIGNED_64; DIVIDE; SIGN_RESULT($1, $24); RETURN
FUNCTION(__divl)
    SAVE; SIGNED_32; DIVIDE; xor $24, $25, $2; sextl $2, $2; SIGN_RESULT($27, $2)
    sextl $27, $27; RETURN
FUNCTION(__reml)
    SAVE; SIGNED_32; DIVIDE; sextl $24, $2; SIGN_RESULT($1, $2); RETURN

/* setjmp keeps the registers that a call preserves. */
#define PRESERVED(integer, float)                                                           \
    integer $9, 0($16); integer $10, 8($16); integer $11, 16($16); integer $12, 24($16);    \
    integer $13, 32($16); integer $14, 40($16); integer $15, 48($16); integer $26, 56($16); \
    integer $30, 64($16); float $f2, 72($16); float $f3, 80($16); float $f4, 88($16);       \
    float $f5, 96($16); float $f6, 104($16); float $f7, 112($16); float $f8, 120($16);      \
    float $f9, 128($16)

FUNCTION(setjmp)
    PRESERVED(stq, stt)
    clr $0
    ret

FUNCTION(longjmp)
    PRESERVED(ldq, ldt)
    mov $17, $0
    cmoveq $17, 1, $0
    jmp ($26)
