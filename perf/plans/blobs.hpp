#pragma once

// A stand-in for an AthenaK run: 40 dense blobs in a periodic shear flow, on a root of 256³ cells and two
// finer levels that follow them, in blocks of 32³ with five variables and two layers of ghosts.

#include <isoblock/blocks.hpp>

#include <random>

namespace isoblock::perf {

class Blobs {
 public:
  static constexpr int width = 32;
  static constexpr int ghosts = 2;
  static constexpr std::int64_t root_cells = 256;
  static constexpr double radius = 0.029;
  using Variables = Kokkos::View<double*****, Kokkos::LayoutRight>;

  std::vector<Block<3>> blocks;
  Variables variables{"variables", 2000, 5, width + 2 * ghosts, width + 2 * ghosts, width + 2 * ghosts};

  /// The density and the velocity along x, in one row of a block.
  struct Fill {
    Kokkos::Array<Point<3>, 40> centres;
    Kokkos::View<Block<3>*> blocks;
    Variables variables;

    KOKKOS_FUNCTION void operator()(int row) const {
      int const number = row / (width * width);
      int const j = row % width;
      int const k = row / width % width;
      Block<3> const block = blocks(number);
      auto const cell = 1 / static_cast<double>(root_cells << block.level);
      auto const place = [&](double i) {
        Point<3> const at{i + 0.5, j + 0.5, k + 0.5};
        return detail::generate<3>(
            [&](int a) { return (static_cast<double>(block.lower[a]) + at[a]) * cell; });
      };
      bool const is_far = distance(centres, place(width / 2.0), 0) > 1.5 * radius + cell * width / 2;
      double const velocity = speed(place(0)[1]);
      for (int i = 0; i < width; ++i) {
        variables(number, 0, k + ghosts, j + ghosts, i + ghosts) =
            is_far ? 1 : 2 + Kokkos::tanh(10 - 10 * distance(centres, place(i), 0) / radius);
        variables(number, 1, k + ghosts, j + ghosts, i + ghosts) = velocity;
      }
    }
  };

  /// Moves the blobs, and regrids.
  void go_to(double time) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same in every run
    for (Point<3>& centre : fill_.centres) {
      for (int a = 0; a < 3; ++a) centre[a] = static_cast<double>(random()) * 0x1p-32;
      centre[0] += time * speed(centre[1]);
    }
    blocks.clear();
    constexpr std::int64_t roots = root_cells / width;
    for (std::int64_t n = 0; n < roots * roots * roots; ++n)
      add({{n % roots * width, n / roots % roots * width, n / roots / roots * width},
           {width, width, width},
           0});
    if (blocks.size() > variables.extent(0)) Kokkos::resize(variables, blocks.size());
    fill_.blocks = Kokkos::View<Block<3>*>("blocks", blocks.size());
    Kokkos::deep_copy(fill_.blocks,
                      Kokkos::View<Block<3> const*, Kokkos::HostSpace>(blocks.data(), blocks.size()));
    fill_.variables = variables;
    Kokkos::parallel_for("fill", blocks.size() * width * width, fill_);
    Kokkos::fence();
  }

 private:
  KOKKOS_FUNCTION static double speed(double y) { return 0.5 * Kokkos::sin(2 * Kokkos::numbers::pi * y); }

  /// From a cube of this half width to the nearest centre.
  KOKKOS_FUNCTION static double distance(Kokkos::Array<Point<3>, 40> const& centres, Point<3> const& place,
                                         double half_width) {
    double least = 1;
    for (std::size_t n = 0; n < centres.size(); ++n) {
      double squares = 0;
      for (int a = 0; a < 3; ++a) {
        double const offset = place[a] - centres[n][a];
        double const apart = Kokkos::fmax(Kokkos::fabs(offset - Kokkos::floor(offset + 0.5)) - half_width, 0);
        squares += apart * apart;
      }
      least = Kokkos::fmin(least, squares);
    }
    return Kokkos::sqrt(least);
  }

  void add(Block<3> const& block) {  // NOLINT(misc-no-recursion): as deep as there are levels
    double const cell = 1 / static_cast<double>(root_cells << block.level);
    Point<3> middle{};
    for (int a = 0; a < 3; ++a) middle[a] = (static_cast<double>(block.lower[a]) + width / 2.0) * cell;
    if (block.level == 2 || distance(fill_.centres, middle, width * cell / 2) > 0.38 * radius)
      return blocks.push_back(block);
    for (int child = 0; child < 8; ++child) {
      Block<3> finer{{}, block.cells, block.level + 1};
      for (int a = 0; a < 3; ++a) finer.lower[a] = 2 * block.lower[a] + (child >> a & 1) * block.cells[a];
      add(finer);
    }
  }

  Fill fill_{};
};

}  // namespace isoblock::perf
