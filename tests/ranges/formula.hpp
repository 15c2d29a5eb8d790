#pragma once

#include <isoblock/ranges.hpp>

#include <array>
#include <string>

// Formulas as data, so that one kernel for each number type tests every function and any composition.
namespace isoblock::test {

// clang-format off
enum class Op {
  add, subtract, multiply, divide, negate, multiply_add, scale, promoted, compound, square, cube, integer_pow,
  constant_pow, pow, sqrt, cbrt, exp, log, sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh,
  acosh, atanh, erf, lgamma, tgamma, abs, min, max, clamp, floor, hypot, hypot3, smooth_min, if_less
};

inline constexpr std::array op_names{
  "add", "subtract", "multiply", "divide", "negate", "multiply_add", "scale", "promoted", "compound", "square",
  "cube", "integer_pow", "constant_pow", "pow", "sqrt", "cbrt", "exp", "log", "sin", "cos", "tan", "asin",
  "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "lgamma", "tgamma", "abs",
  "min", "max", "clamp", "floor", "hypot", "hypot3", "smooth_min", "if_less"};
// clang-format on

inline constexpr int op_count = static_cast<int>(op_names.size());
static_assert(static_cast<int>(Op::if_less) + 1 == op_count);

/// Operands 0 to 2 are x, y and z; operand `3 + n` is the result of step `n`.
struct Step {
  Op op = Op::add;
  int a = 0;
  int b = 1;
  int c = 2;
  double constant = 0.75;
};

/// Not inlined, as nvcc would take minutes over the copies.
template <class Real, class T>
__attribute__((noinline)) KOKKOS_FUNCTION T apply(Op op, T a, T b, T c, double constant) {
  // clang-format off
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::negate: return -a;
    case Op::multiply_add:
      // Fused even where the compiler would not do so.
      if constexpr (std::is_floating_point_v<T>) { return Kokkos::fma(a, b, c); } else { return a * b + c; }
    case Op::scale: return static_cast<Real>(constant) * a;
    case Op::promoted: return static_cast<T>(math::sin(a * constant) + b / 3 - 0.1);
    case Op::compound: a += 1; a *= b; a -= c; a /= 3U; return +a;
    case Op::square: return math::square(a);
    case Op::cube: return math::pow(a, 3);
    case Op::integer_pow: return static_cast<T>(math::pow(a, static_cast<int>(math::clamp(constant, -9, 9))));
    case Op::constant_pow: return static_cast<T>(math::pow(a, constant));
    case Op::pow: return math::pow(a, b);
    case Op::sqrt: return math::sqrt(a);
    case Op::cbrt: return math::cbrt(a);
    case Op::exp: return math::exp(a);
    case Op::log: return math::log(a);
    case Op::sin: return math::sin(a);
    case Op::cos: return math::cos(a);
    case Op::tan: return math::tan(a);
    case Op::asin: return math::asin(a);
    case Op::acos: return math::acos(a);
    case Op::atan: return math::atan(a);
    case Op::atan2: return math::atan2(a, b);
    case Op::sinh: return math::sinh(a);
    case Op::cosh: return math::cosh(a);
    case Op::tanh: return math::tanh(a);
    case Op::asinh: return math::asinh(a);
    case Op::acosh: return math::acosh(a);
    case Op::atanh: return math::atanh(a);
    case Op::erf: return math::erf(a);
    case Op::lgamma: return math::lgamma(a);
    case Op::tgamma: return math::tgamma(a);
    case Op::abs: return math::abs(a);
    case Op::min: return math::min(a, b);
    case Op::max: return math::max(a, b);
    case Op::clamp: return math::clamp(a, b, c);
    case Op::floor: return math::floor(a);
    case Op::hypot: return math::hypot(a, b);
    case Op::hypot3: return math::hypot(a, b, c);
    case Op::smooth_min: return math::smooth_min(a, b, constant);
    case Op::if_less: return math::if_less(a, b, c, -a);
  }
  // clang-format on
  return a;
}

struct Formula {
  static constexpr int capacity = 6;
  Kokkos::Array<Step, capacity> steps = {};
  int length = 1;

  template <class Real, class T>
  [[nodiscard]] KOKKOS_FUNCTION T evaluate(Kokkos::Array<T, 3> const& point) const {
    Kokkos::Array<T, 3 + capacity> values = {};
    for (int axis = 0; axis < 3; ++axis) values[axis] = point[axis];
    for (int n = 0; n < length; ++n) {
      Step const& step = steps[n];
      values[3 + n] = apply<Real>(step.op, values[step.a], values[step.b], values[step.c], step.constant);
    }
    return values[2 + length];
  }
};

inline Formula single(Op op, double constant = 0.75) {
  Formula formula;
  formula.steps[0] = {op, 0, 1, 2, constant};
  return formula;
}

inline std::string name_of(Op op) { return op_names.at(static_cast<std::size_t>(op)); }

}  // namespace isoblock::test
