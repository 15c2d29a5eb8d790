// A disc on two stitched levels, in blocks that are spread over ranks. Of three ranks, the last has none.

#include "check.h"

#include <isoblock/c/mpi.h>

enum { side = 16, block_count = 2 };

static isoblock_axis const nodes[] = {{side + 1, 0, 1.0 / side, NULL}, {side + 1, 0, 1.0 / side, NULL}};
static isoblock_block const all_blocks[block_count] = {{{0, 0}, {side, side}, 0}, {{0, 8}, {side, side}, 1}};
static double const radius = 0.3;
static int rank, ranks;

typedef struct {
  isoblock_domain* domain;
  isoblock_field* field;
} Scene;

/// The distance from a point on the lower wall, near the periodic seam.
static Scene make_scene(isoblock_context const* context, int own_rank, int rank_count) {
  static double values[block_count][side][side];
  isoblock_block blocks[block_count];
  isoblock_samples arrays[block_count];
  int count = 0;
  for (int b = own_rank; b < block_count; b += rank_count) {
    isoblock_block const block = blocks[count] = all_blocks[b];
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        double const cells = side << block.level;
        values[b][j][i] =
            hypot(remainder((i + 0.5) / cells - 0.1, 1), ((double)block.lower[1] + j + 0.5) / cells);
      }
    }
    arrays[count++] = (isoblock_samples){values[b], {side, side}, {1, side}, {0, block.lower[1]}};
  }
  isoblock_block_layout layout = isoblock_default_block_layout();
  layout.seams = ISOBLOCK_SEAMS_STITCHED;
  layout.boundaries[0] = ISOBLOCK_BOUNDARY_PERIODIC;
  layout.boundaries[1] = ISOBLOCK_BOUNDARY_CLOSED;
  Scene scene;
  OK(isoblock_blocks_create(context, 2, nodes, count ? blocks : NULL, count, &layout, &scene.domain));
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, count ? arrays : NULL, count, &scene.field));
  return scene;
}

static void the_half_disc_is_one_closed_component(isoblock_mesh const* mesh, Scene scene) {
  isoblock_components* components;
  isoblock_table own, gathered;
  isoblock_measures measures;
  double mean = 0;
  OK(isoblock_measure(NULL, scene.domain, scene.field, radius, ISOBLOCK_INSIDE_BELOW, &measures));
  NEAR(measures.volume, PI * radius * radius / 2, 0.003);
  OK(isoblock_find_components(mesh, &components));
  OK(isoblock_components_table(components, &own));
  OK(isoblock_gather_table(components, &gathered));
  OK(isoblock_component_means(components, "distance", &mean, 1));
  CHECK(own.global_count == 1 && own.row_count == 1 && gathered.row_count == (rank == 0));
  CHECK(own.rows[0].closed && mean > radius / 2 && mean < radius);
  NEAR(own.rows[0].volume, measures.volume, 1e-6);
  isoblock_components_destroy(components);
}

static long size_of(char const* path) {
  FILE* const file = fopen(path, "rb");
  CHECK(file != NULL && fseek(file, 0, SEEK_END) == 0);
  long const size = ftell(file);
  fclose(file);
  return size;
}

static void every_rank_writes_and_measures_the_whole(Scene part, Scene whole) {
  isoblock_mesh *const own = mesh_of(part.domain, part.field, radius, NULL), *gathered;
  isoblock_mesh* const expected = mesh_of(whole.domain, whole.field, radius, NULL);
  double length, expected_length;
  OK(isoblock_mesh_measure(own, &length));
  OK(isoblock_mesh_measure(expected, &expected_length));
  NEAR(length, expected_length, 1e-12);
  OK(isoblock_gather(own, &gathered));
  OK(isoblock_write("parts.vtp", own));
  OK(isoblock_write("gathered.vtp", gathered));
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    OK(isoblock_write("whole.vtp", expected));
    CHECK(size_of("parts.vtp") == size_of("whole.vtp") && size_of("gathered.vtp") == size_of("whole.vtp"));
  }
  OK(isoblock_write_with("small.vtp", own, "compress = true"));
  CHECK(rank > 0 || size_of("small.vtp") < size_of("whole.vtp"));
  REFUSED("compress", isoblock_write_with("small.vtp", own, "compres = true"));
  if (isoblock_write_with("parts.png", own, "picture.size = [200, 100]") == ISOBLOCK_OK) {
    if (rank == 0) OK(isoblock_write_with("whole.png", expected, "picture.size = [200, 100]"));
    CHECK(rank > 0 || size_of("parts.png") == size_of("whole.png"));
  } else {
    CHECK(strstr(isoblock_message(), "no libpng"));
  }
  if (ranks > 1) REFUSED("path", isoblock_write(rank == 0 ? "one.vtp" : "other.vtp", own));
}

