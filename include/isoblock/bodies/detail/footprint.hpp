#pragma once

#include <isoblock/bodies/detail/label_map.hpp>
#include <isoblock/bodies/table.hpp>

// A `LabelMap` whose labels are bodies, and its way to and from plain runs on the host.
namespace isoblock::detail::census {

/// Asks for those runs of a tile that overlap a box.
struct TileRequest {
  CellBox box;
  std::int64_t tile = 0;
};

/// A `BodyRun` as a kernel can write it.
struct PlainRun {
  Local<3> first;
  int body;
  int length;  ///< 0 if it is not wanted.
};

struct ListRuns : Batch {
  LabelMap map;
  TileRequest const* requests;
  std::int64_t const* offsets;
  PlainRun* found;

  template <class Group>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Group const& group, Shared& /*unused*/, int item) const {
    auto const tile = static_cast<int>(requests[item].tile);
    CellBox const box = requests[item].box;
    for (int n = group.rank; n < list.inside_runs[tile]; n += Group::size) {
      Run const run = list.runs[list.first_runs[tile] + n];
      Cell const first = map.tiles.leaf(map.tiles.places[tile], run.start());
      Cell const last = stepped(first, map.tiles.order.world[1], run.length() - 1);
      bool wanted = true;
      for (int a = 0; a < 3; ++a) wanted = wanted && first[a] < box.end[a] && last[a] >= box.begin[a];
      found[offsets[item] + n] = {generate<3>([&](int a) { return static_cast<int>(first[a]); }),
                                  map.labels[map.first_piece(tile) + run.piece()], wanted ? run.length() : 0};
    }
  }
};

template <class ExecutionSpace>
class Footprint {
 public:
  Scratch<ExecutionSpace> memory;
  std::shared_ptr<OwnedTiles<ExecutionSpace>> tiles;  ///< Null if it is empty.
  LabelMap map;

  Footprint(ExecutionSpace const& exec, MemoryResource<ExecutionSpace> const& resource)
      : memory(exec, resource), resource_(resource) {}

  void clear() {
    memory.start_over();
    tiles.reset();
    map = {};
    run_counts_.clear();
  }

  /// The box of a tile, which may reach beyond the domain.
  [[nodiscard]] LevelBox box_of(int tile) const {
    TilePlace const& place = tiles->places[tile];
    return {{map.tiles.leaf(place, {}), map.tiles.leaf(place, {32, 32, map.tiles.words / 32})}, place.level};
  }

  /// All of each tile that has a body in it.
  [[nodiscard]] std::vector<TileRequest> occupied() {
    std::vector<TileRequest> all;
    for (int tile = 0; tile < map.tiles.count; ++tile) {
      if (run_counts()[tile] != 0) all.push_back({box_of(tile).box, tile});
    }
    return all;
  }

  void append_runs(std::vector<TileRequest> const& requests, std::vector<BodyRun>& runs) {
    // A few at a time, so that the copies on the way stay small.
    constexpr std::size_t at_once = 1024;
    Scratch<ExecutionSpace> scratch(memory.exec(), resource_);
    for (std::size_t first = 0; first < requests.size(); first += at_once) {
      std::vector<TileRequest> const some(requests.data() + first,
                                          requests.data() + std::min(first + at_once, requests.size()));
      std::vector<std::int64_t> offsets{0};
      for (TileRequest const& request : some) offsets.push_back(offsets.back() + run_counts()[request.tile]);
      scratch.start_over();
      ListRuns const kernel{{map.list, nullptr, static_cast<int>(some.size())},
                            map,
                            scratch.copy_of(some),
                            scratch.copy_of(offsets),
                            scratch.template take<PlainRun>(offsets.back())};
      launch_on_tiles("isoblock::bodies::list_runs", memory.exec(), kernel);
      std::vector<PlainRun> const found = analysis::download(memory.exec(), kernel.found, offsets.back());
      for (std::size_t request = 0; request < some.size(); ++request) {
        for (std::int64_t n = offsets[request]; n < offsets[request + 1]; ++n) {
          PlainRun const& run = found[n];
          if (run.length == 0) continue;
          runs.push_back({{run.first[0], run.first[1], run.first[2]},
                          run.body,
                          static_cast<std::uint8_t>(tiles->places[some[request].tile].level),
                          static_cast<std::uint8_t>(map.tiles.order.world[1]),
                          static_cast<std::uint16_t>(run.length)});
        }
      }
    }
  }

