/* Runs Alpha instructions on pairs of edge values, and prints a checksum for each instruction.
   With an argument it prints every result instead, to find the one that differs. */

#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef uint64_t operation(uint64_t x, uint64_t y);

static const uint64_t integers[] = {
    0, 1, 7, 0x3d, 0x80, 0x7fffffff, 0x80000000, 0x1000001, 0x20000000000001,
    0x7fffffffffffffff, 0x8000000000000000, 0xfedcba9876543212, -3, -1,
};
/* Zeros, 1, -1/3, 2.5, 2^63, 3e19, the largest, the smallest normal, a denormal, infinity, NaN. */
static const uint64_t doubles[] = {
    0, 0x8000000000000000, 0x3ff0000000000000, 0xbfd5555555555555, 0x4004000000000000,
    0x43e0000000000000, 0x43fa055690d9db80, 0x7fefffffffffffff, 0x0010000000000000,
    0x0000000000000003, 0xfff0000000000000, 0x7ff8000000000000,
};
static const uint64_t singles[] = {
    0, 0x80000000, 0x3f800000, 0xbeaaaaab, 0x40200000, 0x4b800001, 0x7f7fffff, 0x00800000,
    0x00000003, 0xff800000, 0x7fc00000,
};

static int verbose;

static void check(const char *name, operation *run, const uint64_t *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count * count; i++) {
        uint64_t x = values[i / count], y = values[i % count], result = run(x, y);
        sum = (sum ^ sum >> 29 ^ result) * 0x100000001b3;
        if (verbose)
            printf("%s: %lx %lx gives %lx\n", name, x, y, result);
    }
    printf("%s: %016lx\n", name, sum);
}

/* CODE takes %1 and %2 and leaves its result in %0, which starts as 5. */
#define CHECK(name, values, code)                                                                  \
    {                                                                                              \
        uint64_t run(uint64_t x, uint64_t y)                                                       \
        {                                                                                          \
            uint64_t result = 5, memory = y;                                                       \
            __asm__ volatile(code : "+&r"(result) : "r"(x), "r"(y), "r"(&memory)                   \
                             : "$f10", "$f11", "$f12", "$1", "memory");                            \
            return result;                                                                         \
        }                                                                                          \
        check(name, run, values, COUNT(values));                                                   \
    }

#define INTEGER(op) CHECK(op, integers, op " %1,%2,%0") CHECK(op " literal", integers, op " %1,0xdd,%0")
#define INTEGER_UNARY(op) CHECK(op, integers, op " %2,%0")

