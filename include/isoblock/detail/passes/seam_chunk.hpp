#pragma once

#include <isoblock/detail/backend/set_bits.hpp>
#include <isoblock/detail/passes/seam_scratch.hpp>

namespace isoblock::detail {

/// Which leaves one corner of a patch's cells falls in. Cells are known by their place in the patch.
template <int Dim>
struct PatchCorner {
  Leaf<Dim> first;   ///< That of the patch's first cell.
  Local<Dim> phase;  ///< How far into a leaf that cell is.
  int width;
  Divisor per_width;
  int sheet;

  KOKKOS_FORCEINLINE_FUNCTION static PatchCorner of(SeamLocator<Dim> const& locator,
                                                    SeamPatch<Dim> const& patch, int corner) {
    int const box = patch.boxes[corner];
    int const leaf_sheet = locator.boxes[box].sheet;
    LeafWidth const wide = locator.widths[patch.sheet - leaf_sheet];
    SheetScale<Dim> const scale = locator.scale(leaf_sheet, patch.sheet);
    Index<Dim> const index = generate<Dim>([&](int a) { return patch.begin[a] + (corner >> a & 1); });
    Index<Dim> const leaf = scale.coarse(index);
    // From the leaf's upper end, as one on a wall is narrower than the rest.
    auto const depth = [&](int a) {
      return static_cast<int>(
          greatest<std::int64_t>(0, wide.capped - (scale.fine(a, leaf[a] + 1) - index[a])));
    };
    return {
        {box, generate<Dim>([&](int a) { return static_cast<int>(leaf[a] - locator.boxes[box].begin[a]); })},
        generate<Dim>(depth),
        wide.capped,
        wide.divisor,
        leaf_sheet};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Leaf<Dim> leaf(Local<Dim> const& cell) const {
    return {first.box,
            generate<Dim>([&](int a) { return first.at[a] + per_width.divide(cell[a] + phase[a]); })};
  }

  /// How many cells from `cell` on along `axis` have the same leaf.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int cells_left(Local<Dim> const& cell, int axis) const {
    int const depth = pick(cell, axis) + pick(phase, axis);
    return width - (depth - per_width.divide(depth) * width);
  }
};

/// One chunk of seam cells, in a group's shared memory: each word's corners, and their bits.
template <int Dim>
class SeamChunk {
 public:
  static constexpr int words = SeamScratch<Dim>::cell_chunk_words;
  static constexpr int corners = Shape<Dim>::corners;

  struct CellWord {
    SeamPatch<Dim> const* patch;
    FlatBox<Dim> cells;
    Local<Dim> start;  ///< The word's first cell.
    Kokkos::Array<PatchCorner<Dim>, corners> leaves;
    Kokkos::Array<Word, corners> inside;
    Kokkos::Array<Word, corners> present;
  };

  /// Lists the cells that have all their corners and are cut, and gives their number. It synchronises.
  template <class Group>
  ISOBLOCK_STEP int load(Group const& group, SeamScratch<Dim> const& seams, int chunk) {
    int const count = least(int{words}, seams.cell_words - chunk * words);
    constexpr int threads_each = least(int{corners}, divide_up(int{Group::size}, int{words}));
    for (int n = group.rank; n < count * threads_each; n += Group::size) {
      load_word(*seams.locator, seams.skins, chunk * words + n / threads_each, n % threads_each, threads_each,
                words_[n / threads_each]);
    }
    group.sync();
    return list(group, seams, chunk, /*of_interior=*/false);
  }

  /// Lists those again, or the cells that are inside. It synchronises.
  template <class Group>
  ISOBLOCK_STEP int list(Group const& group, SeamScratch<Dim> const& seams, int chunk, bool of_interior) {
    return listed_.fill(group, [&](int word) {
      if (word >= seams.cell_words - chunk * words) return Word{0};
      Word any = 0;
      Word all = all_bits;
      Word whole = all_bits;
      for (int corner = 0; corner < corners; ++corner) {
        any |= words_[word].inside[corner];
        all &= words_[word].inside[corner];
        whole &= words_[word].present[corner];
      }
      return whole & any & (of_interior ? all : ~all);
    });
  }

