#pragma once

// Runs a formula's program on plain numbers, intervals or duals. Decoding an instruction costs more than
// most operations do, so each works on a row of several numbers.

#include <isoblock/detail/backend/compiler.hpp>
#include <isoblock/detail/backend/strict.hpp>
#include <isoblock/detail/support/bits.hpp>
#include <isoblock/formula/detail/python_arithmetic.hpp>
#include <isoblock/formula/formula.hpp>

namespace isoblock::detail::formula {

/// Instructions that the execution space can read.
struct Program {
  Instruction const* instructions;
  int length;
  std::uint8_t axes;  ///< A bit for each coordinate that it needs in its slot.
  bool may_have_poles;
};

/// Aligned, so that a GPU moves it with few instructions.
template <class T, int N>
struct alignas(sizeof(T) * N % 16 == 0 ? 16 : alignof(T)) Row {
  Kokkos::Array<T, N> lanes;
};

/// Room for the slots that is not cleared, as an array of duals would be.
template <class T, int N>
union Slots {
  KOKKOS_FORCEINLINE_FUNCTION Slots() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  Row<T, N> rows[most_slots];             // NOLINT(modernize-avoid-c-arrays)
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real constant_of(Instruction const& instruction) {
  if constexpr (std::is_same_v<Real, float>) {
    return instruction.narrow_constant;
  } else {
    return instruction.constant;
  }
}

/// `math::smooth_min`, whose products a compiler is free to fuse, with those of plain numbers kept apart.
template <class Real, class T>
KOKKOS_FORCEINLINE_FUNCTION T unfused_smooth_min(T a, T b, Real width) {
  if constexpr (std::is_same_v<T, Real>) {
    Real const overlap = math::max(1 - product(math::abs(b - a), 1 / width), Real(0));
    return math::min(a, b) - product(math::square(overlap), width / 4);
  } else {
    return math::smooth_min(a, b, width);
  }
}

/// `math::hypot` for a host, in a form that it can vectorise, and with the bits of the GNU C library's.
/// Unless the result `is_ordinary`, it may be wrong.
KOKKOS_FORCEINLINE_FUNCTION float quick_hypot(float a, float b) {
  return static_cast<float>(Kokkos::sqrt(double{a} * a + double{b} * b));
}

/// The root, less the error of its square over twice itself, which is Borges' correction.
KOKKOS_FORCEINLINE_FUNCTION double quick_hypot(double a, double b) {
  auto const times = [](double x, double y) { return product_in_vectors(x, y); };
  double const large = greatest(Kokkos::fabs(a), Kokkos::fabs(b));
  double const small = least(Kokkos::fabs(b), Kokkos::fabs(a));
  double const root = Kokkos::sqrt(times(large, large) + times(small, small));
  bool const are_alike = root <= 2 * small;
  double const gap = root - choose(are_alike, small, large);
  // A product with a power of two is exact, so it may be fused.
  double const if_alike = times(large, 2 * gap - large) + times(gap - 2 * (large - small), gap);
  double const otherwise =
      times(2 * gap, large - 2 * small) + (times(4 * gap - small, small) + times(gap, gap));
  return root - choose(are_alike, if_alike, otherwise) / (2 * root);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION bool is_ordinary(Real length) {
  return (static_cast<int>(length > Real(1e-30)) & static_cast<int>(length < Real(1e30))) != 0;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T hypotenuse(T a, T b) {
  if constexpr (std::is_floating_point_v<T> && !ISOBLOCK_ON_DEVICE) {
    if (T const quick = quick_hypot(a, b); is_ordinary(quick)) return quick;
  }
  return math::hypot(a, b);
}

/// The costly operations. `b` is the operand from a slot, or else the constant `plain`.
template <class Real, class T>
ISOBLOCK_OUT_OF_LINE T call(Operation operation, T a, T b, Real plain) {
  // clang-format off
  switch (operation) {
    case Operation::smooth_min: return unfused_smooth_min(a, b, plain);
    case Operation::pow: return math::pow(a, b);
    case Operation::integer_pow: return math::pow(a, static_cast<int>(plain));
    case Operation::atan2: return math::atan2(a, b);
    case Operation::hypot: return hypotenuse(a, b);
    case Operation::floor: return math::floor(a);
    case Operation::floor_divide: return floor_divide(a, b);
    case Operation::modulo: return modulo(a, b);
    case Operation::cbrt: return math::cbrt(a);
    case Operation::exp: return math::exp(a);
    case Operation::log: return math::log(a);
    case Operation::log10: return common_log(a);
    case Operation::sin: return math::sin(a);
    case Operation::cos: return math::cos(a);
    case Operation::tan: return math::tan(a);
    case Operation::asin: return math::asin(a);
    case Operation::acos: return math::acos(a);
    case Operation::atan: return math::atan(a);
    case Operation::sinh: return math::sinh(a);
    case Operation::cosh: return math::cosh(a);
    case Operation::tanh: return math::tanh(a);
    case Operation::asinh: return math::asinh(a);
    case Operation::acosh: return math::acosh(a);
    case Operation::atanh: return math::atanh(a);
    case Operation::erf: return math::erf(a);
    case Operation::lgamma: return math::lgamma(a);
    default: return math::tgamma(a);
  }
  // clang-format on
}

template <class Real, class T, int N>
struct Machine {
  Row<T, N>* slots;
  Row<T, N> accumulator{};

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void change(Function const& function) {
    ISOBLOCK_UNROLL
    for (int n = 0; n < N; ++n) accumulator.lanes[n] = function(accumulator.lanes[n], n);
  }

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void combine(Instruction const& instruction, Function const& function) {
    if (instruction.second == from_constant) {
      T const constant = constant_of<Real>(instruction);
      change([&](T a, int /*lane*/) { return function(a, constant); });
    } else {
      Row<T, N> const second = slots[instruction.second];
      change([&](T a, int lane) { return function(a, second.lanes[lane]); });
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T operand(std::uint8_t slot, int lane, Real constant) const {
    return slot == from_constant ? T(constant) : slots[slot].lanes[lane];
  }

  KOKKOS_FORCEINLINE_FUNCTION void choose(Instruction const& instruction) {
    Real const constant = constant_of<Real>(instruction);
    change([&](T condition, int lane) {
      return math::if_less(condition, Real(0.5), slots[instruction.third].lanes[lane],
                           operand(instruction.second, lane, constant));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void lengths(Row<T, N> const& second) {
    if constexpr (ISOBLOCK_ON_DEVICE) {
      change([&](T a, int lane) { return math::hypot(a, second.lanes[lane]); });
    } else {
      Row<T, N> const first = accumulator;
      change([&](T a, int lane) { return quick_hypot(a, second.lanes[lane]); });
      // As wide as a lane, so that the loop vectorises.
      std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> odd = 0;
      for (int n = 0; n < N; ++n)
        odd |= Kokkos::bit_cast<decltype(odd)>(is_ordinary(accumulator.lanes[n]) ? T(0) : T(1));
      if (odd == 0) return;
      change([&](T quick, int lane) {
        return is_ordinary(quick) ? quick : math::hypot(first.lanes[lane], second.lanes[lane]);
      });
    }
  }

  /// What is the same in all lanes, as `sin(x)` is along y, is worked out once.
  KOKKOS_FORCEINLINE_FUNCTION void call_costly(Instruction const& instruction, int moving_axes) {
    Real const constant = constant_of<Real>(instruction);
    auto const slot = instruction.operation == Operation::smooth_min ? instruction.third : instruction.second;
    bool const varies = (instruction.varies & moving_axes) != 0;
    // The length of a vector is the commonest formula of stored fields, and costs less than a call.
    if constexpr (std::is_floating_point_v<T> && N > 2) {
      if (varies && instruction.operation == Operation::hypot && slot != from_constant)
        return lengths(slots[slot]);
    }
    change([&](T a, int lane) {
      return lane == 0 || varies ? call(instruction.operation, a, operand(slot, lane, constant), constant)
                                 : accumulator.lanes[0];
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void step(Instruction const& instruction, int moving_axes) {
    if (instruction.saved != no_slot) slots[instruction.saved] = accumulator;
    if (instruction.loaded != no_slot) accumulator = slots[instruction.loaded];
    // clang-format off
    switch (instruction.operation) {
      case Operation::load: return combine(instruction, [](T /*a*/, T b) { return b; });
      case Operation::add: return combine(instruction, [](T a, T b) { return a + b; });
      case Operation::subtract: return combine(instruction, [](T a, T b) { return a - b; });
      case Operation::subtract_from: return combine(instruction, [](T a, T b) { return b - a; });
      case Operation::multiply: return combine(instruction, [](T a, T b) { return a * b; });
      case Operation::divide: return combine(instruction, [](T a, T b) { return a / b; });
      case Operation::divide_into: return combine(instruction, [](T a, T b) { return b / a; });
      case Operation::square: return change([](T a, int /*lane*/) { return math::square(a); });
      case Operation::negate: return change([](T a, int /*lane*/) { return -a; });
      case Operation::abs: return change([](T a, int /*lane*/) { return math::abs(a); });
      case Operation::sqrt: return change([](T a, int /*lane*/) { return math::sqrt(a); });
      case Operation::min: return combine(instruction, [](T a, T b) { return math::min(a, b); });
      case Operation::max: return combine(instruction, [](T a, T b) { return math::max(a, b); });
      case Operation::less: return combine(instruction, [](T a, T b) { return math::if_less(a, b, Real(1), Real(0)); });
      case Operation::choose: return choose(instruction);
      default: return call_costly(instruction, moving_axes);
    }
    // clang-format on
  }
};

/// The program's value in each lane, from its inputs in `slots`. The lanes' positions differ along
/// `moving_axes` only. On plain numbers, no product is ever fused with a sum.
template <class Real, class T, int N>
ISOBLOCK_OUT_OF_LINE Row<T, N> run(Instruction const* instructions, int length, Row<T, N>* slots,
                                   int moving_axes) {
  Machine<Real, T, N> machine{slots};
  ISOBLOCK_ROLLED
  for (int n = 0; n < length; ++n) {
    Instruction const instruction = instructions[n];
    machine.step(instruction, moving_axes);
  }
  return machine.accumulator;
}

/// The value, in double, of each node that depends only on numbers and parameters.
inline std::vector<double> constant_values(Formula const& formula) {
  Parsed const& parsed = Access::parsed(formula);
  std::vector<double> values(parsed.graph.size());
  auto const value = [&](int node) { return node == no_node ? 0 : values[node]; };
  for (int n = 0; n < parsed.graph.size(); ++n) {
    Node const& node = parsed.graph[n];
    if (node.operation == Operation::literal) values[n] = node.number;
    if (node.operation == Operation::parameter) values[n] = Access::values(formula)[node.which()];
    if (!node.is_constant || node.is_leaf()) continue;
    Slots<double, 1> slots;
    slots.rows[0] = {{value(node.operands[2])}};
    std::array<Instruction, 2> const steps{
        Instruction::of(Operation::load, from_constant, value(node.operands[0])),
        Instruction::of(node.operation, from_constant, value(node.operands[1]))};
    values[n] = run<double>(steps.data(), 2, slots.rows, 0).lanes[0];
  }
  return values;
}

/// The formula's instructions, with their constants filled in.
inline std::vector<Instruction> bind(Formula const& formula) {
  Parsed const& parsed = Access::parsed(formula);
  std::vector<double> const values = constant_values(formula);
  std::vector<Instruction> instructions = parsed.assembly.instructions;
  for (std::size_t n = 0; n < instructions.size(); ++n) {
    int const node = parsed.assembly.constants[n];
    instructions[n].constant = node == no_node ? 0 : values[node];
    instructions[n].narrow_constant = static_cast<float>(instructions[n].constant);
  }
  return instructions;
}

}  // namespace isoblock::detail::formula
