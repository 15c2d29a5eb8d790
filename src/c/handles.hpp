#pragma once

// What the opaque handles hold. Each has its own share of what it needs, so they may go in any order.

#include "../plan/ranks.hpp"
#include "boundary.hpp"

#include <isoblock/runtime.hpp>

#include <map>

namespace isoblock::c {

/// The arguments of a collective call are read inside `together`, so that a mistake on one rank does not
/// leave the others waiting.
using plan::Ranks;

/// Keeps the arrays that a caller has been shown, under a name, in the memory that they were asked for in.
class ShownArrays {
 public:
  /// `make` gives the array in the memory of `exec`, and is called only the first time.
  isoblock_array show(std::string const& name, isoblock_space memory, runtime::Execution const& exec,
                      std::int64_t rows, std::function<runtime::Array()> const& make);

 private:
  std::map<std::pair<std::string, runtime::Space>, runtime::Array> kept_;
};

runtime::Array const& attribute_of(runtime::Mesh const& mesh, char const* name);

std::vector<runtime::Axis> axes_of(isoblock_axis const* axes, int dimension, char const* name);
runtime::Block block_of(isoblock_block const& block);
runtime::BlockLayout layout_of(isoblock_block_layout const* own, int dimension);

}  // namespace isoblock::c

struct isoblock_context {
  isoblock::runtime::Execution exec;
  isoblock::c::Ranks ranks;
};

struct isoblock_domain {
  isoblock::runtime::Domain domain;
  isoblock::c::Ranks ranks{};
  int finest_level = 0;  ///< On any rank.
};

struct isoblock_field {
  isoblock::runtime::Field field;
};

struct isoblock_mesh {
  isoblock::runtime::Mesh mesh;
  std::optional<isoblock::runtime::Domain> domain{};  ///< None for a mesh that has left its ranks.
  isoblock::c::Ranks ranks{};
  isoblock::c::ShownArrays shown{};
  bool is_of_a_plan = false;  ///< It lacks the domain and the ids that join its components.
};

namespace isoblock::c {

/// The field, once it is known that no index into its arrays overflows in that many dimensions.
runtime::Field field_of(isoblock_field const* field, int dimension, char const* name);

isoblock_field stored_field(isoblock_number type, isoblock_space memory, isoblock_samples const* arrays,
                            std::int64_t array_count);

}  // namespace isoblock::c
