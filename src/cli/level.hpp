#pragma once

#include <isoblock/runtime/analysis.hpp>

namespace isoblock::cli {

/// What is reported of a level's surface. It adds up over slabs and ranks.
struct Tally {
  std::int64_t vertices = 0;
  std::int64_t simplices = 0;
  double measure = 0;
  std::uint64_t fingerprint = 0;

  /// The measure comes from `exact`, and the fingerprint from `written`: the same mesh in the output's
  /// precision.
  static Tally of(runtime::Mesh const& exact, runtime::Mesh const& written) {
    return {exact.vertex_count(), exact.simplex_count(), runtime::mesh_measure(exact),
            runtime::fingerprint(written)};
  }

  void operator+=(Tally const& other) {
    vertices += other.vertices;
    simplices += other.simplices;
    measure += other.measure;
    fingerprint += other.fingerprint;
  }
};

/// What the summary and the notes say of a level beyond its tally. It adds up too.
struct Sketch {
  static constexpr std::size_t max_roots = 6;

  runtime::Enclosure enclosure;
  bool is_open = false;                   ///< Once that is known, `enclosure` is left incomplete.
  std::array<double, max_roots> roots{};  ///< The leftmost ones, in order.
  std::size_t root_count = 0;

  /// `centre` is any point near the whole surface.
  static Sketch of(runtime::Mesh const& mesh, runtime::Point const& centre);
  void operator+=(Sketch const& other);

 private:
  void add_root(double root);
};

/// All that the command finds at one level.
struct Level {
  double value = 0;
  Tally tally;
  runtime::Mesh mesh;  ///< Empty unless an output or an analysis needs it.
  std::int64_t components = 0;
  std::int64_t dropped_components = 0;
  std::int64_t closed_components = 0;  ///< Of those that are kept.
  std::int64_t cavities = 0;           ///< The closed ones of negative volume.
  Sketch sketch{};
  runtime::Mesh unmerged{};  ///< For a table of lines after `--clean`, which may join those that touch.
};

}  // namespace isoblock::cli
