/* The compiler's own has everything, once told that no other follows it. */
#define _LIBC_LIMITS_H_
#include_next <limits.h>
