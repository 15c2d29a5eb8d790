#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/detail/domain/tile.hpp>
#include <isoblock/detail/support/search.hpp>

#include <limits>
#include <utility>
#include <vector>

// Refinement levels are stitched on the dual mesh (Weber et al. 2001; Wald, arXiv:2004.08475). A leaf is a
// cell that no finer block covers. The leaves round one corner of a leaf form a cell of the dual mesh, and a
// seam cell is one whose leaves are of several levels. It is counted like a cell of the finest of those
// levels, in which a coarser leaf may fill several corners. All here is in world axes.
namespace isoblock::detail {

inline constexpr int no_skin = -1;

/// A box of leaves that some seam cell has a corner in. It may be a periodic image, or lie on a wall.
template <int Dim>
struct LeafBox {
  Index<Dim> begin;
  Local<Dim> extents;
  int sheet;
  /// For the face `2 * axis + side`, the first word of its skin, or `no_skin`. A face has a skin if an edge
  /// of a seam cell passes through it. So every corner of a seam cell lies in a skin of its box.
  Kokkos::Array<int, 2 * std::size_t{Dim}> skin_words;
};

/// The layer of leaves on one face of a box, or in 1D the whole box. Each has a bit.
struct Skin {
  int first_word;
  int box;
  int face;
};

/// A box of this domain's seam cells, whose corners each stay within one `LeafBox`. Each cell has a bit. It
/// is one cell thick along some axis.
template <int Dim>
struct SeamPatch {
  Index<Dim> begin;  ///< The first cell's lowest corner, on `sheet`.
  Local<Dim> extents;
  int sheet;
  int first_word;
  Kokkos::Array<int, Shape<Dim>::corners> boxes;  ///< For each corner, which has a bit for each axis.
};

/// Finds which of a list of skins or patches has a word. A directory narrows the search to a few entries, as
/// each step of it is a load that the next must wait for.
template <class Entry>
struct WordOwners {
  static constexpr int words_per_page = 8;

  Entry const* entries = nullptr;
  int const* directory = nullptr;  ///< The entry that has each page's first word, and then the last entry.

  static std::vector<int> directory_of(std::vector<Entry> const& list, int words) {
    std::vector<int> pages(words / words_per_page + 2);
    std::size_t entry = 0;
    for (std::size_t page = 0; page < pages.size(); ++page) {
      while (entry + 1 < list.size() &&
             static_cast<std::size_t>(list[entry + 1].first_word) <= page * words_per_page)
        ++entry;
      pages[page] = static_cast<int>(entry);
    }
    return pages;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Entry const& with(int word) const {
    int const* const page = directory + word / words_per_page;
    return entries[partition_point(page[0], page[1],
                                   [&](int n) { return entries[n + 1].first_word <= word; })];
  }
};

/// The seams of a domain. Skins and patches each start a new word, and are listed in the order of their
/// words.
template <int Dim>
struct SeamPlan {
  std::vector<LeafBox<Dim>> boxes;
  std::vector<Skin> skins;
  std::vector<SeamPatch<Dim>> patches;
  int skin_words = 0;
  int cell_words = 0;
  std::vector<int> skin_directory;
  std::vector<int> patch_directory;

  void fill_directories() {
    skin_directory = WordOwners<Skin>::directory_of(skins, skin_words);
    patch_directory = WordOwners<SeamPatch<Dim>>::directory_of(patches, cell_words);
  }
};

/// Adds room for `bits` to a count of `words`, and returns their first word.
inline int take_words(std::int64_t bits, int& words) {
  std::int64_t const end = words + divide_up<std::int64_t>(bits, word_bits);
  require(end <= std::numeric_limits<int>::max(), "blocks have too many cells on seams between levels");
  return std::exchange(words, static_cast<int>(end));
}

}  // namespace isoblock::detail
