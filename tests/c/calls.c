// Each kind of domain, field and result, from C99.

#include "check.h"

static isoblock_context* context;
static isoblock_domain* grid;
static isoblock_field* ball;
static uint64_t ball_fingerprint;

static void every_type_gives_the_same_surface(void) {
  void* const data = malloc(8 * samples);
  double const* const values = ball_values();
#define TRY(constant, T)                                                                 \
  {                                                                                      \
    for (int n = 0; n < samples; ++n) ((T*)data)[n] = (T)fmin(values[n], 100);           \
    isoblock_field* const field = packed_field(constant, ISOBLOCK_HOST, data);           \
    CHECK(take_fingerprint(mesh_of(grid, field, ball_level, NULL)) == ball_fingerprint); \
    isoblock_field_destroy(field);                                                       \
  }
  TRY(ISOBLOCK_INT8, int8_t);
  TRY(ISOBLOCK_UINT8, uint8_t);
  TRY(ISOBLOCK_INT16, int16_t);
  TRY(ISOBLOCK_UINT16, uint16_t);
  TRY(ISOBLOCK_INT32, int32_t);
  TRY(ISOBLOCK_UINT32, uint32_t);
  TRY(ISOBLOCK_INT64, int64_t);
  TRY(ISOBLOCK_UINT64, uint64_t);
  TRY(ISOBLOCK_FLOAT32, float);
  free(data);
}

static void strided_samples_are_read_in_place(void) {
  static float cells[nx][ny][nz][2];
  isoblock_samples const array = {&cells[0][ny - 1][0][1], {nx, ny, nz}, {2 * ny * nz, -2 * nz, 2}, {0}};
  isoblock_field* field;
  OK(isoblock_field_create(ISOBLOCK_FLOAT32, ISOBLOCK_HOST, &array, 1, &field));
  isoblock_mesh* const nothing = mesh_of(grid, field, ball_level, NULL);
  CHECK(counts_of(nothing).vertex_count == 0 && host_array(nothing, ISOBLOCK_SIMPLICES_FROM_ONE).rows == 0);
  for (int n = 0; n < samples; ++n) {
    int const i = n % nx, j = n / nx % ny, k = n / (nx * ny);
    cells[i][ny - 1 - j][k][1] = (float)ball_at(i, j, k);
  }
  CHECK(take_fingerprint(mesh_of(grid, field, ball_level, NULL)) == ball_fingerprint);
  isoblock_mesh_destroy(nothing);
  isoblock_field_destroy(field);
}

static void expect_volume(isoblock_domain* domain, double times_the_balls) {
  isoblock_measures plain, measures;
  OK(isoblock_measure(NULL, grid, ball, ball_level, ISOBLOCK_INSIDE_BELOW, &plain));
  OK(isoblock_measure(NULL, domain, ball, ball_level, ISOBLOCK_INSIDE_BELOW, &measures));
  NEAR(plain.volume, 4 * PI / 3 * pow(5.5, 3), 25);
  NEAR(plain.moment[2] / plain.volume, 9, 0.01);
  NEAR(measures.volume / plain.volume, times_the_balls, 1e-9);
  isoblock_domain_destroy(domain);
}

static void grids_place_their_nodes(void) {
  double falling[ny];
  for (int j = 0; j < ny; ++j) falling[j] = -3.0 * j;
  isoblock_axis const axes[] = {{nx, 1, 2, NULL}, {ny, 0, 0, falling}, {nz, 0, 1, NULL}};
  isoblock_domain* domain;
  OK(isoblock_grid_create(context, 3, axes, &domain));
  expect_volume(domain, 6);

  // A shear, in which each coordinate is the same array with other strides.
  float ramp[128];
  for (int n = 0; n < 128; ++n) ramp[n] = (float)n;
  isoblock_samples const coordinates[] = {{ramp, {nx, ny, nz}, {2, 1, 0}, {0}},
                                          {ramp, {nx, ny, nz}, {0, 1, 0}, {0}},
                                          {ramp, {nx, ny, nz}, {1, 0, 2}, {0}}};
  isoblock_field* nodes;
  OK(isoblock_field_create(ISOBLOCK_FLOAT32, ISOBLOCK_HOST, coordinates, 3, &nodes));
  OK(isoblock_curvilinear_create(context, nodes, &domain));
  isoblock_field_destroy(nodes);
  expect_volume(domain, 4);
}

