#pragma once

// The kernels of a derived field. They work in `real`, which is also the type of the scratch and of
// their results, and do not wait.

#include "jobs.hpp"

#include <isoblock/formula/detail/derivatives.hpp>
#include <isoblock/runtime/domain.hpp>

namespace isoblock::runtime::derived {

/// A formula with no derivatives, at each sample.
struct Evaluation {
  detail::formula::Instruction const* instructions;
  int length;
  int input_count;
  Kokkos::Array<Operand, detail::formula::most_fields_and_derivatives> inputs;
  Rulers rulers;
  Map map;
  bool uses_position;
};

/// An evaluation in the memory of the execution space.
struct Program {
  Evaluation const* evaluation = nullptr;
  std::optional<Operand> copied{};  ///< If it only names an input.
};

/// With a `face_axis`, it is taken on the samples' lower faces along that.
void evaluate(Execution const& exec, io::Number real, Jobs<Job> const& jobs, Program const& program,
              Operand const& result, int face_axis = -1);

/// The planes that hold the arguments.
struct Planes {
  char* scratch;
  std::int64_t scratch_size;  ///< Of each, in elements.
  char const* received;
  std::int64_t received_size;
  int count;
};

void resample(Execution const& exec, io::Number real, Jobs<Resampling> const& jobs, Planes const& planes,
              Rulers const& rulers, int dimension);

/// Tiles that one kernel marks for the next. Tiles share words, and nothing is cleared, so a mark may be
/// another's.
struct Marks {
  std::uint32_t* words = nullptr;
  int size = 1;
  std::uint32_t stamp = 0;  ///< A new one for each launch.

  KOKKOS_FUNCTION void set(int item) const { Kokkos::atomic_store(words + item % size, stamp); }
  [[nodiscard]] KOKKOS_FUNCTION bool may_have(int item) const { return words[item % size] == stamp; }
};

/// One derivative.
struct Stencil {
  detail::formula::Differential kind;
  Map map;
  int dimension;
  int count;
  bool is_even;  ///< No axis is stretched.
  /// All have one type, and in each block the same strides. Those beyond `count` repeat the first, and no
  /// result depends on them.
  Kokkos::Array<Operand, 3> arguments;
  /// For each argument and axis, null or a plane with its values on the samples' lower faces.
  Kokkos::Array<Kokkos::Array<char const*, 3>, 3> faces;
  Spacing const* spacings;
  Link const* links;
  Operand result;
  Marks marks;

  /// Whether it has a kernel of its own for central differences.
  [[nodiscard]] bool is_usual() const;
};

void differentiate(Execution const& exec, io::Number real, Jobs<Job> const& jobs, Stencil const& stencil,
                   Task task);

}  // namespace isoblock::runtime::derived
