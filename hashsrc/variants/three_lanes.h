/* Three messages: Nakajima and Matsui's third method. Two share 64-bit registers, and each of their
 * operations is followed by the same one for the third. As on x86, only the third can rotate. */
#include <hashscalar/packed.h>
#include <hashscalar/rotate.h>

#define LANES 3
typedef struct {
    uint64_t pair;
    uint32_t single;
} word;

#define WORD_OF(k) {PACKED_BOTH(k), k}
#define GET_LANE(w, lane) ((lane) == 2 ? (w).single : (uint32_t)((w).pair >> 32 * (lane)))
/* Lanes are set in order, so the first may clear the second. */
#define SET_LANE(w, lane, value)          \
    ((lane) == 2 ? ((w).single = (value)) \
                 : ((w).pair = (lane) ? (w).pair | (uint64_t)(value) << 32 : (value)))

#define OPERATION(name, parameters, of_pair, of_single) \
    HASHSCALAR_INTRINSIC word name parameters { return (word){of_pair, of_single}; }

OPERATION(and_lanes, (word x, word y), x.pair & y.pair, x.single & y.single)
OPERATION(or_lanes, (word x, word y), x.pair | y.pair, x.single | y.single)
OPERATION(xor_lanes, (word x, word y), x.pair ^ y.pair, x.single ^ y.single)
OPERATION(not_lanes, (word x), ~x.pair, ~x.single)
OPERATION(add_lanes, (word x, word y), packed_add(x.pair, y.pair), x.single + y.single)
OPERATION(shl_lanes, (word x, unsigned n), packed_shift_left(x.pair, n), x.single << n)
OPERATION(shr_lanes, (word x, unsigned n), packed_shift_right(x.pair, n), x.single >> n)
OPERATION(rotl_lanes, (word x, unsigned n),
          packed_shift_left(x.pair, n) | packed_shift_right(x.pair, 32 - n),
          rotate_left32(x.single, n))

#define AND and_lanes
#define OR or_lanes
#define XOR xor_lanes
#define NOT not_lanes
#define ADD add_lanes
#define SHL shl_lanes
#define SHR shr_lanes
#define ROTL rotl_lanes