/// Rank 0 has the upper half of a periodic cube. One box lies across the seam in x, and one on each rank.
static void tables_and_means_have_one_order(isoblock_context const* context) {
  static double inside[12][4][4], height[12][4][4];
  for (int k = 0; k < 12; ++k) {
    for (int n = 0; n < 16; ++n) {
      int const j = n / 4, i = n % 4;
      inside[k][j][i] = (k % 6 == 1 || k % 6 == 2) && (j == 1 || j == 2) && (i == 0 || i == 3);
      height[k][j][i] = k + 0.5;
    }
  }
  isoblock_axis const corners[] = {{5, 0, 1, NULL}, {5, 0, 1, NULL}, {13, 0, 1, NULL}};
  isoblock_block const block = {{0, 0, rank == 0 && ranks > 1 ? 6 : 0}, {4, 4, ranks > 1 ? 6 : 12}, 0};
  isoblock_block_layout layout = isoblock_default_block_layout();
  layout.boundaries[0] = layout.boundaries[1] = layout.boundaries[2] = ISOBLOCK_BOUNDARY_PERIODIC;
  isoblock_samples array = {inside, {4, 4, 12}, {1, 4, 16}, {0}};
  isoblock_domain* domain;
  isoblock_field *field, *heights;
  OK(isoblock_blocks_create(context, 3, corners, &block, rank < 2, &layout, &domain));
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, rank < 2, &field));
  array.data = height;
  OK(isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, rank < 2, &heights));
  isoblock_named_field const carried = {"z", heights};
  isoblock_options options = isoblock_default_options();
  options.inside = ISOBLOCK_INSIDE_ABOVE;
  options.edges = 1;
  options.carried = &carried;
  options.carried_count = 1;
  isoblock_mesh* meshes[2] = {mesh_of(domain, field, 0.5, &options)};
  OK(isoblock_gather(meshes[0], &meshes[1]));
  for (int m = 0; m < (rank == 0 ? 2 : 1); ++m) {
    isoblock_components* components;
    isoblock_table table;
    double means[2];
    OK(isoblock_find_components(meshes[m], &components));
    OK(isoblock_gather_table(components, &table));
    OK(isoblock_component_means(components, "z", means, 2));
    CHECK(table.global_count == 2);
    for (int n = 0; n < table.row_count; ++n) {
      NEAR(table.rows[n].volume, 17.0 / 3, 1e-12);
      NEAR(means[n], table.rows[n].centroid[2], 1e-9);
    }
    isoblock_components_destroy(components);
  }
}

static void a_mistake_on_one_rank_is_reported_on_all(isoblock_context const* context, Scene scene) {
  int const errs = rank == ranks - 1;
  isoblock_domain* domain;
  isoblock_mesh* mesh;
  isoblock_series* series;
  isoblock_measures measures;
  isoblock_axis const bad_nodes[] = {{side + 1, 0, errs ? 0 : 1, NULL}, nodes[1]};
  REFUSED("blocks", isoblock_blocks_create(context, 2, nodes, NULL, errs, NULL, &domain));
  REFUSED("spacing", isoblock_blocks_create(context, 2, bad_nodes, NULL, 0, NULL, &domain));
  double const with_ghosts[] = {-1, 0, 1, 2, 3};
  isoblock_axis const listed = {5, 0, 0, with_ghosts};
  isoblock_block const cell = {{rank}, {ranks == 1 ? 2 : 1}, 0};
  REFUSED("ghosts", isoblock_blocks_create(context, 1, &listed, &cell, rank < 2, NULL, &domain));
  REFUSED("field", isoblock_extract(NULL, scene.domain, errs ? NULL : scene.field, &radius, 1, NULL, &mesh));
  REFUSED("mesh", isoblock_extract(NULL, scene.domain, scene.field, &radius, 1, NULL, errs ? NULL : &mesh));
  REFUSED("inside", isoblock_measure(NULL, scene.domain, scene.field, radius, errs ? 7 : 0, &measures));
  REFUSED("path", isoblock_series_create(context, errs ? NULL : "ranks/run.pvd", &series));
}

typedef struct {
  char const* text;
  double parameter, level;
  char const* names[2];
  int carried_count, normals, edges, cells;
  isoblock_inside inside;
  isoblock_number real;
} Arguments;

