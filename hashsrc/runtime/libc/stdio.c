/* Buffered files. Standard output is always fully buffered, as it is when it goes to a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../core/system.h"
#include "stream.h"

enum { PUSH_BACK = 8 }; /* room for ungetc before a buffer's start */

static unsigned char standard_buffers[3][PUSH_BACK + BUFSIZ];

#define STANDARD(n) .descriptor = n, .capacity = BUFSIZ, .buffer = standard_buffers[n] + PUSH_BACK
static FILE standard[3] = {
    {STANDARD(0), .next_open = &standard[1]},
    {STANDARD(1), .writable = true, .next_open = &standard[2]},
    {STANDARD(2), .writable = true, .mode = _IONBF},
};
static FILE *open_streams = standard;

FILE *const stdin = &standard[0], *const stdout = &standard[1], *const stderr = &standard[2];

static int fail(FILE *stream)
{
    stream->failed = true;
    return EOF;
}

static int write_out(FILE *stream)
{
    ssize_t size = (ssize_t)stream->waiting_out;

    stream->waiting_out = 0;
    if (size > 0 && write(stream->descriptor, stream->buffer, (size_t)size) != size)
        return fail(stream);
    return 0;
}

static void flush_all(void) { fflush(NULL); }

int fflush(FILE *stream)
{
    int result = 0;

    if (stream)
        return write_out(stream);
    for (stream = open_streams; stream; stream = stream->next_open)
        result |= write_out(stream);
    return result;
}

void __put(FILE *stream, const void *bytes, size_t size)
{
    if (!stream->writable) {
        errno = EBADF;
        fail(stream);
        return;
    }
    if (stream->next_in != stream->end_in)
        fseek(stream, 0, SEEK_CUR);
    __flush_streams = flush_all;
    while (size > 0) {
        size_t room = stream->capacity - stream->waiting_out, part = size < room ? size : room;

        if (room == 0 && (stream->descriptor == IN_MEMORY || write_out(stream) != 0))
            return;
        memcpy(stream->buffer + stream->waiting_out, bytes, part);
        stream->waiting_out += part;
        bytes = (const char *)bytes + part;
        size -= part;
    }
}

bool __end_output(FILE *stream)
{
    if (stream->mode == _IONBF ||
        (stream->mode == _IOLBF && memchr(stream->buffer, '\n', stream->waiting_out)))
        write_out(stream);
    return !stream->failed;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    __put(stream, items, size * count);
    return __end_output(stream) && size > 0 ? count : 0;
}

int fputc(int c, FILE *stream)
{
    unsigned char byte = (unsigned char)c;

    if (stream->mode == _IOFBF && stream->waiting_out > 0 && stream->waiting_out < stream->capacity)
        return stream->buffer[stream->waiting_out++] = byte;
    return fwrite(&byte, 1, 1, stream) ? byte : EOF;
}

int fputs(const char *text, FILE *stream)
{
    __put(stream, text, strlen(text));
    return __end_output(stream) ? 1 : EOF;
}

int putc(int c, FILE *stream) { return fputc(c, stream); }
int putchar(int c) { return fputc(c, stdout); }
int puts(const char *line) { return fputs(line, stdout) == EOF ? EOF : fputc('\n', stdout); }

void perror(const char *prefix)
{
    bool has_prefix = prefix && *prefix;

    fprintf(stderr, "%s%s%s\n", has_prefix ? prefix : "", has_prefix ? ": " : "", strerror(errno));
}

static bool refill(FILE *stream)
{
    if (stream->at_end || stream->descriptor == IN_MEMORY || write_out(stream) != 0)
        return false;
    if (stream == stdin)
        write_out(stdout); /* a prompt should come before the wait for its answer */
    ssize_t size = read(stream->descriptor, stream->buffer, stream->capacity);

    stream->at_end = size == 0;
    stream->failed |= size < 0;
    stream->next_in = stream->buffer;
    stream->end_in = stream->buffer + (size > 0 ? size : 0);
    return size > 0;
}

int fgetc(FILE *stream)
{
    return stream->next_in != stream->end_in || refill(stream) ? *stream->next_in++ : EOF;
}

