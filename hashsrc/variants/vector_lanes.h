/* LANES messages in one of the compiler's vector types, for the host. Give -DLANES=2, 4 or 8. */
#include <stdint.h>

#if defined WORD_BITS && WORD_BITS == 64
typedef uint64_t word __attribute__((vector_size(8 * LANES)));
#else
typedef uint32_t word __attribute__((vector_size(4 * LANES)));
#endif

#if LANES == 2
#define WORD_OF(k) {k, k}
#elif LANES == 4
#define WORD_OF(k) {k, k, k, k}
#elif LANES == 8
#define WORD_OF(k) {k, k, k, k, k, k, k, k}
#else
#error "LANES must be 2, 4 or 8"
#endif

#define GET_LANE(w, lane) ((w)[lane])
#define SET_LANE(w, lane, value) ((w)[lane] = (value))
