#pragma once

#include <isoblock/components/detail/rim.hpp>
#include <isoblock/mpi/detail/agreement.hpp>
#include <isoblock/mpi/detail/ordered.hpp>

#include <cstdlib>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

// Joins pieces across ranks. Copies of a vertex or facet of the rim meet on a rank chosen by their id. Only
// the graph of the pieces, which is far smaller, goes to rank 0.
namespace isoblock::detail::analysis {

/// One rank's rim, on the host.
template <int Dim>
struct HostRim {
  std::vector<RimVertex<Dim>> vertices;
  std::vector<RimFacet> facets;  ///< The open ones, which another rank's may close.
  std::vector<Row> pieces;       ///< Those that have a rim, in order.

  template <class ExecutionSpace, class Rows>
  HostRim(Scratch<ExecutionSpace>& scratch, Rows const& mesh, Rim<Dim> const& rim) {
    PieceCounts const counts = rim.pieces.counts;
    if (counts.rim_vertices == 0) return;
    vertices = download(scratch.exec(), rim_vertices(scratch, rim), counts.rim_vertices);
    RimFacets const all = rim_facets(scratch, rim, facet_ends(scratch, mesh, rim.pieces));
    for (RimFacet const& facet : download(scratch.exec(), all.records, all.count)) {
      if (facet.net != 0) facets.push_back(facet);
    }
    std::vector<bool> has_rim(static_cast<std::size_t>(counts.pieces));
    for (auto const& vertex : vertices) has_rim[vertex.piece] = true;
    for (Row piece = 0; piece < counts.pieces; ++piece) {
      if (has_rim[piece]) pieces.push_back(piece);
    }
  }

