/* Two messages, in the halves of 64-bit registers: Nakajima and Matsui's second method. */
#include <hashscalar/packed.h>

#define LANES 2
typedef uint64_t word;

#define WORD_OF PACKED_BOTH
#define GET_LANE(w, lane) ((uint32_t)((w) >> 32 * (lane)))
/* Lanes are set in order, so the first may clear the second. */
#define SET_LANE(w, lane, value) ((w) = (lane) ? (w) | (word)(value) << 32 : (value))

#define ADD packed_add
#define SHL packed_shift_left
#define SHR packed_shift_right
