#ifndef _TIME_H
#define _TIME_H

#include <sys/types.h>

#define CLOCKS_PER_SEC 1000000L

time_t time(time_t *now);
clock_t clock(void);
double difftime(time_t later, time_t earlier);

#endif
