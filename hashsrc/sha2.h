/* The compression function of SHA-256 and SHA-512, whose files define K and the four sigmas.
 *
 * Sixteen steps are unrolled, which makes every index into the schedule a constant, and then
 * repeated. Unrolling them all would only make the code several times larger. */

#define W(t) w[(t) & 15]
#define LOAD(t) (W(t) = x[t])
#define EXPAND(t) \
    (W(t) = ADD(ADD3(W(t), W(t + 9), SMALL_SIGMA0(W(t + 1))), SMALL_SIGMA1(W(t + 14))))

/* The variables change roles from step to step instead of being moved. */
#define STEP(schedule, a, b, c, d, e, f, g, h, t)                                         \
    (h = ADD3(ADD3(h, k[t], schedule(t)), CHOOSE(e, f, g), BIG_SIGMA1(e)), d = ADD(d, h), \
     h = ADD3(h, MAJORITY(a, b, c), BIG_SIGMA0(a)))

#define EIGHT_STEPS(schedule, t)                                                                   \
    (STEP(schedule, a, b, c, d, e, f, g, h, t), STEP(schedule, h, a, b, c, d, e, f, g, t + 1),     \
     STEP(schedule, g, h, a, b, c, d, e, f, t + 2), STEP(schedule, f, g, h, a, b, c, d, e, t + 3), \
     STEP(schedule, e, f, g, h, a, b, c, d, t + 4), STEP(schedule, d, e, f, g, h, a, b, c, t + 5), \
     STEP(schedule, c, d, e, f, g, h, a, b, t + 6), STEP(schedule, b, c, d, e, f, g, h, a, t + 7))

void hash_compress(word *restrict state, const word *restrict x)
{
    word a = state[0], b = state[1], c = state[2], d = state[3];
    word e = state[4], f = state[5], g = state[6], h = state[7];
    word w[16];
    const word *k = K;

    EIGHT_STEPS(LOAD, 0);
    EIGHT_STEPS(LOAD, 8);
    for (k += 16; k < K + sizeof K / sizeof *K; k += 16) {
        EIGHT_STEPS(EXPAND, 0);
        EIGHT_STEPS(EXPAND, 8);
    }

    state[0] = ADD(state[0], a);
    state[1] = ADD(state[1], b);
    state[2] = ADD(state[2], c);
    state[3] = ADD(state[3], d);
    state[4] = ADD(state[4], e);
    state[5] = ADD(state[5], f);
    state[6] = ADD(state[6], g);
    state[7] = ADD(state[7], h);
}
