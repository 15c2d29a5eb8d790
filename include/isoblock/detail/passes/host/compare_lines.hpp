#pragma once

#include <isoblock/detail/domain/site.hpp>
#include <isoblock/detail/field/threshold.hpp>
#include <isoblock/detail/passes/host/lists.hpp>

// The inner loops of a host's classification. They vectorise along lines of samples.
namespace isoblock::detail::host {

/// Where the bits of some lines go: a word for each place along them, and in it a bit for each line.
struct LineBits {
  Word* at_most;
  Word* missing;
  int first_bit;
  int lines;
  int length;
};

/// For any field. Where there are fewer lines than four, the last is given again.
template <class Line, class T>
ISOBLOCK_LOOP void compare_lines(Kokkos::Array<Line, 4> const lines, T threshold, LineBits const to) {
  Word* __restrict__ const at_most = to.at_most;
  Word* __restrict__ const missing = to.missing;
  Word const wanted = low_bits(to.lines);
  for (int x = 0; x < to.length; ++x) {
    Word low = 0;
    Word gone = 0;
    for (int line = 0; line < 4; ++line) {
      auto const sample = lines[line](x);
      low |= number_of(sample) <= threshold ? 1U << line : 0;
      gone |= is_missing(sample) ? 1U << line : 0;
    }
    at_most[x] |= (low & wanted) << to.first_bit;
    missing[x] |= (gone & wanted) << to.first_bit;
  }
}

/// Asks the cache for eight lines, one after the other: memory serves them fastest so.
class LinesAhead {
 public:
  /// All is in bytes.
  KOKKOS_FORCEINLINE_FUNCTION LinesAhead(Address first, Address stride, Address length)
      : next_(first), end_(first + (stride == length ? 8 : 1) * length), length_(length), stride_(stride) {}

  /// Goes on by as much as eight lines of `bytes` hold.
  KOKKOS_FORCEINLINE_FUNCTION void ask(Address bytes) {
    for (Address asked = 0; asked < 8 * bytes;
         asked += least<Address>(64, stride_ == length_ ? 64 : length_)) {
      prefetch_at(next_);
      next_ += 64;
      if (next_ < end_) continue;
      end_ += stride_;
      next_ = end_ - length_;
    }
  }

 private:
  Address next_;
  Address end_;
  Address length_;
  Address stride_;
};

/// For contiguous lines that lie `stride` apart, and after which the lines from `first + next` on will be
/// read. It leaves `to.missing` alone, and gives a bit for each line that may have a missing sample.
template <class T>
ISOBLOCK_LOOP Word compare_contiguous(T const* first, std::int64_t stride, std::int64_t next, T threshold,
                                      LineBits const to) {
  // As wide as a sample, so that eight lines' comparisons need no conversion.
  using Bits = std::conditional_t<
      sizeof(T) == 1, std::uint8_t,
      std::conditional_t<sizeof(T) == 2, std::uint16_t, std::conditional_t<sizeof(T) == 4, Word, WordPair>>>;
  constexpr Address bytes = sizeof(T);
  constexpr int chunk = 64;
  Word with_missing = 0;
  for (int done = 0; done < to.lines; done += 8) {
    // Where fewer lines are left, the last is read again and gets no bit.
    int const count = least(8, to.lines - done);
    auto const wanted = static_cast<Bits>(low_bits(count));
    Kokkos::Array<T const*, 8> lines{};
    for (int line = 0; line < 8; ++line) lines[line] = first + (done + least(line, count - 1)) * stride;
    LinesAhead ahead(
        reinterpret_cast<Address>(first) + bytes * (done + 8 < to.lines ? (done + 8) * stride : next),
        bytes * stride, bytes * to.length);
    Bits gone = 0;
    for (int begin = 0; begin < to.length; begin += chunk) {
      int const end = least(begin + chunk, to.length);
      ahead.ask(bytes * (end - begin));
      Kokkos::Array<Bits, chunk> low;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      for (int x = begin; x < end; ++x) {
        Bits bits = 0;
        for (int line = 0; line < 8; ++line) {
          T const sample = lines[line][x];
          bits |= static_cast<Bits>(sample <= threshold ? 1U << line : 0);
          gone |= static_cast<Bits>(is_missing(sample) ? ~Bits{0} : 0);
        }
        low[x - begin] = bits & wanted;
      }
      for (int x = begin; x < end; ++x)
        to.at_most[x] |= static_cast<Word>(low[x - begin]) << (to.first_bit + done);
    }
    if (gone != 0) with_missing |= low_bits(count) << done;
  }
  return with_missing;
}

/// In 1D a word runs along the line. Each sample gets a byte first, and a product packs eight of those.
class SampleFlags {
 public:
  static constexpr std::uint8_t at_most = 1;
  static constexpr std::uint8_t missing = 2;
  static constexpr std::uint8_t cap = 4;

  /// Sets the flags of `length` samples from `first` on, adding `more`.
  template <class Line, class T>
  ISOBLOCK_LOOP void compare(Line const line, T threshold, int first, int length, std::uint8_t more) {
    std::uint8_t* __restrict__ const flags = &flags_[first];
    Word seen = more;
    for (int x = 0; x < length; ++x) {
      auto const sample = line(x);
      Word const found = (number_of(sample) <= threshold ? at_most : 0) | (is_missing(sample) ? missing : 0);
      flags[x] = static_cast<std::uint8_t>(found | more);
      seen |= found;
    }
    seen_ |= seen;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(int first, int length, std::uint8_t flag) {
    for (int x = 0; x < length; ++x) flags_[first + x] = flag;
    seen_ |= flag;
  }

  /// Packs one flag of the first `count` words' samples. If no sample has it, the words are left alone.
  ISOBLOCK_LOOP void pack(std::uint8_t flag, int count, Word* __restrict__ words) const {
    if ((seen_ & flag) == 0) return;
    int const shift = lowest_bit(flag);
    for (int word = 0; word < count; ++word) {
      Word bits = 0;
      for (int byte = 0; byte < 4; ++byte) {
        std::uint8_t const* const first = &flags_[word_bits * word + 8 * byte];
        auto const at = [first](int n) { return WordPair{first[n]} << 8 * n; };
        WordPair const eight = at(0) | at(1) | at(2) | at(3) | at(4) | at(5) | at(6) | at(7);
        bits |= static_cast<Word>((eight >> shift & 0x0101010101010101U) * 0x0102040810204080U >> 56)
                << 8 * byte;
      }
      words[word] = bits;
    }
  }

 private:
  Kokkos::Array<std::uint8_t, Shape<1>::extent(0)> flags_;
  Word seen_ = 0;
};

}  // namespace isoblock::detail::host
