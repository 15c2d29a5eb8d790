// The columns of a ball, as a batch.

#include "check.h"

int main(void) {
  isoblock_context* context;
  OK(isoblock_context_create(NULL, &context));
  isoblock_axis const along_y = {ny, 0, 1, NULL};
  isoblock_samples const first_column = {ball_values(), {ny}, {nx}, {0}};
  int64_t const counts[] = {nx, nz};
  int64_t const strides[] = {1, nx * ny};
  isoblock_domain* column;
  isoblock_domain* columns;
  isoblock_field* first;
  isoblock_field* field;
  OK(isoblock_grid_create(context, 1, &along_y, &column));
  OK(isoblock_domain_batch(column, counts, 2, &columns));
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &first_column, 1, &first));
  OK(isoblock_field_batch(first, strides, 2, &field));

  isoblock_mesh* const mesh = mesh_of(columns, field, ball_level, NULL);
  isoblock_array offsets;
  isoblock_array roots;
  OK(isoblock_mesh_problem_offsets(mesh, ISOBLOCK_HOST, &offsets));
  OK(isoblock_mesh_first_roots(mesh, ISOBLOCK_HOST, &roots));
  CHECK(roots.rows == samples / ny && offsets.rows == roots.rows + 1 && offsets.components == 2);
  for (int64_t n = 0; n < roots.rows; ++n) {
    int64_t const* const row = (int64_t const*)offsets.data + 2 * n;
    double const root = ((double const*)roots.data)[n];
    double const room = ball_level - ball_at((int)n % nx, 8, (int)n / nx);
    CHECK(row[2] - row[0] == (room >= 0 ? 2 : 0));
    CHECK(room >= 0 ? fabs(root - (8 - sqrt(room))) <= 0.25 : isnan(root));
  }
  isoblock_mesh* middle;
  OK(isoblock_mesh_problem(mesh, 7 + 9 * nx, &middle));
  CHECK(counts_of(middle).vertex_count == 2);

  isoblock_mesh* no_mesh;
  isoblock_domain* no_domain;
  isoblock_field* no_field;
  REFUSED("isoblock_field_batch", isoblock_extract(NULL, columns, first, &ball_level, 1, NULL, &no_mesh));
  REFUSED("problem must", isoblock_mesh_problem(mesh, roots.rows, &no_mesh));
  REFUSED("of a batch", isoblock_mesh_problem_offsets(middle, ISOBLOCK_HOST, &offsets));
  REFUSED("of a batch", isoblock_mesh_first_roots(middle, ISOBLOCK_HOST, &roots));
  REFUSED("not be of a batch", isoblock_domain_batch(columns, counts, 1, &no_domain));
  REFUSED("axis_count", isoblock_field_batch(first, strides, 4, &no_field));

  isoblock_mesh_destroy(middle);
  isoblock_mesh_destroy(mesh);
  isoblock_field_destroy(field);
  isoblock_field_destroy(first);
  isoblock_domain_destroy(columns);
  isoblock_domain_destroy(column);
  isoblock_context_destroy(context);
  return 0;
}