/// The field named "x" is carried as the formula of that text, and so on.
static isoblock_status extract_with(Scene scene, Arguments const* call, isoblock_mesh** mesh) {
  char const* const texts[] = {call->text, call->names[0], call->names[1]};
  isoblock_parameter const parameter = {"c", call->parameter};
  isoblock_named_field const stored = {"u", scene.field};
  isoblock_field* fields[3];
  for (int n = 0; n < 3; ++n) {
    isoblock_formula* formula;
    OK(isoblock_formula_create(texts[n], &parameter, 1, &stored.name, 1, &formula));
    OK(isoblock_formula_field(formula, ISOBLOCK_FLOAT64, &stored, 1, &fields[n]));
    isoblock_formula_destroy(formula);
  }
  isoblock_named_field const carried[] = {{call->names[0], fields[1]}, {call->names[1], fields[2]}};
  isoblock_options options = isoblock_default_options();
  options.carried = carried;
  options.carried_count = call->carried_count;
  options.normals = call->normals;
  options.edges = call->edges;
  options.cells = call->cells;
  options.inside = call->inside;
  options.real = call->real;
  isoblock_status const status =
      isoblock_extract(NULL, scene.domain, fields[0], &call->level, 1, &options, mesh);
  for (int n = 0; n < 3; ++n) isoblock_field_destroy(fields[n]);
  return status;
}

static void a_difference_in_any_argument_is_an_error_on_all(isoblock_context const* context, Scene scene) {
  Arguments const usual = {"u - c", radius, 0, {"u", "u + x"},        2,
                           0,       0,      0, ISOBLOCK_INSIDE_BELOW, ISOBLOCK_FLOAT32};
  enum { changes = 10 };
  Arguments changed[changes + 1];
  for (int n = 0; n <= changes; ++n) changed[n] = usual;
  changed[0].text = "u + c";
  changed[1].parameter = 0.2;
  changed[2].level = 0.01;
  changed[3].names[1] = "u + y";
  changed[4].carried_count = 1;
  changed[5].normals = changed[6].edges = changed[7].cells = 1;
  changed[8].inside = ISOBLOCK_INSIDE_ABOVE;
  changed[9].real = ISOBLOCK_FLOAT64;
  isoblock_mesh *mesh, *gathered;
  for (int odd_rank = 0; odd_rank < ranks; ++odd_rank) {
    for (int n = 0; n < changes; ++n)
      REFUSED("every rank", extract_with(scene, rank == odd_rank ? &changed[n] : &usual, &mesh));
  }

  // The order of carried fields is no difference.
  changed[changes].names[0] = usual.names[1];
  changed[changes].names[1] = usual.names[0];
  OK(extract_with(scene, rank == 1 ? &changed[changes] : &usual, &mesh));
  OK(isoblock_gather(mesh, &gathered));
  isoblock_array distances;
  OK(isoblock_mesh_attribute(gathered, "u", ISOBLOCK_HOST, &distances));
  for (int64_t n = 0; n < distances.rows; ++n) CHECK(((double const*)distances.data)[n] < radius + 1e-9);

  isoblock_series* series;
  isoblock_measures measures;
  OK(isoblock_series_create(context, "differing/run.pvd", &series));
  REFUSED("time", isoblock_series_append(series, rank, mesh));
  REFUSED("every rank",
          isoblock_measure(NULL, scene.domain, scene.field, rank, ISOBLOCK_INSIDE_BELOW, &measures));
  REFUSED("every rank", isoblock_measure(NULL, scene.domain, scene.field, 0, rank == 0, &measures));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  isoblock_context *spread, *alone;
  isoblock_context_options where = isoblock_default_context_options();
  isoblock_set_communicator(&where, MPI_COMM_NULL);
  REFUSED("communicator", isoblock_context_create(&where, &spread));
  isoblock_set_communicator(&where, comm);
  OK(isoblock_context_create(&where, &spread));
  MPI_Comm_free(&comm);
  OK(isoblock_context_create(NULL, &alone));

  Scene const part = make_scene(spread, rank, ranks), whole = make_scene(alone, 0, 1);
  a_mistake_on_one_rank_is_reported_on_all(spread, part);
  every_rank_writes_and_measures_the_whole(part, whole);
  tables_and_means_have_one_order(spread);
  if (ranks > 1) a_difference_in_any_argument_is_an_error_on_all(spread, part);
  isoblock_named_field const carried = {"distance", part.field};
  isoblock_options options = isoblock_default_options();
  options.edges = 1;
  isoblock_mesh* const expected = mesh_of(whole.domain, whole.field, radius, &options);
  options.carried = &carried;
  options.carried_count = 1;
  isoblock_mesh *const mesh = mesh_of(part.domain, part.field, radius, &options), *gathered;
  the_half_disc_is_one_closed_component(mesh, part);
  OK(isoblock_gather(mesh, &gathered));
  CHECK(counts_of(gathered).vertex_count == (rank == 0 ? counts_of(expected).vertex_count : 0));
  uint64_t fingerprint;
  OK(isoblock_fingerprint(mesh, &fingerprint));
  CHECK(fingerprint == take_fingerprint(expected));

  // The handles outlive MPI, and some are never destroyed.
  MPI_Finalize();
  REFUSED("MPI", isoblock_fingerprint(mesh, &fingerprint));
  isoblock_mesh_destroy(mesh);
  isoblock_domain_destroy(part.domain);
  isoblock_context_destroy(spread);
  return 0;
}
