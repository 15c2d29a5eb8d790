// What a rank sends for a census as ranks grow: `mpirun -np P isoblock_scaling_bodies` prints one row of the
// table in docs/scaling.md. Each rank has 64^3 cells of a periodic domain.

#include <isoblock/runtime.hpp>

#include <mpi.h>

#include <cstdio>

namespace {

namespace rt = isoblock::runtime;

int own_rank = 0;
long long bytes_sent = 0;

rt::Domain periodic_cubes(int ranks) {
  constexpr std::int64_t cells = 64;
  std::array<int, 3> shape{};
  MPI_Dims_create(ranks, 3, shape.data());
  rt::Block const own{{own_rank % shape[0] * cells, own_rank / shape[0] % shape[1] * cells,
                       own_rank / shape[0] / shape[1] * cells},
                      {cells, cells, cells}};
  rt::BlockLayout layout;
  layout.boundaries.fill(isoblock::Boundary::periodic);
  return {{},
          {{shape[0] * cells + 1}, {shape[1] * cells + 1}, {shape[2] * cells + 1}},
          {own},
          layout,
          rt::Communicator{MPI_Comm_c2f(MPI_COMM_WORLD)}};
}

void print_row(int ranks) {
  rt::Domain const domain = periodic_cubes(ranks);
  auto const field = [](std::string const& text) { return rt::formula_field(isoblock::Formula(text)); };
  std::string heading = "| Ranks |";
  std::string row = "| " + std::to_string(ranks) + " |";
  auto const column = [&](std::string const& name, std::string const& formula, bool tracks) {
    isoblock::BodyOptions options;
    options.on_all_ranks = false;
    options.overlaps = tracks;
    options.elapsed = 2;
    rt::BodyFields const fields{field(formula),         {}, {},
                                {{"mean", field("z")}}, {}, {field("1"), field("1"), field("1")}};
    rt::Census census;
    if (tracks) (void)census.take(domain, fields, 0, options);
    bytes_sent = 0;
    std::int64_t const bodies = census.take(domain, fields, 0, options).rows;
    // Rank 0 answers all the others.
    long long of_others = own_rank == 0 ? 0 : bytes_sent;
    MPI_Allreduce(MPI_IN_PLACE, &of_others, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    heading += " " + name + ": bodies, mean (rank 0) |";
    row += " " + std::to_string(bodies) + ", " + std::to_string(of_others / std::max(ranks - 1, 1)) + " (" +
           std::to_string(bytes_sent) + ") |";
  };
  std::string const waves = "cos(pi * x / 8) + cos(pi * y / 8) + cos(pi * z / 8)";
  column("Drops within ranks", "1.6 + " + waves, false);
  column("Drops across ranks", "1.6 - (" + waves + ")", false);
  column("The same, tracked", "1.6 - (" + waves + ")", true);
  column("Gyroid",
         "sin(pi*x/32) * cos(pi*y/32) + sin(pi*y/32) * cos(pi*z/32) + sin(pi*z/32) * cos(pi*x/32) - 0.1",
         false);
  if (own_rank == 0) std::printf("%s\n%s\n", heading.c_str(), row.c_str());
}

}  // namespace

/// Counts the library's payload, through MPI's profiling interface.
// NOLINTNEXTLINE(readability-identifier-naming): MPI's own name
extern "C" int MPI_Isend(void const* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                         MPI_Request* request) {
  if (dest != own_rank) bytes_sent += count;
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  {
    rt::Session const session(ranks);
    print_row(ranks);
  }
  MPI_Finalize();
}