  /// Gives the pieces the numbers from `first` on.
  void renumber(Row first) {
    auto const number = [&](Row piece) {
      return first + static_cast<Row>(std::lower_bound(pieces.begin(), pieces.end(), piece) - pieces.begin());
    };
    for (auto& vertex : vertices) vertex.piece = number(vertex.piece);
    for (auto& facet : facets) facet.piece = number(facet.piece);
  }
};

/// Sends each record to the rank of its id. Returns those that came here, equal keys side by side.
template <class Record>
std::vector<Record> meet(Collective& ranks, std::vector<Record> const& records) {
  Mail<Record> outgoing;
  for (Record const& record : records) {
    outgoing[static_cast<int>(scramble(record.id) % static_cast<std::uint64_t>(ranks.size()))].push_back(
        record);
  }
  std::vector<Record> met = joined(ranks.exchange(outgoing));
  std::sort(met.begin(), met.end(),
            [](Record const& a, Record const& b) { return ordered(a.key()) < ordered(b.key()); });
  return met;
}

/// One link for all the vertices that join two pieces in the same way.
template <int Dim>
std::vector<Link<Dim>> links_between(std::vector<RimVertex<Dim>> const& met, Point<Dim> const& period) {
  std::map<std::tuple<Row, Row, std::array<int, Dim>>, Link<Dim>> distinct;
  for (std::size_t n = 1; n < met.size(); ++n) {
    if (met[n].key() != met[n - 1].key()) continue;
    Link<Dim> const link = link_copies<Dim>(met[n], met[n - 1], period);
    auto const [entry, is_new] = distinct.try_emplace({link.piece, link.other, ordered(link.step)}, link);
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

inline std::vector<OpenFacets> facets_left_open(std::vector<RimFacet> const& met) {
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

/// What a piece with a rim turns out to be part of. `membership.row` numbers the components that have a
/// rim.
template <int Dim>
struct Verdict {
  Membership<Dim> membership;
  Topology<Dim> topology;
};

/// Rank 0's part. `firsts` holds the number of each rank's first piece, and the total.
template <int Dim, class ExecutionSpace>
Mail<Verdict<Dim>> judge_pieces(Scratch<ExecutionSpace>& scratch, std::vector<std::int64_t> const& firsts,
                                Mail<Link<Dim>> const& links, Mail<OpenFacets> const& open,
                                std::int64_t& count) {
  ExecutionSpace const& exec = scratch.exec();
  std::vector<Link<Dim>> const all = joined(links);
  Assembly<Dim> const assembly = join_pieces<Dim>(
      scratch, static_cast<Row>(firsts.back()), scratch.copy_of(all), static_cast<std::int64_t>(all.size()));
  count = assembly.count;
  auto const memberships = download(exec, assembly.memberships, firsts.back());
  auto topologies = download(exec, assembly.topologies, assembly.count);
  for (OpenFacets const& facets : joined(open))
    topologies[memberships[facets.piece].row].open_facets += facets.count;
  Mail<Verdict<Dim>> verdicts;
  for (std::size_t rank = 0; rank + 1 < firsts.size(); ++rank) {
    for (std::int64_t piece = firsts[rank]; piece < firsts[rank + 1]; ++piece) {
      verdicts[static_cast<int>(rank)].push_back({memberships[piece], topologies[memberships[piece].row]});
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

template <int Dim, class ExecutionSpace, class Rows>
SharedAssembly<Dim> assemble_across(Collective& ranks, Scratch<ExecutionSpace>& scratch, Rows const& mesh,
                                    Rim<Dim> const& rim) {
  HostRim<Dim> own(scratch, mesh, rim);
  auto const rim_pieces = static_cast<std::int64_t>(own.pieces.size());
  std::vector<std::int64_t> firsts = ranks.all_gather(rim_pieces);
  firsts.insert(firsts.begin(), 0);
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  if (firsts.back() > std::numeric_limits<Row>::max()) {
    throw CapacityError("the joining of ranks", firsts.back(), std::numeric_limits<Row>::max(), "pieces");
  }
  own.renumber(static_cast<Row>(firsts[ranks.rank()]));
  auto const links = ranks.exchange(
      Mail<Link<Dim>>{{0, links_between<Dim>(meet(ranks, own.vertices), rim.periodicity.period)}});
  auto const open = ranks.exchange(Mail<OpenFacets>{{0, facets_left_open(meet(ranks, own.facets))}});
  std::int64_t with_rim = 0;
  std::vector<Verdict<Dim>> const verdicts = ranks.exchange(
      ranks.rank() == 0 ? judge_pieces(scratch, firsts, links, open, with_rim) : Mail<Verdict<Dim>>{})[0];

  SharedAssembly<Dim> assembly{};
  Row const piece_count = rim.pieces.counts.pieces;
  std::vector<Membership<Dim>> memberships(static_cast<std::size_t>(piece_count),
                                           Membership<Dim>{no_row, {}});
  std::vector<Topology<Dim>> topologies;
  std::map<Row, Row> rows;
  for (std::size_t n = 0; n < verdicts.size(); ++n) {
    auto const [entry, is_new] = rows.try_emplace(verdicts[n].membership.row, static_cast<Row>(rows.size()));
    memberships[own.pieces[n]] = {entry->second, verdicts[n].membership.shift};
    if (!is_new) continue;
    assembly.shared.push_back(entry->first);
    topologies.push_back(verdicts[n].topology);
  }
  auto count = static_cast<Row>(rows.size());
  for (Membership<Dim>& membership : memberships) {
    if (membership.row == no_row) membership.row = count++;
  }
  topologies.resize(static_cast<std::size_t>(count));
  assembly.local = {count, scratch.copy_of(memberships), scratch.copy_of(topologies)};
  assembly.total = ranks.sum(with_rim + piece_count - rim_pieces);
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
    for (Part const& part : joined(parts)) part.tally.add_to(totals[part.component]);
    for (auto& letter : parts) {
      for (Part& part : letter.second) part.tally = totals[part.component];
    }
    for (Part const& part : joined(ranks.exchange(parts))) own[part.row] = part.tally;
    upload(exec, tallies, own);
  }
};

}  // namespace isoblock::detail::analysis