static void a_map_bends_a_line_into_a_circle(void) {
  double const radii[] = {1, 2, 3};
  isoblock_axis const axes[] = {{3, 1, 1, NULL}, {201, 0, PI / 100, NULL}};
  isoblock_samples const array = {radii, {3, 201}, {1, 0}, {0}};
  isoblock_domain *flat, *polar;
  isoblock_field* radius;
  OK(isoblock_grid_create(context, 2, axes, &flat));
  OK(isoblock_domain_mapped(flat, ISOBLOCK_MAP_CYLINDRICAL, &polar));
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, 1, &radius));
  isoblock_mesh* const circle = mesh_of(polar, radius, 2.5, NULL);
  isoblock_domain_destroy(flat);
  isoblock_domain_destroy(polar);
  isoblock_field_destroy(radius);
  double length;
  OK(isoblock_mesh_measure(circle, &length));
  NEAR(length, 5 * PI, 0.01);
  isoblock_mesh_destroy(circle);
}

static void roots_have_directions(void) {
  int16_t const values[] = {-1, 3, -1};
  isoblock_axis const axis = {3, 10, 2, NULL};
  isoblock_samples const array = {values, {3}, {1}, {0}};
  isoblock_domain* line;
  isoblock_field* field;
  OK(isoblock_grid_create(context, 1, &axis, &line));
  OK(isoblock_field_create(ISOBLOCK_INT16, ISOBLOCK_HOST, &array, 1, &field));
  isoblock_mesh* const mesh = mesh_of(line, field, 0, NULL);
  float const* const roots = host_array(mesh, ISOBLOCK_VERTICES).data;
  int8_t const* const directions = host_array(mesh, ISOBLOCK_DIRECTIONS).data;
  CHECK(counts_of(mesh).vertex_count == 2 && roots[0] == 10.5F && roots[1] == 13.5F);
  CHECK(directions[0] == 1 && directions[1] == -1);
  isoblock_mesh_destroy(mesh);
  isoblock_field_destroy(field);
  isoblock_domain_destroy(line);
}

static isoblock_mesh* two_shells(isoblock_extractor* extractor) {
  double const levels[] = {12.25, ball_level};
  isoblock_named_field const carried = {"square", ball};
  isoblock_options options = isoblock_default_options();
  options.real = ISOBLOCK_FLOAT64;
  options.normals = options.edges = options.cells = 1;
  options.carried = &carried;
  options.carried_count = 1;
  isoblock_mesh* mesh;
  OK(isoblock_extract(extractor, grid, ball, levels, 2, &options, &mesh));
  return mesh;
}

static void a_mesh_outlives_its_extractors_next_calls(void) {
  isoblock_extractor* extractor;
  OK(isoblock_extractor_create(&extractor));
  isoblock_mesh* const mesh = two_shells(extractor);
  double const* const vertices = host_array(mesh, ISOBLOCK_VERTICES).data;
  for (int call = 0; call < 3; ++call) {
    isoblock_mesh* other;
    double const level = 5.5 + call;
    OK(isoblock_extract(extractor, grid, ball, &level, 1, NULL, &other));
    isoblock_mesh_destroy(other);
  }
  isoblock_extractor_destroy(extractor);

  isoblock_counts const counts = counts_of(mesh);
  isoblock_level_range outer;
  isoblock_array square;
  OK(isoblock_mesh_level(mesh, 1, &outer));
  OK(isoblock_mesh_attribute(mesh, "square", ISOBLOCK_HOST, &square));
  CHECK(counts.dimension == 3 && counts.level_count == 2 && outer.level == ball_level);
  CHECK(outer.first_vertex > 0 && outer.first_vertex + outer.vertex_count == counts.vertex_count);
  CHECK(outer.first_simplex + outer.simplex_count == counts.simplex_count);
  CHECK(host_array(mesh, ISOBLOCK_VERTICES).data == vertices && square.rows == counts.vertex_count);
  double const* const normals = host_array(mesh, ISOBLOCK_NORMALS).data;
  for (int64_t v = 0; v < counts.vertex_count; ++v) {
    double const level = v < outer.first_vertex ? 12.25 : ball_level;
    double outwards = 0;
    for (int a = 0; a < 3; ++a) outwards += (vertices[3 * v + a] - 7 - a) * normals[3 * v + a];
    NEAR(outwards, sqrt(level), 0.05);
    NEAR(((double const*)square.data)[v], level, 1e-9);
  }
  int32_t const* const from_zero = host_array(mesh, ISOBLOCK_SIMPLICES).data;
  int32_t const* const from_one = host_array(mesh, ISOBLOCK_SIMPLICES_FROM_ONE).data;
  for (int64_t n = 0; n < 3 * counts.simplex_count; ++n) CHECK(from_one[n] == from_zero[n] + 1);
  CHECK(host_array(mesh, ISOBLOCK_EDGE_IDS).type == ISOBLOCK_INT64);
  CHECK(host_array(mesh, ISOBLOCK_WEIGHTS).type == ISOBLOCK_FLOAT64);
  CHECK(host_array(mesh, ISOBLOCK_CELL_IDS).rows == counts.simplex_count);
  isoblock_mesh_destroy(mesh);
}

