#pragma once

#include <Kokkos_Core.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstdint>

// A phase-field solver that knows nothing of isoblock. In units of one cell,
//     dc/dt = laplacian(c^3 - c - stiffness * laplacian(c)),
// by forward Euler on a periodic cube, which is cut into slabs along z. A cell's arithmetic depends on its
// place in the cube alone, so the field has the same bits for any number of ranks.
namespace droplets {

/// Indexed (z, y, x), with a ghost plane at either end of z.
using Field = Kokkos::View<double***, Kokkos::LayoutRight>;

/// Forward Euler is stable up to 2 / (12 (2 + 12 stiffness)), which is at least 0.0208.
inline constexpr double time_step = 0.015;

KOKKOS_FORCEINLINE_FUNCTION double laplacian(Field const& f, int points, int k, int j, int i) {
  int const last = points - 1;
  return f(k, j, i == 0 ? last : i - 1) + f(k, j, i == last ? 0 : i + 1) + f(k, j == 0 ? last : j - 1, i) +
         f(k, j == last ? 0 : j + 1, i) + f(k - 1, j, i) + f(k + 1, j, i) - 6 * f(k, j, i);
}

/// Droplets of random size, one near each site of a lattice, in a supersaturated mixture.
struct Seed {
  Field c;
  int points;
  int first_plane;

  /// A number in [0, 1) for each site and purpose.
  KOKKOS_FUNCTION static double random(int site, int purpose) {
    auto bits = static_cast<std::uint64_t>(site) * 4 + static_cast<std::uint64_t>(purpose) + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31U) * 0x9e3779b97f4a7c15U;
    return static_cast<double>(bits >> 11U) * 0x1p-53;
  }

  KOKKOS_FUNCTION void operator()(int k, int j, int i) const {
    int const sites = points < 8 ? 1 : Kokkos::max(2, points / 12);
    double const pitch = static_cast<double>(points) / sites;
    int const cell[3] = {i, j, first_plane + k - 1};
    double depth = -pitch;  // within the nearest droplet
    for (int near = 0; near < 27; ++near) {
      int place[3] = {};
      int site = 0;
      for (int a = 0, rest = near; a < 3; ++a, rest /= 3) {
        place[a] = static_cast<int>(Kokkos::round(cell[a] / pitch)) + rest % 3 - 1;
        site = site * sites + (place[a] + sites) % sites;
      }
      double squares = 0;
      for (int a = 0; a < 3; ++a) {
        // On a cell's centre, so that even the smallest droplet holds a sample.
        double const centre = Kokkos::floor((place[a] + 0.4 * (random(site, a) - 0.5)) * pitch);
        squares += (cell[a] - centre) * (cell[a] - centre);
      }
      depth = Kokkos::max(depth, (0.18 + 0.2 * random(site, 3)) * pitch - Kokkos::sqrt(squares));
    }
    c(k, j, i) = 0.1 + 0.9 * Kokkos::tanh(depth * Kokkos::max(1.0, 24.0 / points));
  }
};

struct Potential {
  Field c;
  Field potential;
  int points;
  double stiffness;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int k, int j, int i) const {
    double const here = c(k, j, i);
    potential(k, j, i) = here * (here * here - 1) - stiffness * laplacian(c, points, k, j, i);
  }
};

struct Diffuse {
  Field c;
  Field potential;
  int points;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int k, int j, int i) const {
    c(k, j, i) += time_step * laplacian(potential, points, k, j, i);
  }
};

class CahnHilliard {
 public:
  /// Where ranks outnumber planes, the last ranks get none.
  CahnHilliard(MPI_Comm comm, int points) : comm_(comm), points_(points) {
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    ranks = std::min(ranks, points);
    if (rank >= ranks) return;
    first_plane_ = points * rank / ranks;
    planes_ = points * (rank + 1) / ranks - first_plane_;
    below_ = (rank + ranks - 1) % ranks;
    above_ = (rank + 1) % ranks;
    c_ = Field("droplets::c", planes_ + 2, points, points);
    potential_ = Field("droplets::potential", planes_ + 2, points, points);
    leaving_ = Plane("droplets::leaving", points * points);
    arriving_ = Plane("droplets::arriving", points * points);
    for_each_cell("droplets::seed", Seed{c_, points, first_plane_});
  }

  void step() {
    if (planes_ == 0) return;
    // A coarse cube gets a thinner interface, or its droplets would dissolve at once.
    double const resolution = std::min(1.0, points_ / 24.0);
    fill_ghosts(c_);
    for_each_cell("droplets::potential", Potential{c_, potential_, points_, 0.5 * resolution * resolution});
    fill_ghosts(potential_);
    for_each_cell("droplets::diffuse", Diffuse{c_, potential_, points_});
  }

  /// About +1 in the droplets and -1 outside. Its ghost planes are stale between steps.
  [[nodiscard]] Field const& concentration() const { return c_; }
  [[nodiscard]] int first_plane() const { return first_plane_; }
  [[nodiscard]] int planes() const { return planes_; }

 private:
  using Plane = Kokkos::View<double*, Kokkos::HostSpace>;

  template <class Body>
  void for_each_cell(char const* label, Body const& body) const {
    using Cells = Kokkos::MDRangePolicy<Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>,
                                        Kokkos::IndexType<int>>;
    Kokkos::parallel_for(label, Cells({1, 0, 0}, {planes_ + 1, points_, points_}, {1, 2, 64}), body);
  }

  void fill_ghosts(Field const& field) const {
    shift(field, 1, below_, planes_ + 1, above_);
    shift(field, planes_, above_, 0, below_);
  }

  void shift(Field const& field, int plane, int to_rank, int ghost, int from_rank) const {
    int const size = points_ * points_;
    auto const at = [&](std::int64_t k) { return Kokkos::View<double*>(field.data() + k * size, size); };
    Kokkos::deep_copy(leaving_, at(plane));
    MPI_Sendrecv(leaving_.data(), size, MPI_DOUBLE, to_rank, 0, arriving_.data(), size, MPI_DOUBLE, from_rank,
                 0, comm_, MPI_STATUS_IGNORE);
    Kokkos::deep_copy(at(ghost), arriving_);
  }

  MPI_Comm comm_;
  int points_;
  int first_plane_ = 0;
  int planes_ = 0;
  int below_ = 0;
  int above_ = 0;
  Field c_;
  Field potential_;
  Plane leaving_;
  Plane arriving_;
};

}  // namespace droplets
