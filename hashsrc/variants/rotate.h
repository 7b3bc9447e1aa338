/* The rounds rotate in one instruction. */
#include <hashscalar/rotate.h>

#if defined WORD_BITS && WORD_BITS == 64
#define ROTL rotate_left64
#else
#define ROTL rotate_left32
#endif