  using Place = typename SetBits<words>::Place;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place listed(int n) const { return listed_.nth(n); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION CellWord const& word(int n) const { return words_[n]; }

 private:
  struct Bits {
    Word inside;
    Word present;
  };

  /// Loads every `step`th corner.
  KOKKOS_FORCEINLINE_FUNCTION static void load_word(SeamLocator<Dim> const& locator,
                                                    SkinWord<Dim> const* skins, int word, int first_corner,
                                                    int step, CellWord& loaded) {
    SeamPatch<Dim> const& patch = locator.patches.with(word);
    FlatBox<Dim> const cells = locator.flat(patch.extents);
    std::int64_t const first = std::int64_t{word - patch.first_word} * word_bits;
    int const count = cells.word_length(first);
    Local<Dim> const start = cells.place(first);
    if (first_corner == 0) {
      loaded.patch = &patch;
      loaded.cells = cells;
      loaded.start = start;
    }

    ISOBLOCK_ROLLED
    for (int corner = first_corner; corner < corners; corner += step) {
      auto const leaves = loaded.leaves[corner] = PatchCorner<Dim>::of(locator, patch, corner);
      // The corner lies in the skin of any face that parts it from another corner.
      int face = 0;
      for (int a = 0; a < Dim; ++a) {
        if (patch.boxes[corner ^ 1 << a] != leaves.first.box) face = 2 * a + 1 - (corner >> a & 1);
      }
      FlatBox<Dim> const skin = locator.face_of(leaves.first.box, face);
      SkinWord<Dim> const* const skin_words = skins + locator.boxes[leaves.first.box].skin_words[face];

      Bits bits{0, 0};
      Local<Dim> cell = start;
      for (int done = 0; done < count; cell = cells.next_row(cell)) {
        int const length = least(count - done, cells.row_length() - pick(cell, cells.row_axis));
        int const first_width = leaves.cells_left(cell, cells.row_axis);
        int const leaf_count = leaves.per_width.divide(length - 1 + leaves.width - first_width) + 1;
        Bits const row =
            leaf_bits(skin_words, skin.number(leaves.leaf(cell).at), skin.stride(cells.row_axis), leaf_count);
        bits.inside |= (widened(row.inside, leaf_count, first_width, leaves.width) & low_bits(length))
                       << done;
        bits.present |= (widened(row.present, leaf_count, first_width, leaves.width) & low_bits(length))
                        << done;
        done += length;
      }
      loaded.inside[corner] = bits.inside;
      loaded.present[corner] = bits.present;
    }
  }

  /// The bits of `count` leaves of a skin. Those above may be anything.
  KOKKOS_FORCEINLINE_FUNCTION static Bits leaf_bits(SkinWord<Dim> const* skin, std::int64_t bit, int stride,
                                                    int count) {
    if (stride == 1 || count == 1) {
      SkinWord<Dim> const& low = skin[bit >> 5];
      SkinWord<Dim> const& high = skin[(bit + count - 1) >> 5];
      return {static_cast<Word>((low.inside | WordPair{high.inside} << word_bits) >> (bit & 31)),
              static_cast<Word>((low.present | WordPair{high.present} << word_bits) >> (bit & 31))};
    }
    Bits bits{0, 0};
    for (int n = 0; n < count; ++n, bit += stride) {
      bits.inside |= (skin[bit >> 5].inside >> (bit & 31) & 1) << n;
      bits.present |= (skin[bit >> 5].present >> (bit & 31) & 1) << n;
    }
    return bits;
  }

  /// The lowest of `count` bits `first_width` times, and each further one `width` times.
  KOKKOS_FORCEINLINE_FUNCTION static Word widened(Word bits, int count, int first_width, int width) {
    if (width == 1) return bits;
    // Bits seldom change along a row, so go from change to change.
    Word wide = 0 - (bits & 1);
    for (Word changes = (bits ^ bits >> 1) & low_bits(count - 1); changes != 0; changes &= changes - 1) {
      wide ^= all_bits << (first_width + lowest_bit(changes) * width);
    }
    return wide;
  }

  Kokkos::Array<CellWord, words> words_;
  SetBits<words> listed_;
};

}  // namespace isoblock::detail