static void components_are_listed_labelled_and_kept(void) {
  isoblock_mesh* mesh = two_shells(NULL);
  isoblock_level_range inner;
  isoblock_components* shells;
  OK(isoblock_mesh_level(mesh, 0, &inner));
  OK(isoblock_find_components(mesh, &shells));
  isoblock_mesh_destroy(mesh);
  isoblock_table table;
  double means[2];
  OK(isoblock_components_table(shells, &table));
  OK(isoblock_component_means(shells, "square", means, 2));
  CHECK(table.row_count == 2 && table.global_count == 2);
  for (int n = 0; n < 2; ++n) {
    isoblock_component const* const row = &table.rows[n];
    CHECK(row->closed && row->euler_number == 2 && row->level_index == n && !row->wraps[0]);
    NEAR(row->centroid[1], 8, 0.01);
    NEAR(row->upper[2] - row->lower[2], n == 0 ? 7 : 11, 0.1);
    NEAR(means[n], n == 0 ? 12.25 : ball_level, 1e-6);
    isoblock_array labels;
    OK(isoblock_components_labels(shells, n, ISOBLOCK_HOST, &labels));
    for (int64_t v = 0; v < labels.rows; ++v)
      CHECK(((int32_t const*)labels.data)[v] == n + (v >= inner.vertex_count));
  }
  isoblock_size_range const small = {0, 300, 0, INFINITY};
  OK(isoblock_keep_components(shells, &small, &mesh));
  CHECK(counts_of(mesh).vertex_count == inner.vertex_count);
  isoblock_mesh_destroy(mesh);
  isoblock_components_destroy(shells);
}

static void files_are_written(void) {
  isoblock_mesh* const mesh = two_shells(NULL);
  OK(isoblock_write("shells.stl", mesh));
  CHECK(strstr(isoblock_warnings(), "square"));
  FILE* const file = fopen("shells.stl", "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0 && ftell(file) == 84 + 50 * counts_of(mesh).simplex_count);
  fclose(file);
  isoblock_series* series;
  isoblock_array times;
  OK(isoblock_series_create(context, "calls/run.pvd", &series));
  OK(isoblock_series_append(series, 1, mesh));
  OK(isoblock_series_append(series, 2.5, mesh));
  CHECK(isoblock_warnings()[0] == '\0');
  OK(isoblock_series_times(series, &times));
  CHECK(times.rows == 2 && ((double const*)times.data)[1] == 2.5);
  isoblock_series_destroy(series);
  isoblock_mesh_destroy(mesh);
}

static void a_formula_follows_its_parameters(void) {
  isoblock_parameter const parameters[] = {{"x0", 6}};
  isoblock_formula* formula;
  isoblock_field *before, *after;
  OK(isoblock_formula_create("(x - x0)**2 + (y - 8)**2 + (z - 9)**2", parameters, 1, NULL, 0, &formula));
  OK(isoblock_formula_field(formula, ISOBLOCK_FLOAT32, NULL, 0, &before));
  OK(isoblock_formula_set(formula, "x0", 7));
  OK(isoblock_formula_field(formula, ISOBLOCK_FLOAT64, NULL, 0, &after));
  isoblock_formula_destroy(formula);
  isoblock_measures measures;
  OK(isoblock_measure(NULL, grid, before, ball_level, ISOBLOCK_INSIDE_BELOW, &measures));
  NEAR(measures.moment[0] / measures.volume, 6, 0.01);
  CHECK(take_fingerprint(mesh_of(grid, after, ball_level, NULL)) == ball_fingerprint);
  isoblock_field_destroy(before);
  isoblock_field_destroy(after);
}

static void a_formula_of_stored_fields_is_extracted_and_carried(void) {
  int8_t const three = 3;
  isoblock_samples const everywhere = {&three, {nx, ny, nz}, {0}, {0}};
  isoblock_field *constant, *derived;
  OK(isoblock_field_create(ISOBLOCK_INT8, ISOBLOCK_HOST, &everywhere, 1, &constant));
  char const* const names[] = {"a", "unused", "b"};
  isoblock_named_field const inputs[] = {{"b", constant}, {"a", ball}};
  isoblock_formula* formula;
  OK(isoblock_formula_create("a - b + where(x > 100, x, 0)", NULL, 0, names, 3, &formula));
  OK(isoblock_formula_field(formula, ISOBLOCK_FLOAT64, inputs, 2, &derived));
  isoblock_formula_destroy(formula);
  isoblock_field_destroy(constant);
  CHECK(take_fingerprint(mesh_of(grid, derived, ball_level - 3, NULL)) == ball_fingerprint);

  isoblock_named_field const carried = {"derived", derived};
  isoblock_options options = isoblock_default_options();
  options.carried = &carried;
  options.carried_count = 1;
  isoblock_mesh* const mesh = mesh_of(grid, ball, ball_level, &options);
  isoblock_array values;
  OK(isoblock_mesh_attribute(mesh, "derived", ISOBLOCK_HOST, &values));
  CHECK(values.rows > 0);
  for (int64_t v = 0; v < values.rows; ++v) NEAR(((double const*)values.data)[v], ball_level - 3, 1e-9);
  isoblock_mesh_destroy(mesh);
  isoblock_field_destroy(derived);
}

/// A program from before `normals` was added has nothing there.
static void shorter_options_get_the_defaults(void) {
  isoblock_options options;
  memset(&options, 0xff, sizeof options);
  options.size = offsetof(isoblock_options, normals);
  options.inside = ISOBLOCK_INSIDE_BELOW;
  options.real = ISOBLOCK_FLOAT64;
  isoblock_mesh* const mesh = mesh_of(grid, ball, ball_level, &options);
  isoblock_array normals;
  CHECK(host_array(mesh, ISOBLOCK_VERTICES).type == ISOBLOCK_FLOAT64);
  REFUSED("without normals", isoblock_mesh_array(mesh, ISOBLOCK_NORMALS, ISOBLOCK_HOST, &normals));
  isoblock_mesh_destroy(mesh);
}

static void the_manuals_single_call_gives_the_ball(void) {
  double const* const values = ball_values();
  double const level = ball_level;

  isoblock_axis const axes[] = {{nx, 0, 1, NULL}, {ny, 0, 1, NULL}, {nz, 0, 1, NULL}};
  isoblock_samples const array = {values, {nx, ny, nz}, {1, nx, (int64_t)nx * ny}, {0}};
  isoblock_domain* domain;
  isoblock_field* field;
  isoblock_mesh* mesh;
  OK(isoblock_grid_create(context, 3, axes, &domain));
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, 1, &field));
  OK(isoblock_extract(NULL, domain, field, &level, 1, NULL, &mesh));

  CHECK(take_fingerprint(mesh) == ball_fingerprint);
  isoblock_field_destroy(field);
  isoblock_domain_destroy(domain);
}

