#pragma once

#include "../ranks.hpp"
#include "../source.hpp"
#include "bodies_shown.hpp"

#include <isoblock/runtime.hpp>

namespace isoblock::plan {

/// What is reported of a level's surface. It adds up over parts and ranks.
struct Tally {
  std::int64_t vertices = 0;
  std::int64_t simplices = 0;
  double measure = 0;
  std::uint64_t fingerprint = 0;

  void operator+=(Tally const& other);
};

/// What a report and its advice say of a level beyond its tally. It adds up too.
struct Sketch {
  static constexpr std::size_t max_roots = 6;

  runtime::Enclosure enclosure;
  bool is_open = false;                   ///< Once that is known, `enclosure` is left incomplete.
  std::array<double, max_roots> roots{};  ///< The leftmost ones, in order.
  std::size_t root_count = 0;

  void add_root(double root);
  void operator+=(Sketch const& other);
};

/// All that a step finds at one level.
struct Level {
  double value = 0;
  Tally tally;
  Sketch sketch;
  runtime::Mesh mesh;  ///< Empty unless it is kept.
  std::int64_t components = 0;
  std::int64_t dropped_components = 0;
  std::int64_t closed_components = 0;  ///< Of those that are kept.
  std::int64_t cavities = 0;           ///< The closed ones of negative volume.
  std::int64_t simplified = 0;         ///< The triangles that are left, on all ranks.
  runtime::Mesh unmerged{};  ///< For a table of lines after cleaning, which may join those that touch.
};

/// The surface at each level, put together from the parts of a field that the ranks extract one by one.
class Pieces {
 public:
  struct Wants {
    io::Number real = io::Number::float32;  ///< Of the vertices that are written.
    std::vector<std::string> carried;       ///< The arrays' names, for the quantities after the first.
    ShownBodies bodies;                     ///< Their arrays follow those.
    bool mesh = false;
    bool exact_mesh = false;  ///< In double, whatever `real` is.
    bool edge_ids = false;
    bool tally = false;  ///< Otherwise it only counts the simplices.
    bool fingerprint = false;
    /// If set, floats are at most so far apart, and a tally may measure those: it is shown with few digits.
    std::optional<double> float_gap;
    bool sketch = false;

    /// The measure is that of `whole`, and the fingerprint that of the same mesh in the precision `real`.
    [[nodiscard]] Tally tally_of(runtime::Mesh const& whole) const;
  };

  /// Is told how many vertices and simplices of the whole surface's mesh are final, with all its levels.
  using OnRows =
      std::function<void(runtime::Mesh const& mesh, std::int64_t vertices, std::int64_t simplices)>;

  /// `on_rows` is called only if one part is the whole and has a surface, and at last with all rows.
  Pieces(Request const& request, Description const& about, Wants wants, runtime::Extractor& extractor,
         OnRows on_rows = {});

  /// Extracts all levels.
  void add(Part const& part);

  /// It is collective. The first rank gets the whole tallies, and with `gathers` the whole meshes; otherwise
  /// each keeps its own.
  std::vector<Level> join(Ranks const& ranks, bool gathers);

  /// Spent in extraction. After `join`, on the slowest rank.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  struct OfLevel {
    Tally tally;                       ///< Without the vertices in `shared`.
    std::vector<std::int64_t> shared;  ///< The edge ids of those that several parts may have.
    std::vector<runtime::Mesh> meshes;
    Sketch sketch;
  };

  [[nodiscard]] runtime::Options options_for(Part const& part) const;
  void add(OfLevel& pieces, runtime::Mesh const& mesh, Part const& part) const;
  [[nodiscard]] Tally tally_of(runtime::Mesh const& mesh, Part const& part) const;
  [[nodiscard]] runtime::Mesh empty_mesh(double level) const;

  Request const& request_;
  Description const& about_;
  Wants wants_;
  runtime::Extractor& extractor_;
  OnRows on_rows_;
  std::vector<OfLevel> levels_;
  double seconds_ = 0;
};

}  // namespace isoblock::plan
