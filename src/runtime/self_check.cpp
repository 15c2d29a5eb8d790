#include "memory.hpp"

#include <isoblock/runtime/analysis.hpp>
#include <isoblock/runtime/extractor.hpp>
#include <isoblock/runtime/self_check.hpp>

#include <Kokkos_Timer.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace isoblock::runtime {
namespace {

/// Balls in the unit cube or square, `per_axis` along each axis.
struct Balls {
  char const* name;
  int dimension;
  int per_axis;
  bool is_refined;  ///< On blocks, with a finer level over half of the domain.

  [[nodiscard]] double radius() const { return 0.4 / per_axis; }
  [[nodiscard]] double count() const { return std::pow(per_axis, dimension); }
  [[nodiscard]] double area() const {
    return count() * 2 * Kokkos::numbers::pi * radius() * (dimension == 3 ? 2 * radius() : 1);
  }

  /// The square of the distance along one axis to the nearest centre, for the samples of a block.
  [[nodiscard]] std::vector<float> squares(Block const& block, int axis, double spacing) const {
    std::vector<float> values;
    for (std::int64_t n = 0; n < block.cells[axis]; ++n) {
      double const position =
          (static_cast<double>(block.lower[axis] + n) + 0.5) * std::ldexp(spacing, -block.level);
      double const distance = std::fmod(position, 1.0 / per_axis) - 0.5 / per_axis;
      values.push_back(axis < dimension ? static_cast<float>(distance * distance) : 0);
    }
    return values;
  }
};

/// A field of `Balls` and its domain, in one space.
class Problem {
 public:
  Problem(Balls const& balls, std::int64_t cells, Space space)
      : balls_(balls), field_{io::Number::float32, space, {}} {
    double const spacing = 1 / static_cast<double>(cells);
    std::vector<Block> blocks{{{}, {cells, cells, balls.dimension == 3 ? cells : 1}, 0}};
    if (balls.is_refined) blocks.push_back({{}, {cells / 2 * 2, 2 * cells, 2 * cells}, 1});
    for (Block const& block : blocks) store(block, spacing);
    domain_ = balls.is_refined
                  ? Domain({space}, std::vector<Axis>(3, {cells + 1, 0, spacing}), blocks)
                  : Domain({space}, std::vector<Axis>(balls.dimension, {cells, spacing / 2, spacing}));
  }

  Mesh extract(bool with_normals) {
    Options options;
    options.normals = with_normals;
    return extractor_.extract(*domain_, field_, {balls_.radius() * balls_.radius()}, options);
  }

 private:
  void store(Block const& block, double spacing) {
    std::vector<float> const along_x = balls_.squares(block, 0, spacing);
    std::vector<float> const along_y = balls_.squares(block, 1, spacing);
    std::vector<float> values;
    values.reserve(along_x.size() * along_y.size() * block.cells[2]);
    for (float const z : balls_.squares(block, 2, spacing)) {
      for (float const y : along_y) {
        for (float const x : along_x) values.push_back(x + y + z);
      }
    }
    std::size_t const bytes = values.size() * sizeof(float);
    void* const data = memory_.emplace_back(allocate(field_.memory, bytes)).get();
    with_space({field_.memory}, [&](auto const& exec) {
      upload(exec, data, values.data(), bytes);
      exec.fence("isoblock::self_check");
    });
    field_.arrays.push_back(
        {data, block.cells, {1, block.cells[0], block.cells[0] * block.cells[1]}, block.lower});
  }

  Balls balls_;
  std::vector<std::shared_ptr<void>> memory_;
  Field field_;
  std::optional<Domain> domain_;
  Extractor extractor_;
};

bool have_same_bytes(io::MeshData const& one, io::MeshData const& other) {
  auto const agree = [&](io::ArrayData const& a, io::ArrayData const& b, std::int64_t rows) {
    return rows == 0 || std::memcmp(a.data, b.data, rows * one.dimension * a.number_bytes()) == 0;
  };
  return one.vertex_count == other.vertex_count && one.simplex_count == other.simplex_count &&
         agree(one.vertices, other.vertices, one.vertex_count) &&
         agree(one.normals, other.normals, one.vertex_count) &&
         agree(one.simplices, other.simplices, one.simplex_count);
}

Trial run(Balls const& balls, std::int64_t cells) {
  Problem problem(balls, cells, Space::device);
  Trial trial{balls.name, problem.extract(false).vertex_count(), 0, {}};
  std::array<double, 9> seconds{};
  for (double& time : seconds) {
    Kokkos::Timer const timer;
    problem.extract(false);
    time = timer.seconds();
  }
  std::sort(seconds.begin(), seconds.end());
  trial.seconds = seconds[seconds.size() / 2];

  Mesh const mesh = problem.extract(true);
  Components const pieces(mesh);
  auto const closed = std::count_if(pieces.table().begin(), pieces.table().end(),
                                    [](Component const& piece) { return piece.closed; });
  if (closed != pieces.count() || static_cast<double>(closed) != balls.count())
    trial.faults.emplace_back("it is not one closed piece for each ball");
  if (!(std::abs(mesh_measure(mesh) / balls.area() - 1) < 0.05))
    trial.faults.emplace_back("its size is wrong");
  if (has_device() &&
      !have_same_bytes(describe(mesh), describe(Problem(balls, cells, Space::host).extract(true)))) {
    trial.faults.emplace_back("its bytes are not the host's");
  }
  return trial;
}

}  // namespace

std::vector<Trial> self_check(std::int64_t points) {
  require(points >= 32 && points <= 2048, "points must be from 32 to 2048");
  // An odd number puts balls on the seam, and each is at least six cells wide.
  int const many = static_cast<int>(std::max<std::int64_t>(points / 32, 2)) | 1;
  return {run({"one ball", 3, 1, false}, points), run({"balls that fill the space", 3, many, false}, points),
          run({"balls on two refinement levels", 3, many, true}, points / 4 * 3),
          run({"discs", 2, many, false}, 8 * points)};
}

}  // namespace isoblock::runtime
