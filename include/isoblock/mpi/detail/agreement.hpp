#pragma once

#include <isoblock/detail/support/scramble.hpp>
#include <isoblock/mpi/detail/collective.hpp>

#include <array>
#include <cstring>
#include <string>

namespace isoblock::detail {

/// A hash of what every rank must have been given alike.
class Digest {
 public:
  template <class... Values>
  explicit Digest(Values const&... values) {
    (add(values), ...);
  }

  template <class Number>
  void add(Number number) {
    static_assert(std::is_arithmetic_v<Number> || std::is_enum_v<Number>);
    if (number == Number{}) number = Number{};  // -0 is 0
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof number);
    hash_ = hash_pair(hash_, bits);
  }

  void add(std::string const& text) {
    add(text.size());
    for (char const letter : text) add(letter);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

struct Claim {
  Digest digest;
  char const* complaint;  ///< If ranks differ in it.
};

/// Throws on every rank, with the complaint of the first claim on which any two differ.
template <std::size_t Count>
void require_same(Collective& ranks, Claim const (&claims)[Count]) {
  std::array<std::uint64_t, 2 * Count> bits{};
  for (std::size_t n = 0; n < Count; ++n) {
    bits[n] = claims[n].digest.hash();
    bits[Count + n] = ~bits[n];
  }
  ranks.reduce(bits.data(), bits.size(), MPI_UINT64_T, MPI_BOR);
  for (std::size_t n = 0; n < Count; ++n) require((bits[n] & bits[Count + n]) == 0, claims[n].complaint);
}

/// Puts things that have a `name`, which are the same on every rank, in rank 0's order.
template <class Named>
void order_as_first_rank(Collective& ranks, std::vector<Named>& things) {
  if (things.size() < 2) return;
  std::vector<std::uint64_t> names;
  names.reserve(things.size());
  for (Named const& thing : things) names.push_back(Digest(thing.name).hash());
  ranks.checkpoint();
  check_mpi(MPI_Bcast(names.data(), static_cast<int>(names.size()), MPI_UINT64_T, 0, ranks.handle()));
  auto const place = [&](Named const& thing) {
    return std::find(names.begin(), names.end(), Digest(thing.name).hash());
  };
  std::sort(things.begin(), things.end(),
            [&](Named const& a, Named const& b) { return place(a) < place(b); });
}

/// Sums over the ranks along a fixed binary tree, since MPI promises no order for its own reductions.
template <class T, std::size_t Count>
void sum_in_order(Collective& ranks, std::array<T, Count>& values) {
  constexpr int tag = 3;
  constexpr int bytes = sizeof(T) * Count;
  ranks.checkpoint();
  for (int step = 1; step < ranks.size(); step *= 2) {
    if ((ranks.rank() & step) != 0) {
      check_mpi(MPI_Send(values.data(), bytes, MPI_BYTE, ranks.rank() - step, tag, ranks.handle()));
      break;
    }
    if (ranks.rank() + step >= ranks.size()) continue;
    std::array<T, Count> above{};
    check_mpi(
        MPI_Recv(above.data(), bytes, MPI_BYTE, ranks.rank() + step, tag, ranks.handle(), MPI_STATUS_IGNORE));
    for (std::size_t n = 0; n < Count; ++n) values[n] += above[n];
  }
  check_mpi(MPI_Bcast(values.data(), bytes, MPI_BYTE, 0, ranks.handle()));
}

/// All that arrived, in the order of the senders.
template <class T>
std::vector<T> joined(Mail<T> const& mail) {
  std::vector<T> all;
  for (auto const& letter : mail) all.insert(all.end(), letter.second.begin(), letter.second.end());
  return all;
}

}  // namespace isoblock::detail
