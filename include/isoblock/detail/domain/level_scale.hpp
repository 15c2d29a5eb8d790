#pragma once

#include <isoblock/base/lattice.hpp>
#include <isoblock/detail/domain/index_box.hpp>

#include <vector>

namespace isoblock::detail {

/// Converts boxes of cells between refinement levels. Boxes of several levels are compared on the finest.
template <int Dim>
class LevelScale {
 public:
  using Box = IndexBox<Dim>;

  LevelScale(Lattice<Dim> const& lattice, int finest) : lattice_(lattice) {
    for (int level = 0; level <= finest; ++level) {
      powers_.push_back(lattice.refinement(level));
      domains_.push_back(refined({{}, lattice.cells}, 0, level));
    }
  }

  [[nodiscard]] Lattice<Dim> const& lattice() const { return lattice_; }
  [[nodiscard]] int finest() const { return static_cast<int>(powers_.size()) - 1; }

  /// All the cells of a level.
  [[nodiscard]] Box const& domain(int level) const { return domains_[level]; }

  /// How many cells of `finer` lie along one of `level`.
  [[nodiscard]] std::int64_t factor(int level, int finer) const { return powers_[finer - level]; }

  [[nodiscard]] Box refined(Box box, int level, int finer) const {
    for (int a = 0; a < Dim; ++a) {
      box.begin[a] *= factor(level, finer);
      box.end[a] *= factor(level, finer);
    }
    return box;
  }

  [[nodiscard]] Box on_finest(Box const& box, int level) const { return refined(box, level, finest()); }

  /// The cells of `level` that overlap a box of the finest level, which has no negative index.
  [[nodiscard]] Box cells_under(Box box, int level) const {
    std::int64_t const width = factor(level, finest());
    for (int a = 0; a < Dim; ++a) {
      box.begin[a] /= width;
      box.end[a] = divide_up(box.end[a], width);
    }
    return box;
  }

  /// Calls `visit(part, moved_by)` for the part of `box` that lies in the domain, and for each that a
  /// periodic axis wraps into it. `box` reaches at most two periods outside.
  template <class Visit>
  void for_each_wrapped(Box const& box, int level, Visit const& visit) const {
    Box const& all = domain(level);
    Box turns;
    for (int a = 0; a < Dim; ++a) {
      turns.begin[a] = lattice_.periodic[a] && box.end[a] > all.end[a] ? -2 : 0;
      turns.end[a] = lattice_.periodic[a] && box.begin[a] < 0 ? 3 : 1;
    }
    turns.for_each([&](Index<Dim> moved_by) {
      Box part = box;
      for (int a = 0; a < Dim; ++a) {
        moved_by[a] *= all.end[a];
        part.begin[a] += moved_by[a];
        part.end[a] += moved_by[a];
      }
      part = common_part(part, all);
      if (!part.is_empty()) visit(part, moved_by);
    });
  }

 private:
  Lattice<Dim> lattice_;
  std::vector<std::int64_t> powers_;
  std::vector<Box> domains_;
};

}  // namespace isoblock::detail
