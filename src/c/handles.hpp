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

std::vector<isoblock_level_range> ranges_of(std::vector<io::LevelData> const& levels);

/// On every rank, the values of one rank after another.
template <class T>
std::vector<T> from_all_ranks(Ranks const& ranks, std::vector<T> const& own) {
  std::vector<T> all = ranks.collect(own);
  ranks.share(all);
  return all;
}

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
  int finest_level = 0;                                       ///< On any rank.
  mutable std::optional<isoblock::io::Number> needed_real{};  ///< Once a call has worked it out.
};

struct isoblock_field {
  isoblock::runtime::Field field;
};

struct isoblock_mesh {
  isoblock::runtime::Mesh mesh;
  std::optional<isoblock::runtime::Domain> domain{};
  isoblock::c::Ranks ranks{};
  /// Across ranks, where the caller asked for none: the ids by which the parts are welded for a file.
  isoblock::runtime::Array hidden_edge_ids = isoblock::runtime::Array();  // With braces, GCC 12 warns.
  bool hides_edge_ids = false;
  bool is_elsewhere = false;  ///< It is what `isoblock_gather` gave a rank other than the first.
  isoblock::c::ShownArrays shown{};
  bool is_of_a_plan = false;  ///< It lacks the domain and the ids that join its components.
  std::vector<isoblock_level_range> level_ranges = isoblock::c::ranges_of(mesh.levels);
};

namespace isoblock::c {

/// The surface in host memory. Across ranks it is collective, and welds the parts on the first.
runtime::Mesh whole_of(isoblock_mesh const& mesh);

/// The field, once it is known that no index into its arrays overflows in that many dimensions.
runtime::Field field_of(isoblock_field const* field, int dimension, char const* name);

isoblock_field stored_field(isoblock_number type, isoblock_space memory, isoblock_samples const* arrays,
                            std::int64_t array_count);

}  // namespace isoblock::c
