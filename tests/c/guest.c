// The program that the library is a guest in: its threads, its forks, its memory and its end.

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)

#include "check.h"

#include <fenv.h>
#include <malloc.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
enum { can_cap_memory = 0 };
#else
enum { can_cap_memory = 1 };
#endif

static isoblock_context* context;

static isoblock_field* cube_field(double const* values, int64_t side) {
  isoblock_samples const array = {values, {side, side, side}, {1, side, side * side}, {0}};
  isoblock_field* field;
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, 1, &field));
  return field;
}

static isoblock_domain* cube(int64_t side, isoblock_boundary boundary) {
  isoblock_axis const nodes[] = {{side + 1, 0, 1, NULL}, {side + 1, 0, 1, NULL}, {side + 1, 0, 1, NULL}};
  isoblock_block const block = {{0}, {side, side, side}, 0};
  isoblock_block_layout layout = isoblock_default_block_layout();
  layout.boundaries[0] = layout.boundaries[1] = layout.boundaries[2] = boundary;
  isoblock_domain* domain;
  OK(isoblock_blocks_create(context, 3, nodes, &block, 1, &layout, &domain));
  return domain;
}

/// Each of these raises an exception within the library, and the run with traps would die of it.
static void walls_and_missing_data_raise_nothing(void) {
  static double values[32 * 32 * 32];
  for (int side = 2; side <= 32; side *= 16) {
    for (int n = 0; n < side * side * side; ++n) values[n] = n % 7 == 0 ? 0 : n % 101 == 100 ? NAN : 1;
    isoblock_field* const field = cube_field(values, side);
    isoblock_named_field const carried = {"same", field};
    isoblock_options options = isoblock_default_options();
    options.normals = 1;
    options.carried = &carried;
    options.carried_count = 1;
    for (isoblock_boundary wall = ISOBLOCK_BOUNDARY_OPEN; wall <= ISOBLOCK_BOUNDARY_CLOSED; ++wall) {
      static double means[32 * 32 * 32];
      isoblock_components* components;
      isoblock_measures measures;
      feclearexcept(FE_ALL_EXCEPT);
      isoblock_domain* const domain = cube(side, wall);
      isoblock_mesh* const mesh = mesh_of(domain, field, 0.5, &options);
      OK(isoblock_measure(NULL, domain, field, 0.5, ISOBLOCK_INSIDE_BELOW, &measures));
      OK(isoblock_find_components(mesh, &components));
      OK(isoblock_component_means(components, "same", means, sizeof means / sizeof *means));
      CHECK(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0 && measures.volume > 0);
      isoblock_components_destroy(components);
      isoblock_mesh_destroy(mesh);
      isoblock_domain_destroy(domain);
    }
    isoblock_field_destroy(field);
  }
}

