#pragma once

#include <isoblock/bodies/detail/footprint.hpp>

#include <cstring>
#include <map>

namespace isoblock::detail::census {

/// Values by the rank that they go to or came from.
template <class T>
using Post = std::map<int, std::vector<T>>;

/// The ranks that take a census together. This base class is a process on its own.
class Peers {
 public:
  Peers() = default;
  Peers(Peers const&) = delete;
  Peers& operator=(Peers const&) = delete;
  virtual ~Peers() = default;

  [[nodiscard]] virtual int rank() const { return 0; }
  [[nodiscard]] virtual int size() const { return 1; }

  /// Tells this rank which tiles of the others overlap its `wanted` boxes, which may reach across periodic
  /// seams. An offer's number is what its rank calls the tile.
  virtual Post<TileRequest> locate(Frame const& /*frame*/,
                                   std::vector<std::pair<LevelBox, int>> const& /*offers*/,
                                   std::vector<LevelBox> const& /*wanted*/) {
    return {};
  }

  template <class T>
  Post<T> exchange(Post<T> outgoing) {
    if (size() == 1) return outgoing;
    Post<char> bytes;
    for (auto& [partner, values] : outgoing) bytes[partner] = recast<char>(std::exchange(values, {}));
    Post<T> incoming;
    for (auto const& [partner, values] : exchange_bytes(bytes)) incoming[partner] = recast<T>(values);
    return incoming;
  }

  /// Everybody's values on rank 0, in the order of the ranks.
  template <class T>
  std::vector<T> gather(std::vector<T> values) {
    if (size() == 1) return values;
    Post<T> outgoing;
    outgoing[0] = std::move(values);
    return all_of(exchange(std::move(outgoing)));
  }

  /// Replaces `values` by rank 0's.
  template <class T>
  void share(std::vector<T>& values) {
    std::size_t count = values.size();
    share_bytes(&count, sizeof count);
    values.resize(count);
    share_bytes(values.data(), count * sizeof(T));
  }

  virtual void share_bytes(void* /*bytes*/, std::size_t /*count*/) {}

  template <class T>
  static std::vector<T> all_of(Post<T> const& post) {
    std::vector<T> all;
    for (auto const& letter : post) all.insert(all.end(), letter.second.begin(), letter.second.end());
    return all;
  }

 private:
  virtual Post<char> exchange_bytes(Post<char> const& outgoing) { return outgoing; }

  template <class To, class From>
  static std::vector<To> recast(std::vector<From> const& values) {
    static_assert(std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>);
    std::vector<To> same(values.size() * sizeof(From) / sizeof(To));
    if (!values.empty())
      std::memcpy(static_cast<void*>(same.data()), values.data(), values.size() * sizeof(From));
    return same;
  }
};

/// Gives `fetched` the other ranks' runs of their `own` footprints that lie in the `wanted` boxes.
/// Collective.
template <class ExecutionSpace>
void fetch_footprint(Peers& peers, Frame const& frame, Footprint<ExecutionSpace>& own,
                     std::vector<LevelBox> const& wanted, Footprint<ExecutionSpace>& fetched) {
  fetched.clear();
  if (peers.size() == 1) return;
  std::vector<std::pair<LevelBox, int>> offers;
  for (TileRequest const& tile : own.occupied())
    offers.emplace_back(own.box_of(static_cast<int>(tile.tile)), static_cast<int>(tile.tile));
  Post<BodyRun> answers;
  for (auto const& [partner, requests] : peers.exchange(peers.locate(frame, offers, wanted)))
    own.append_runs(requests, answers[partner]);
  fetched.assign(Peers::all_of(peers.exchange(std::move(answers))));
}

}  // namespace isoblock::detail::census
