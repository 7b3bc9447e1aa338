#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__))
#endif

#define static_assert _Static_assert

void __assert_fail(const char *condition, const char *file, int line) __attribute__((noreturn));
