#pragma once

// Stands in for AMReX's header of this name: the calls that the recipe makes. The includer defines
// AMREX_SPACEDIM, as AMReX's build does.

#include <mpi.h>

#include <array>
#include <vector>

namespace amrex {

using Real = double;
template <class T>
using Vector = std::vector<T>;

struct Box {
  std::array<int, 3> first;
  std::array<int, 3> lengths;

  [[nodiscard]] int smallEnd(int axis) const { return first.at(axis); }
  [[nodiscard]] int length(int axis) const { return lengths.at(axis); }
};

/// The unit cube, periodic in x.
struct Geometry {
  Box cells;

  [[nodiscard]] Box const& Domain() const { return cells; }
  [[nodiscard]] static Real ProbLo(int /*axis*/) { return 0; }
  [[nodiscard]] Real CellSize(int axis) const { return 1.0 / cells.length(axis); }
  [[nodiscard]] static bool isPeriodic(int axis) { return axis == 0; }
};

struct FArrayBox {
  Box valid;
  Box with_ghosts;
  std::vector<Real> values;  ///< Of two components, with x fastest.

  [[nodiscard]] Box const& box() const { return with_ghosts; }
  [[nodiscard]] Real const* dataPtr(int component) const {
    return values.data() + component * values.size() / 2;
  }
};

struct Arena {
  bool on_device = false;

  [[nodiscard]] bool isDeviceAccessible() const { return on_device; }
};

class MFIter;

struct MultiFab {
  std::vector<FArrayBox> own;
  bool on_cells = true;
  Arena memory;

  [[nodiscard]] Arena const* arena() const { return &memory; }
  [[nodiscard]] bool is_cell_centered() const { return on_cells; }
  FArrayBox const& operator[](MFIter const& box) const;
};

class MFIter {
 public:
  explicit MFIter(MultiFab const& data) : data_(data) {}

  void operator++() { ++number_; }
  [[nodiscard]] bool isValid() const { return number_ < data_.own.size(); }
  [[nodiscard]] Box validbox() const { return data_.own[number_].valid; }

 private:
  friend struct MultiFab;
  MultiFab const& data_;
  std::size_t number_ = 0;
};

inline FArrayBox const& MultiFab::operator[](MFIter const& box) const { return own[box.number_]; }

namespace Gpu {
inline void streamSynchronize() {}
}  // namespace Gpu

namespace ParallelDescriptor {
inline MPI_Comm Communicator() { return MPI_COMM_WORLD; }
}  // namespace ParallelDescriptor

}  // namespace amrex
