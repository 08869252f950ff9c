/* Preloaded into the real binary, this stops it at the STOP_AT-th write to a file or rename:
 * by SIGKILL, after half of the write, or with STOP_FULL set by a disk that is full from then on.
 * With STOP_OPEN set, it instead refuses to replace a file of that ending, as if a program held it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long count;

static int reached(void) { return getenv("STOP_AT") && ++count >= atol(getenv("STOP_AT")); }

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
  const char *held = getenv("STOP_OPEN"), *ending = strrchr(to, '.');
  if (held && ending && strcmp(ending, held) == 0) {
    errno = EBUSY;
    return -1;
  }
  return reached() ? stop() : real(from, to);
}
