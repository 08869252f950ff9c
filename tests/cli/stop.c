/* Preloaded into the real binary, this stops it at the STOP_AT-th write to a file or rename:
 * by SIGKILL, after half of the write, or with STOP_FULL set by a disk that is full from then on. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long count;

static int reached(void) { return ++count >= atol(getenv("STOP_AT")); }

static int stop(void) {
  if (!getenv("STOP_FULL")) {
    kill(getpid(), SIGKILL);
  }
  errno = ENOSPC;
  return -1;
}

ssize_t write(int file, const void *bytes, size_t length) {
  ssize_t (*real)(int, const void *, size_t) = dlsym(RTLD_NEXT, "write");
  struct stat kind;
  if (fstat(file, &kind) == 0 && S_ISREG(kind.st_mode) && reached()) {
    real(file, bytes, length / 2);
    return stop();
  }
  return real(file, bytes, length);
}

int rename(const char *from, const char *to) {
  int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "rename");
  return reached() ? stop() : real(from, to);
}