int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *stream)
{
    if (!stream->next_in)
        stream->next_in = stream->end_in = stream->buffer;
    if (c == EOF || stream->next_in == stream->buffer - PUSH_BACK)
        return EOF;
    stream->at_end = false;
    /* sscanf puts back only what it took, and its string may be constant. */
    if (*--stream->next_in != (unsigned char)c)
        *stream->next_in = (unsigned char)c;
    return (unsigned char)c;
}

char *fgets(char *line, int size, FILE *stream)
{
    int length = 0;

    for (int c = 0; length + 1 < size && c != '\n' && (c = fgetc(stream)) != EOF;)
        line[length++] = (char)c;
    if (length == 0 && size != 1)
        return NULL;
    line[length] = '\0';
    return line;
}

size_t fread(void *items, size_t size, size_t count, FILE *stream)
{
    size_t wanted = size * count, done = 0;

    while (done < wanted && (stream->next_in != stream->end_in || refill(stream))) {
        size_t ready = (size_t)(stream->end_in - stream->next_in);
        size_t part = ready < wanted - done ? ready : wanted - done;

        memcpy((char *)items + done, stream->next_in, part);
        stream->next_in += part;
        done += part;
    }
    return done == 0 ? 0 : done == wanted ? count : done / size;
}

int fseek(FILE *stream, long offset, int whence)
{
    if (whence == SEEK_CUR)
        offset -= stream->end_in - stream->next_in;
    if (write_out(stream) != 0 || lseek(stream->descriptor, offset, whence) < 0)
        return -1;
    stream->next_in = stream->end_in = NULL;
    stream->at_end = false;
    return 0;
}

long ftell(FILE *stream)
{
    long position = write_out(stream) == 0 ? lseek(stream->descriptor, 0, SEEK_CUR) : -1;

    return position < 0 ? -1 : position - (stream->end_in - stream->next_in);
}

void rewind(FILE *stream)
{
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int fileno(FILE *stream) { return stream->descriptor; }
int feof(FILE *stream) { return stream->at_end; }
int ferror(FILE *stream) { return stream->failed; }
void clearerr(FILE *stream) { stream->at_end = stream->failed = false; }
int remove(const char *path) { return unlink(path); }

/* A stream always keeps its own buffer. */
int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    (void)buffer, (void)size;
    stream->mode = mode;
    return write_out(stream);
}

void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, 0); }

static int open_as(const char *path, const char *mode)
{
    int flags = strchr(mode, '+') ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;

    if (mode[0] == 'w' || mode[0] == 'a') {
        flags |= O_CREAT | (mode[0] == 'w' ? O_TRUNC : O_APPEND) | (strchr(mode, 'x') ? O_EXCL : 0);
    } else if (mode[0] != 'r') {
        errno = EINVAL;
        return -1;
    }
    int descriptor = open(path, flags, 0666);
    if (descriptor >= 0 && mode[0] == 'a' && !strchr(mode, '+'))
        lseek(descriptor, 0, SEEK_END);
    return descriptor;
}

static FILE *attach(FILE *stream, int descriptor, const char *mode)
{
    stream->descriptor = descriptor;
    stream->writable = mode[0] != 'r' || strchr(mode, '+');
    stream->next_in = stream->end_in = NULL;
    clearerr(stream);
    return stream;
}

FILE *fdopen(int descriptor, const char *mode)
{
    FILE *stream = malloc(sizeof *stream + PUSH_BACK + BUFSIZ);

    if (!stream)
        return NULL;
    *stream = (FILE){.capacity = BUFSIZ, .next_open = open_streams};
    stream->buffer = (unsigned char *)(stream + 1) + PUSH_BACK;
    open_streams = stream;
    return attach(stream, descriptor, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    int descriptor = open_as(path, mode);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);

    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    write_out(stream);
    if (!path)
        return stream; /* only a change between text and binary, which are the same */
    close(stream->descriptor);
    int descriptor = open_as(path, mode);

    return descriptor < 0 ? NULL : attach(stream, descriptor, mode);
}

int fclose(FILE *stream)
{
    int result = write_out(stream);

    result |= close(stream->descriptor);
    if (stream != stdin && stream != stdout && stream != stderr) {
        FILE **link = &open_streams;

        while (*link != stream)
            link = &(*link)->next_open;
        *link = stream->next_open;
        free(stream);
    }
    return result;
}
