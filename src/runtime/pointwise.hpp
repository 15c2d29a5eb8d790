#pragma once

// Works a formula out at every sample of some boxes of arrays, at about the speed of memory. It knows nothing
// of domains, so it is compiled once for all dimensions.

#include "any_reader.hpp"
#include "memory.hpp"

namespace isoblock::runtime {

class Pointwise {
 public:
  /// A domain's three, and a batch's.
  static constexpr int most_axes = 6;
  using Extents = Kokkos::Array<std::int64_t, most_axes>;

  /// What an input is in every box.
  struct Input {
    io::Number type;
    int slot;  ///< Where the instructions expect it.
  };

  /// An input's numbers in one box.
  struct Source {
    char const* first;
    Extents strides;  ///< In bytes. 0 repeats a number along an axis.
  };

  /// Starts a new job. With no `instructions` the result is the first input, converted.
  /// `real` is `float32` or `float64`, and `rounding` is for 64-bit integers.
  void begin(io::Number real, std::vector<detail::formula::Instruction> instructions,
             std::vector<Input> inputs, Rounding rounding = Rounding::nearest);

  /// `result` gets the box's values, packed, with the first axis fastest. `sources` has one for each input.
  void add_box(void* result, int axes, Extents const& extents, Source const* sources);

  /// It does not wait. One object keeps to one execution space.
  void run(Execution const& exec);

  /// A box as the kernel has it.
  struct Box {
    void* result;
    std::int64_t size;
    std::int64_t first_group;  ///< A group is the samples of one host thread's turn, or of 32 GPU threads'.
    std::int64_t axes;
    Extents extents;
  };

 private:
  template <class Real, class ExecutionSpace>
  void run_in(ExecutionSpace const& exec);

  io::Number real_{};
  Rounding rounding_{};
  std::vector<detail::formula::Instruction> instructions_;
  std::vector<Input> inputs_;
  std::vector<Box> boxes_;
  std::vector<Source> sources_;
  KeptTable instruction_table_, input_table_, box_table_, source_table_;
};

}  // namespace isoblock::runtime
