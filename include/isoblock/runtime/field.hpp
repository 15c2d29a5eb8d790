#pragma once

#include <isoblock/detail/support/number.hpp>
#include <isoblock/runtime/domain.hpp>

namespace isoblock {
class Formula;
}

namespace isoblock::runtime {

/// An array of samples, which the caller owns.
struct Samples {
  void const* data = nullptr;
  Index extents{};
  Index strides{};        ///< In elements. They may be negative or zero.
  Index lower{};          ///< For a block: the index in the domain of `data[0]`, ghosts and padding included.
  Index batch_strides{};  ///< In a batch: the elements from one problem to the next along each of its axes.
};

class SharedTerms;

/// A stored field, or what `formula_field` gives. Samples are read in place, unless they are in host memory
/// and the call runs on a GPU.
struct Field {
  io::Number type = io::Number::float32;
  Space memory = Space::host;
  std::vector<Samples> arrays;  ///< One for a grid, with a window's margins; else one for each block.
  std::shared_ptr<Formula const> formula = nullptr;  ///< If set, it is evaluated in `type`, with no `arrays`.
  std::shared_ptr<std::vector<Field> const> inputs = nullptr;  ///< The formula's stored fields.
  /// The axes along which the stored values lie on faces. There each array has one value more, and sample `i`
  /// is the mean of the values `i` and `i + 1`.
  std::array<bool, 3> staggered{};
  std::shared_ptr<void const> owner = nullptr;  ///< Keeps the arrays alive, if the runtime made them.
  /// Where a formula finds the derived fields that it has in common with others.
  std::shared_ptr<SharedTerms> shared = nullptr;
};

/// A formula as a field, as `isoblock::formula_field` makes one.
/// \param formula The formula, with the parameters' present values.
/// \param inputs A stored field for each of `formula.fields()`.
/// \param real What it is evaluated in: `float32` or `float64`.
/// \throws std::invalid_argument for another type, and if the inputs are not those.
[[nodiscard]] Field formula_field(Formula const& formula, std::vector<Field> inputs = {},
                                  io::Number real = io::Number::float64);

}  // namespace isoblock::runtime