  /// The runs may repeat each other, and lie along any axes.
  void assign(std::vector<BodyRun> const& runs) {
    clear();
    if (runs.empty()) return;
    int const along = runs.front().axis;
    auto const is_flat = [](BodyRun const& run) { return run.first[2] == 0 && run.axis != 2; };
    int const dimension = std::all_of(runs.begin(), runs.end(), is_flat) ? 2 : 3;
    tiles = std::make_shared<OwnedTiles<ExecutionSpace>>(
        memory.exec(), resource_, dimension, Order<3>{{along == 0 ? 1 : 0, along, along == 2 ? 1 : 2}});
    int const words = tiles->set.words;
    std::vector<Word> inside;
    for_each_stretch(runs, [&](std::size_t tile, int word, int first_bit, int length, int /*body*/) {
      inside.resize(std::max(inside.size(), (tile + 1) * words));
      inside[tile * words + word] |= low_bits(length) << first_bit;
    });
    // Each run is a piece of its own.
    std::vector<Run> listed;
    std::vector<std::uint16_t> runs_before(inside.size());
    std::vector<std::int64_t> first_runs{0};
    for (std::size_t tile = 0; tile < tiles->places.size(); ++tile) {
      int count = 0;
      for (int word = 0; word < words; ++word) {
        runs_before[tile * words + word] = static_cast<std::uint16_t>(count);
        for (Word left = inside[tile * words + word]; left != 0; ++count)
          listed.push_back(Run::take(left, word).in_piece(count));
      }
      run_counts_.push_back(count);
      first_runs.push_back(first_runs.back() + count);
    }
    require(listed.size() < std::numeric_limits<int>::max(), "footprint has too many runs for one rank");
    std::vector<int> bodies(1 + listed.size(), no_body);
    for_each_stretch(runs, [&](std::size_t tile, int word, int first_bit, int /*length*/, int body) {
      std::size_t const at = tile * words + word;
      bodies[1 + first_runs[tile] + runs_before[at] + run_holding(inside[at], first_bit)] = body;
    });
    tiles->upload();
    map = {tiles->set,
           {memory.copy_of(listed), memory.copy_of(first_runs), memory.copy_of(run_counts_)},
           memory.copy_of(inside),
           memory.copy_of(runs_before),
           nullptr,
           memory.copy_of(bodies)};
    map.pieces_before = map.list.first_runs;
  }

 private:
  std::vector<int> const& run_counts() {
    if (run_counts_.empty())
      run_counts_ = analysis::download(memory.exec(), map.list.inside_runs, map.tiles.count);
    return run_counts_;
  }

  /// Calls `visit(tile, word, first_bit, length, body)` for each part of a run that lies in one word, and
  /// adds the tiles that are not there yet.
  template <class Visit>
  void for_each_stretch(std::vector<BodyRun> const& runs, Visit const& visit) {
    Order<3> const& order = tiles->set.order;
    KeyNumbers numbers;
    for (BodyRun const& run : runs) {
      Local<3> leaf{run.first[0], run.first[1], run.first[2]};
      for (int left = run.length; left > 0;) {
        Local<3> const at = order.to_storage(leaf);
        Local<3> const place{at[0] >> 5, at[1] >> 5, at[2] >> 3};
        auto const tile = static_cast<std::size_t>(numbers.insert(
            tiles->set.words == Shape<2>::words ? TileKey<2>::of(run.level, {place[0], place[1]})
                                                : TileKey<3>::of(run.level, {place[0], place[1], place[2]})));
        if (tile == tiles->places.size())
          tiles->places.push_back({place, run.level, {no_tile, no_tile, no_tile}});
        int const length = run.axis == order.world[1] ? least(left, word_bits - (at[1] & 31)) : 1;
        visit(tile, Shape<3>::word_of({at[0] & 31, 0, at[2] & 7}), at[1] & 31, length, run.body);
        leaf[run.axis] += length;
        left -= length;
      }
    }
  }

  MemoryResource<ExecutionSpace> resource_;
  std::vector<int> run_counts_;  ///< Of each tile, once they have been needed on the host.
};

/// Throws unless the runs lie on the grid that the footprint says it is of.
inline void require_valid(BodyFootprint const& footprint) {
  char const* const complaint = "footprint has a run that lies outside its grid";
  for (BodyRun const& run : footprint.runs) {
    require(run.axis < 3 && run.length >= 1 && run.length <= word_bits && run.body >= 0 && run.level < 32,
            complaint);
    double const fineness = run.level == 0 ? 1 : std::pow(footprint.refinement_ratio, run.level);
    for (int a = 0; a < 3; ++a) {
      double const end = static_cast<double>(run.first[a]) + (a == run.axis ? run.length : 1);
      require(
          run.first[a] >= 0 && end <= std::min(0x1p30, static_cast<double>(footprint.cells[a]) * fineness),
          complaint);
    }
  }
}

}  // namespace isoblock::detail::census