static isoblock_number vertex_type(isoblock_domain const* domain, isoblock_options const* options) {
  isoblock_mesh* const mesh = mesh_of(domain, ball, ball_level, options);
  isoblock_number const type = host_array(mesh, ISOBLOCK_VERTICES).type;
  isoblock_mesh_destroy(mesh);
  return type;
}

static void vertices_are_double_where_float_cannot_resolve_a_cell(void) {
  isoblock_axis const axes[] = {{nx, 0, 1, NULL}, {ny, 4e7, 1, NULL}, {nz, 0, 1, NULL}};
  isoblock_domain* far;
  isoblock_mesh* mesh;
  OK(isoblock_grid_create(context, 3, axes, &far));
  isoblock_options options = isoblock_default_options();
  CHECK(vertex_type(grid, &options) == ISOBLOCK_FLOAT32);
  CHECK(vertex_type(far, &options) == ISOBLOCK_FLOAT64 && vertex_type(far, NULL) == ISOBLOCK_FLOAT64);
  options.real = ISOBLOCK_FLOAT32;
  CHECK(vertex_type(grid, &options) == ISOBLOCK_FLOAT32);
  REFUSED("cannot resolve", isoblock_extract(NULL, far, ball, &ball_level, 1, &options, &mesh));
  isoblock_options shorter = options;
  shorter.size = offsetof(isoblock_options, allows_coarse_float);
  options.allows_coarse_float = 1;
  CHECK(vertex_type(far, &options) == ISOBLOCK_FLOAT32 && vertex_type(far, &shorter) == ISOBLOCK_FLOAT32);
  isoblock_domain_destroy(far);
}

int main(void) {
  OK(isoblock_context_create(NULL, &context));
  grid = unit_grid(context);
  ball = ball_field();
  ball_fingerprint = take_fingerprint(mesh_of(grid, ball, ball_level, NULL));
  every_type_gives_the_same_surface();
  strided_samples_are_read_in_place();
  grids_place_their_nodes();
  a_map_bends_a_line_into_a_circle();
  roots_have_directions();
  a_mesh_outlives_its_extractors_next_calls();
  components_are_listed_labelled_and_kept();
  files_are_written();
  a_formula_follows_its_parameters();
  a_formula_of_stored_fields_is_extracted_and_carried();
  shorter_options_get_the_defaults();
  the_manuals_single_call_gives_the_ball();
  vertices_are_double_where_float_cannot_resolve_a_cell();

  // These are alive at exit, and Kokkos is running.
  static isoblock_extractor* extractor;
  static isoblock_mesh* mesh;
  OK(isoblock_extractor_create(&extractor));
  OK(isoblock_extract(extractor, grid, ball, &ball_level, 1, NULL, &mesh));
  return 0;
}