static void a_forked_child_works_or_is_told_why_not(isoblock_domain const* grid, isoblock_field const* ball) {
  fflush(NULL);
  pid_t const child = fork();
  if (child == 0) {
    alarm(60);
    isoblock_mesh* mesh;
    isoblock_status const status = isoblock_extract(NULL, grid, ball, &ball_level, 1, NULL, &mesh);
    CHECK(status == ISOBLOCK_OK || (status == ISOBLOCK_WRONG_STATE && strstr(isoblock_message(), "forked")));
    OK(isoblock_finalize());
    _exit(0);
  }
  int status = 1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void a_surface_beyond_the_limit_is_refused(void) {
  isoblock_axis const axis = {1 << 20, 0, 1, NULL}, axes[] = {axis, axis, axis};
  isoblock_domain* grid;
  isoblock_formula* formula;
  isoblock_field* plane;
  isoblock_mesh* mesh;
  double const level = 0;
  OK(isoblock_grid_create(context, 3, axes, &grid));
  OK(isoblock_formula_create("x - 1.5", NULL, 0, NULL, 0, &formula));
  OK(isoblock_formula_field(formula, ISOBLOCK_FLOAT64, NULL, 0, &plane));
  FAILS(ISOBLOCK_CAPACITY, "134217728 tiles", isoblock_extract(NULL, grid, plane, &level, 1, NULL, &mesh));
  isoblock_field_destroy(plane);
  isoblock_formula_destroy(formula);
  isoblock_domain_destroy(grid);
}

/// Lets the process grow by `bytes` only.
static void cap_memory(rlim_t bytes) {
  unsigned long pages = 0;
  FILE* const sizes = fopen("/proc/self/statm", "r");
  CHECK(sizes != NULL && fscanf(sizes, "%lu", &pages) == 1 && fclose(sizes) == 0);
  struct rlimit cap;
  CHECK(getrlimit(RLIMIT_AS, &cap) == 0);
  cap.rlim_cur = bytes == RLIM_INFINITY ? cap.rlim_max : pages * (rlim_t)getpagesize() + bytes;
  CHECK(setrlimit(RLIMIT_AS, &cap) == 0);
}

static void a_lack_of_memory_is_called_that(void) {
  enum { side = 64 };
  static double noise[side * side * side], means[side * side * side];
  for (unsigned n = 0; n < side * side * side; ++n) noise[n] = n * 2654435761U * n >> 24;
  isoblock_field* const field = cube_field(noise, side);
  isoblock_domain* const domain = cube(side, ISOBLOCK_BOUNDARY_OPEN);
  isoblock_named_field const carried = {"same", field};
  isoblock_options options = isoblock_default_options();
  options.carried = &carried;
  options.carried_count = 1;
  isoblock_mesh* const mesh = mesh_of(domain, field, 127.5, &options);
  isoblock_components* found;
  OK(isoblock_find_components(mesh, &found));
  isoblock_size_range const all = {0, INFINITY, 0, INFINITY};
  int failures = 0;
  for (rlim_t room = 1 << 16; room <= 1 << 24; room *= 4) {
    isoblock_components* again;
    isoblock_mesh* kept;
    uint64_t fingerprint;
    cap_memory(room);
    isoblock_status const statuses[] = {isoblock_find_components(mesh, &again),
                                        isoblock_keep_components(found, &all, &kept),
                                        isoblock_component_means(found, "same", means, side * side * side),
                                        isoblock_fingerprint(mesh, &fingerprint)};
    cap_memory(RLIM_INFINITY);
    for (int n = 0; n < 4; ++n) {
      CHECK(statuses[n] == ISOBLOCK_OK || statuses[n] == ISOBLOCK_OUT_OF_MEMORY);
      failures += statuses[n] != ISOBLOCK_OK;
    }
    isoblock_components_destroy(again);
    isoblock_mesh_destroy(kept);
  }
  CHECK(failures > 0);
}

int main(void) {
  mallopt(M_MMAP_THRESHOLD, 1 << 16);  // Or freed memory would stay with the process, beneath any cap.
  alarm(120);
  omp_set_num_threads(3);
  setenv("KOKKOS_NUM_THREADS", "2", 1);
  isoblock_context_options where = isoblock_default_context_options();
  where.space = ISOBLOCK_HOST;
  OK(isoblock_context_create(&where, &context));
  CHECK(omp_get_max_threads() == 3);

  isoblock_domain* const grid = unit_grid(context);
  isoblock_field* const ball = ball_field();
  uint64_t const expected = take_fingerprint(mesh_of(grid, ball, ball_level, NULL));
  walls_and_missing_data_raise_nothing();
  a_forked_child_works_or_is_told_why_not(grid, ball);
  a_surface_beyond_the_limit_is_refused();
  if (getenv("ISOBLOCK_TEST_SURROUNDINGS") != NULL) {
    isoblock_field_destroy(ball);
    isoblock_domain_destroy(grid);
    return 0;
  }
  if (can_cap_memory) a_lack_of_memory_is_called_that();

#pragma omp parallel num_threads(2)
  {
#pragma omp single
    CHECK(take_fingerprint(mesh_of(grid, ball, ball_level, NULL)) == expected);
#pragma omp master
    {
      isoblock_field_destroy(ball);
      isoblock_domain_destroy(grid);
      exit(0);
    }
  }
  return 1;
}
