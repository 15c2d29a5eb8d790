#pragma once

#include <isoblock/mpi/detail/collective.hpp>
#include <isoblock/mpi/detail/component_border.hpp>

#include <cstdlib>
#include <limits>
#include <map>
#include <numeric>

// Joins pieces across ranks. Copies of a border vertex or facet meet on a rank chosen by their id. Only the
// graph of the pieces, which is far smaller, goes to rank 0.
namespace isoblock::detail::analysis {

/// Sends each record to the rank of its id. Returns those that came here, equal keys side by side.
template <class Record>
std::vector<Record> meet(Collective& ranks, std::vector<Record> const& records) {
  Mail<Record> outgoing;
  for (Record const& record : records) {
    outgoing[static_cast<int>(scramble(record.id) % static_cast<std::uint64_t>(ranks.size()))].push_back(
        record);
  }
  std::vector<Record> met;
  for (auto const& letter : ranks.exchange(outgoing))
    met.insert(met.end(), letter.second.begin(), letter.second.end());
  std::sort(met.begin(), met.end(), [](Record const& a, Record const& b) { return a.key() < b.key(); });
  return met;
}

/// One link for all the vertices that join two pieces in the same way.
template <int Dim>
std::vector<Link<Dim>> links_between(std::vector<BorderVertex<Dim>> const& met) {
  std::map<std::tuple<Row, Row, std::uint64_t>, Link<Dim>> distinct;
  for (std::size_t n = 1; n < met.size(); ++n) {
    if (met[n].key() != met[n - 1].key()) continue;
    Link<Dim> const link = link_copies<Dim>(met[n].piece, met[n].image, met[n - 1].piece, met[n - 1].image);
    auto const [entry, is_new] =
        distinct.try_emplace({link.piece, link.other, ShiftForest<Dim>::pack(link.step)}, link);
    if (!is_new) ++entry->second.copies;
  }
  std::vector<Link<Dim>> links;
  links.reserve(distinct.size());
  for (auto const& entry : distinct) links.push_back(entry.second);
  return links;
}

struct OpenFacets {
  std::int64_t piece;
  std::uint64_t count;
};

inline std::vector<OpenFacets> facets_left_open(std::vector<BorderFacet> const& met) {
  std::map<Row, std::uint64_t> counts;
  std::int64_t net = 0;
  for (std::size_t n = 0; n < met.size(); ++n) {
    net += met[n].net;
    if (net == 0 || (n + 1 < met.size() && met[n + 1].key() == met[n].key())) continue;
    counts[met[n].piece] += static_cast<std::uint64_t>(std::abs(net));
    net = 0;
  }
  std::vector<OpenFacets> open;
  open.reserve(counts.size());
  for (auto const& [piece, count] : counts) open.push_back({piece, count});
  return open;
}

/// What a piece on the border turns out to be part of. `placement.row` numbers the components that have a
/// rim.
template <int Dim>
struct Verdict {
  Placement<Dim> placement;
  Topology<Dim> topology;
};

/// Rank 0's part. `firsts` holds the number of each rank's first piece, and the total.
template <int Dim, class ExecutionSpace>
Mail<Verdict<Dim>> judge_pieces(Labeller<Dim, ExecutionSpace>& labeller,
                                std::vector<std::int64_t> const& firsts, Mail<Link<Dim>> const& links,
                                Mail<OpenFacets> const& open, std::int64_t& count) {
  ExecutionSpace const& exec = labeller.exec;
  std::vector<Link<Dim>> all;
  for (auto const& letter : links) all.insert(all.end(), letter.second.begin(), letter.second.end());
  Assembly<Dim> const assembly =
      join_pieces<Dim>(exec, static_cast<Row>(firsts.back()), labeller.links.copy_of(exec, all),
                       static_cast<std::int64_t>(all.size()), labeller.join_memory);
  count = assembly.count;
  auto const placements = download(exec, assembly.placements, firsts.back());
  auto topologies = download(exec, assembly.topologies, assembly.count);
  for (auto const& letter : open) {
    for (OpenFacets const& facets : letter.second)
      topologies[placements[facets.piece].row].open_facets += facets.count;
  }
  Mail<Verdict<Dim>> verdicts;
  for (std::size_t rank = 0; rank + 1 < firsts.size(); ++rank) {
    for (std::int64_t piece = firsts[rank]; piece < firsts[rank + 1]; ++piece) {
      verdicts[static_cast<int>(rank)].push_back({placements[piece], topologies[placements[piece].row]});
    }
  }
  return verdicts;
}

template <int Dim>
struct SharedAssembly {
  Assembly<Dim> local;
  std::vector<Row> shared;  ///< The global numbers of the first rows, which are those with a rim.
  std::int64_t total = 0;
};

template <int Dim, class ExecutionSpace>
SharedAssembly<Dim> assemble_across(Collective& ranks, Labeller<Dim, ExecutionSpace>& labeller,
                                    Border<Dim> border) {
  auto const border_pieces = static_cast<std::int64_t>(border.pieces.size());
  std::vector<std::int64_t> firsts = ranks.all_gather(border_pieces);
  firsts.insert(firsts.begin(), 0);
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  if (firsts.back() > std::numeric_limits<Row>::max()) {
    throw CapacityError("the joining of ranks", firsts.back(), std::numeric_limits<Row>::max(), "pieces");
  }
  border.renumber(static_cast<Row>(firsts[ranks.rank()]));
  auto const links = ranks.exchange(Mail<Link<Dim>>{{0, links_between(meet(ranks, border.vertices))}});
  auto const open = ranks.exchange(Mail<OpenFacets>{{0, facets_left_open(meet(ranks, border.facets))}});
  std::int64_t joined = 0;
  std::vector<Verdict<Dim>> const verdicts = ranks.exchange(
      ranks.rank() == 0 ? judge_pieces(labeller, firsts, links, open, joined) : Mail<Verdict<Dim>>{})[0];

  SharedAssembly<Dim> assembly{};
  Row const piece_count = labeller.pieces.counts.pieces;
  std::vector<Placement<Dim>> placements(static_cast<std::size_t>(piece_count), Placement<Dim>{no_row, {}});
  std::vector<Topology<Dim>> topologies;
  std::map<Row, Row> rows;
  for (std::size_t n = 0; n < verdicts.size(); ++n) {
    auto const [entry, is_new] = rows.try_emplace(verdicts[n].placement.row, static_cast<Row>(rows.size()));
    placements[border.pieces[n]] = {entry->second, verdicts[n].placement.shift};
    if (!is_new) continue;
    assembly.shared.push_back(entry->first);
    topologies.push_back(verdicts[n].topology);
  }
  auto count = static_cast<Row>(rows.size());
  for (Placement<Dim>& placement : placements) {
    if (placement.row == no_row) placement.row = count++;
  }
  topologies.resize(static_cast<std::size_t>(count));
  assembly.local = {count, labeller.join_memory.placements.copy_of(labeller.exec, placements),
                    labeller.join_memory.topologies.copy_of(labeller.exec, topologies)};
  assembly.total = ranks.sum(joined + piece_count - border_pieces);
  return assembly;
}

/// Completes the tallies of the components with a rim. Each is added up on a rank chosen by its number.
template <class ExecutionSpace>
struct ShareAcross {
  ExecutionSpace const& exec;
  Collective& ranks;
  std::vector<Row> const& shared;

  template <class Tally>
  void operator()(Tally* tallies) const {
    struct Part {
      Row component;
      Row row;
      Tally tally;
    };
    std::vector<Tally> own = download(exec, tallies, static_cast<std::int64_t>(shared.size()));
    Mail<Part> parts;
    for (std::size_t row = 0; row < shared.size(); ++row) {
      parts[shared[row] % ranks.size()].push_back({shared[row], static_cast<Row>(row), own[row]});
    }
    parts = ranks.exchange(parts);
    std::map<Row, Tally> totals;
    for (auto const& letter : parts) {
      for (Part const& part : letter.second) part.tally.add_to(totals[part.component]);
    }
    for (auto& letter : parts) {
      for (Part& part : letter.second) part.tally = totals[part.component];
    }
    for (auto const& letter : ranks.exchange(parts)) {
      for (Part const& part : letter.second) own[part.row] = part.tally;
    }
    upload(exec, tallies, own);
  }
};

}  // namespace isoblock::detail::analysis
