// Two droplets drift through a periodic channel, of which each rank holds a slab. At each step the plan in
// droplets.toml adds their surface to a series and their numbers to tables. In this folder:
//
//   gcc -std=c99 main.c $(pkg-config --cflags --libs isoblock ompi-c) && mpirun -np 2 ./a.out

#include <isoblock/c/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { cells = 32, halo = 2, padded = cells + 2 * halo, plane = padded * padded, steps = 4 };

static void check(isoblock_status status) {
  if (status == ISOBLOCK_OK) return;
  fprintf(stderr, "%s\n", isoblock_message());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/// Negative in a droplet. The channel wraps round in x.
static double droplet(double x, double y, double z, double radius) {
  x -= x > 0.5 ? 1 : x < -0.5 ? -1 : 0;
  return x * x + y * y + z * z - radius * radius;
}

/// Stands in for a solver, and never writes the halos.
static void advance(double phi[][padded][padded], int first_layer, int layers, double time) {
  for (int k = 0; k < layers; ++k) {
    for (int j = 0; j < cells; ++j) {
      for (int i = 0; i < cells; ++i) {
        double const x = (i + 0.5) / cells, y = (j + 0.5) / cells, z = (first_layer + k + 0.5) / cells;
        double const large = droplet(x - 0.5 - time, y - 0.375, z - 0.5, 0.25);
        double const small = droplet(x - 0.5 + time, y - 0.8125, z - 0.375, 0.125);
        phi[k + halo][j + halo][i + halo] = large < small ? large : small;
      }
    }
  }
}

static void report(isoblock_analysis* analysis, int step) {
  double droplets, volume;
  char const* fingerprint;
  check(isoblock_result(analysis, "droplets", "components", 0, &droplets));
  check(isoblock_result(analysis, "liquid", "volume", 0, &volume));
  check(isoblock_result_text(analysis, "droplets", "fingerprint", 0, &fingerprint));
  printf("step %d: %g droplets, volume %.4e, fingerprint %s\n", step, droplets, volume, fingerprint);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int const first_layer = cells * rank / ranks, layers = cells * (rank + 1) / ranks - first_layer;
  double(*phi)[padded][padded] = calloc(layers + 2 * halo, sizeof *phi);

  isoblock_analysis* analysis;
  check(isoblock_analysis_create_on("droplets.toml", MPI_COMM_WORLD, &analysis));
  isoblock_axis const corners = {cells + 1, 0, 1.0 / cells, NULL}, nodes[] = {corners, corners, corners};
  isoblock_block const slab = {{0, 0, first_layer}, {cells, cells, layers}, 0};
  isoblock_block_layout layout = isoblock_default_block_layout();
  layout.boundaries[0] = ISOBLOCK_BOUNDARY_PERIODIC;
  check(isoblock_publish_blocks(analysis, 3, nodes, &slab, 1, &layout, ISOBLOCK_MAP_NONE));
  isoblock_samples const array = {phi, {padded, padded, layers + 2 * halo}, {1, padded, plane}, {0}};
  int const halos[] = {halo, halo, halo};
  check(isoblock_publish_array(analysis, "phi", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, &array, halos));

  for (int step = 0; step < steps; ++step) {
    advance(phi, first_layer, layers, step / 8.0);
    check(isoblock_execute(analysis, step, step / 8.0));
    if (rank == 0) report(analysis, step);
  }

  check(isoblock_flush(analysis));
  isoblock_analysis_destroy(analysis);
  free(phi);
  MPI_Finalize();
  return 0;
}