#define FROM_doubles "itoft %1,$f10; itoft %2,$f11; "
#define FROM_integers FROM_doubles
#define FROM_singles "itofs %1,$f10; itofs %2,$f11; "
#define BITS(op, values, operands)                                                                 \
    CHECK(op, values, FROM_##values "itoft %0,$f12; " op operands "; trapb; ftoit $f12,%0")
#define BINARY " $f10,$f11,$f12"
#define UNARY " $f11,$f12"

/* Which NaN an operation gives is not compared, so every NaN becomes zero. */
#define NO_NAN "cmptun/su $f12,$f12,$f10; trapb; fcmovne $f10,$f31,$f12; "
#define NUMBER(op, values, operands)                                                               \
    CHECK(op, values, FROM_##values op operands "; trapb; " NO_NAN "ftoit $f12,%0")

/* The control register with every trap disabled, and a dynamic rounding mode. */
#define SET_FPCR(high) "ldah $1," high "($31); sll $1,32,$1; itoft $1,$f12; mt_fpcr $f12; "
#define UPWARD SET_FPCR("0x6c0e")
#define NEAREST SET_FPCR("0x680e")

/* The bits for an invalid operation, division by zero and an inexact result. */
#define STATUS(op, values, operands)                                                               \
    CHECK(op " status", values,                                                                    \
          NEAREST FROM_##values op operands "; excb; mf_fpcr $f12; ftoit $f12,%0; "                \
                                            "srl %0,52,%0; and %0,0x13,%0")

#define ROUNDINGS(op, traps, values, operands)                                                     \
    NUMBER(op traps, values, operands) NUMBER(op traps "c", values, operands)                      \
    NUMBER(op traps "m", values, operands)                                                         \
    CHECK(op " upward", values,                                                                    \
          UPWARD FROM_##values op traps "d" operands "; trapb; " NO_NAN "ftoit $f12,%0")

#define ARITHMETIC(op, values, operands)                                                           \
    ROUNDINGS(op, "/su", values, operands) STATUS(op "/sui", values, operands)

#define BRANCH(op) CHECK(op, doubles, FROM_doubles op " $f10,1f; clr %0; 1:")

static void integer_instructions(void)
{
    INTEGER("addl") INTEGER("s4addl") INTEGER("s8addl") INTEGER("subl") INTEGER("s4subl")
    INTEGER("s8subl") INTEGER("addq") INTEGER("s4addq") INTEGER("s8addq") INTEGER("subq")
    INTEGER("s4subq") INTEGER("s8subq") INTEGER("mull") INTEGER("mulq") INTEGER("umulh")
    INTEGER("cmpeq") INTEGER("cmplt") INTEGER("cmple") INTEGER("cmpult") INTEGER("cmpule")
    INTEGER("cmpbge") INTEGER("and") INTEGER("bic") INTEGER("bis") INTEGER("ornot")
    INTEGER("xor") INTEGER("eqv") INTEGER("cmoveq") INTEGER("cmovne") INTEGER("cmovlt")
    INTEGER("cmovle") INTEGER("cmovgt") INTEGER("cmovge") INTEGER("cmovlbs") INTEGER("cmovlbc")
    INTEGER("sll") INTEGER("srl") INTEGER("sra") INTEGER("zap") INTEGER("zapnot")
    INTEGER("extbl") INTEGER("extwl") INTEGER("extll") INTEGER("extql") INTEGER("extwh")
    INTEGER("extlh") INTEGER("extqh") INTEGER("insbl") INTEGER("inswl") INTEGER("insll")
    INTEGER("insql") INTEGER("inswh") INTEGER("inslh") INTEGER("insqh") INTEGER("mskbl")
    INTEGER("mskwl") INTEGER("mskll") INTEGER("mskql") INTEGER("mskwh") INTEGER("msklh")
    INTEGER("mskqh") INTEGER("minub8") INTEGER("minsb8") INTEGER("minuw4") INTEGER("minsw4")
    INTEGER("maxub8") INTEGER("maxsb8") INTEGER("maxuw4") INTEGER("maxsw4")
    INTEGER_UNARY("sextb") INTEGER_UNARY("sextw") INTEGER_UNARY("ctpop") INTEGER_UNARY("ctlz")
    INTEGER_UNARY("cttz") INTEGER_UNARY("pklb") INTEGER_UNARY("pkwb") INTEGER_UNARY("unpkbl")
    INTEGER_UNARY("unpkbw")
    CHECK("perr", integers, "perr %1,%2,%0")
    CHECK("mull/v", integers, "sextw %1,%0; mull/v %0,99,%0")
    CHECK("mulq/v", integers, "sra %1,9,%0; mulq/v %0,99,%0")
    CHECK("stl_c", integers, "ldl_l %0,0(%3); mov %1,%0; stl_c %0,0(%3); ldq $1,0(%3); addq %0,$1,%0")
    CHECK("stq_c", integers, "ldq_l %0,0(%3); mov %1,%0; stq_c %0,0(%3); ldq $1,0(%3); addq %0,$1,%0")
}

static void floating_instructions(void)
{
    ARITHMETIC("addt", doubles, BINARY) ARITHMETIC("adds", singles, BINARY)
    ARITHMETIC("subt", doubles, BINARY) ARITHMETIC("subs", singles, BINARY)
    ARITHMETIC("mult", doubles, BINARY) ARITHMETIC("muls", singles, BINARY)
    ARITHMETIC("divt", doubles, BINARY) ARITHMETIC("divs", singles, BINARY)
    ARITHMETIC("sqrtt", doubles, UNARY) ARITHMETIC("sqrts", singles, UNARY)
    ARITHMETIC("cvtts", doubles, UNARY) NUMBER("cvtst/s", singles, UNARY)
    ROUNDINGS("cvtqt", "/sui", integers, UNARY) ROUNDINGS("cvtqs", "/sui", integers, UNARY)
    BITS("cvttq/sv", doubles, UNARY) BITS("cvttq/svc", doubles, UNARY)
    BITS("cvttq/svm", doubles, UNARY) BITS("cvtql/sv", integers, UNARY) BITS("cvtlq", integers, UNARY)
    BITS("cmpteq/su", doubles, BINARY) BITS("cmptlt/su", doubles, BINARY)
    BITS("cmptle/su", doubles, BINARY) BITS("cmptun/su", doubles, BINARY)
    STATUS("cmptlt/su", doubles, BINARY) STATUS("cmptle/su", doubles, BINARY)
    BITS("cpys", doubles, BINARY) BITS("cpysn", doubles, BINARY) BITS("cpyse", doubles, BINARY)
    BITS("fcmoveq", doubles, BINARY) BITS("fcmovne", doubles, BINARY) BITS("fcmovlt", doubles, BINARY)
    BITS("fcmovle", doubles, BINARY) BITS("fcmovgt", doubles, BINARY) BITS("fcmovge", doubles, BINARY)
    BRANCH("fbeq") BRANCH("fbne") BRANCH("fblt") BRANCH("fble") BRANCH("fbgt") BRANCH("fbge")
    CHECK("lds", singles, "lds $f12,0(%3); ftoit $f12,%0")
    CHECK("sts", doubles, "itoft %1,$f12; sts $f12,0(%3); ldq %0,0(%3)")
    CHECK("ftois", doubles, "itoft %1,$f12; ftois $f12,%0")
}

int main(int argc, char **argv)
{
    (void)argv;
    verbose = argc > 1;
    integer_instructions();
    floating_instructions();
    return 0;
}
