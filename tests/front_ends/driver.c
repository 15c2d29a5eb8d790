// Runs plan.toml on fields.raw. Each rank has a slab along z, and the rest of the whole array is its halo.

#include "ranks.h"

enum { cx = 24, cy = 12, cz = 18, steps = 5 };

int main(void) {
  static double state[2][cz][cy][cx];
  char const* const names[] = {"alpha", "T"};
  isoblock_context_options const where = start_ranks();
  isoblock_axis const nodes[] = {
      {cx + 1, 0, 0.0625, NULL}, {cy + 1, 0, 0.0625, NULL}, {cz + 1, 0, 0.0625, NULL}};
  isoblock_block const slab = {{0, 0, rank * (cz / ranks)}, {cx, cy, cz / ranks}, 0};
  isoblock_block_layout layout = isoblock_default_block_layout();
  for (int a = 0; a < 3; ++a) layout.boundaries[a] = ISOBLOCK_BOUNDARY_PERIODIC;

  isoblock_analysis* analysis;
  OK(isoblock_analysis_create("plan.toml", &where, &analysis));
  FILE* const file = fopen("fields.raw", "rb");
  for (int step = 0; step < steps; ++step) {
    CHECK(file && fread(state, sizeof state, 1, file) == 1);
    OK(isoblock_publish_blocks(analysis, 3, nodes, &slab, 1, &layout, ISOBLOCK_MAP_NONE));
    for (int n = 0; n < 2; ++n) {
      isoblock_samples const array = {state[n], {cx, cy, cz}, {1, cx, (int64_t)cx * cy}, {0}};
      OK(isoblock_publish_arrays(analysis, names[n], ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, 1));
    }
    OK(isoblock_execute(analysis, step, 0.25 * step));
  }
  fclose(file);

  int64_t rows;
  int columns;
  OK(isoblock_result_shape(analysis, "drops", &rows, &columns));
  for (int column = 0; column < columns && rank == ranks - 1; ++column) {
    char const *name, *text;
    OK(isoblock_result_column(analysis, "drops", column, &name));
    printf("%s", name);
    for (int64_t row = 0; row < rows; ++row) {
      OK(isoblock_result_text(analysis, "drops", name, row, &text));
      printf(" %s", text);
    }
    printf("\n");
  }
  end_ranks();  // the analysis is never destroyed, which is allowed
  return 0;
}
