/* The rounds add three words in one instruction. */
#include <hashscalar/lea.h>

#if defined WORD_BITS && WORD_BITS == 64
#define ADD3 add_three64
#elif defined CONSTANTS_USED_ONCE
#define ADD3 add_with_constant32
#else
#define ADD3 add_three32
#endif
