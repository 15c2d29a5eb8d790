// Runs a test in C or Fortran as a simulation might: the linker sends its `main` through here.
// ISOBLOCK_TEST_SURROUNDINGS is `traps`, for floating-point traps on every thread, or `region`, for a call
// from the master of an OpenMP region. Afterwards the program's settings must be as they were.

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)

#include <fenv.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int __real_main(int argc, char** argv);  // NOLINT(bugprone-reserved-identifier)

enum { traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, skipped = 77 };

static int with_traps(int argc, char** argv) {
  if (feenableexcept(traps) < 0) return skipped;
  int const status = __real_main(argc, argv);
  int without = 0;
#pragma omp parallel reduction(+ : without)
  without += fegetexcept() != traps;
  if (without > 0) fprintf(stderr, "%d threads have lost their traps\n", without);
  return without > 0 ? 1 : status;
}

static int in_a_region(int argc, char** argv) {
  int status = 1;
#pragma omp parallel num_threads(2)
#pragma omp master
  {
    int const levels = omp_get_max_active_levels();
    status = __real_main(argc, argv);
    if (omp_get_max_active_levels() != levels) status = 1;
  }
  return status;
}

int __wrap_main(int argc, char** argv) {  // NOLINT(bugprone-reserved-identifier)
  char const* const wanted = getenv("ISOBLOCK_TEST_SURROUNDINGS");
  if (wanted == NULL) return __real_main(argc, argv);
  // A folder of its own, since the other runs write files of the same names.
  mkdir(wanted, 0777);
  if (chdir(wanted) != 0) return 1;
  return strcmp(wanted, "traps") == 0 ? with_traps(argc, argv) : in_a_region(argc, argv);
}
