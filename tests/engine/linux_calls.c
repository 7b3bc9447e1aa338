/* Reaches Linux's system calls through the GNU C library, and prints what does not vary by host. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define SHOW(expression) show(#expression, (long)(expression))

static void show(const char *expression, long value) {
    printf("%s = %ld %s\n", expression, value, value < 0 ? strerror(errno) : "");
}

static void descriptors(void) {
    char text[16] = "";
    int file = open("a", O_RDWR | O_CREAT, 0644), ends[2];
    SHOW(write(file, "hello", 5));
    SHOW(pwrite(file, "J", 1, 0));
    SHOW(pread(file, text, 3, 0));
    puts(text);
    char *mapped = mmap(NULL, 5, PROT_READ, MAP_PRIVATE, file, 0);
    puts(mapped);
    SHOW(munmap(mapped, 5));
    SHOW(ftruncate(file, 3));
    SHOW(lseek(file, 0, SEEK_END));
    SHOW(fchmod(file, 0600));
    SHOW(dup2(file, 20));
    SHOW(fcntl(20, F_GETFL) & O_ACCMODE);
    SHOW(close(file));
    SHOW(close(file));

    SHOW(pipe(ends));
    SHOW(write(ends[1], "abc", 3));
    SHOW(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 0));
    SHOW(read(ends[0], text, sizeof text));
    SHOW(isatty(ends[0]));
}

static void names(void) {
    char path[4096];
    struct stat status;
    struct dirent **entries;
    SHOW(mkdir("folder", 0755));
    SHOW(mkdir("folder", 0755));
    SHOW(rename("a", "folder/b"));
    SHOW(rmdir("folder"));
    SHOW(chdir("folder"));
    puts(strrchr(getcwd(path, sizeof path), '/'));
    SHOW(symlink("b", "soft"));
    SHOW(link("b", "hard"));
    SHOW(readlink("soft", path, sizeof path));
    SHOW(stat("soft", &status));
    printf("%o %ld %d\n", status.st_mode, status.st_size, (int)status.st_nlink);
    SHOW(lstat("soft", &status) == 0 && S_ISLNK(status.st_mode));
    SHOW(access("a", F_OK));
    int count = scandir(".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) puts(entries[i]->d_name);
    SHOW(unlink("b"));
    SHOW(stat("soft", &status));
}

static void large_blocks(void) {
    for (int i = 0; i < 3; i++) {
        volatile char *block = calloc(1, 1 << 20);
        SHOW(block[12345]++);
        block = realloc((void *)block, 2 << 20);
        SHOW(block[12345]);
        free((void *)block);
    }
}

static volatile int caught;
static void catch(int signal) { caught += signal; }

static void signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    signal(SIGUSR1, catch);
    SHOW(raise(SIGUSR1) + caught);
    sigprocmask(SIG_BLOCK, &set, NULL);
    SHOW(raise(SIGUSR1));
    SHOW(caught);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    SHOW(caught);
}

static void surroundings(void) {
    struct utsname system;
    struct rusage usage;
    struct timespec before, after;
    uname(&system);
    puts(system.machine);
    SHOW(getpagesize());
    SHOW(getrusage(RUSAGE_SELF, &usage));
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(2000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    SHOW((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 2000000);
    feclearexcept(FE_ALL_EXCEPT);
    SHOW(fetestexcept(FE_ALL_EXCEPT));
    feraiseexcept(FE_OVERFLOW);
    SHOW(fetestexcept(FE_OVERFLOW) != 0);
}

int main(void) {
    descriptors();
    names();
    large_blocks();
    signals();
    surroundings();
    return 3;
}
