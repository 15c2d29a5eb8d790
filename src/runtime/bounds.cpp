#include "bounds.hpp"

#include "maps.hpp"
#include "typed_mesh.hpp"

#include <isoblock/picture/detail/scale.hpp>

namespace isoblock::runtime {
namespace {

using detail::drawing::Span;
using Spans = Kokkos::Array<Span, 3>;

struct PackedNodes {
  double const* coordinates;
  int dimension;

  KOKKOS_FUNCTION isoblock::Point<3> operator()(std::int64_t n) const {
    isoblock::Point<3> node{};
    for (int w = 0; w < dimension; ++w) node[w] = coordinates[dimension * n + w];
    return node;
  }
};

Spans spans_of_nodes(Domain const& domain) {
  std::int64_t count = 1;
  for (int a = 0; a < domain.dimension(); ++a) count *= domain.nodes()->arrays.front().extents[a];
  PackedNodes const nodes{data_of<double>(owned_nodes(domain)->storage), domain.dimension()};
  return with_space(domain.execution(),
                    [&](auto const& space) { return detail::drawing::spans_of(space, count, nodes); });
}

/// The ends of an axis, and with a map the quarter turns between them, where a sine or a cosine is extreme.
std::vector<double> extreme_places(DomainDescription const& domain, std::size_t a) {
  if (a >= domain.axes.size()) return {0};
  Axis const& axis = domain.axes[a];
  std::vector<double> places{axis.first(), axis.last()};
  // The cell across a periodic seam ends at the image of the first centre.
  if (domain.blocks && domain.layout.centring == Centring::cell &&
      domain.layout.boundaries[a] == Boundary::periodic) {
    bool const lists_centres = static_cast<std::int64_t>(axis.nodes.size()) > axis.count;
    places[1] +=
        axis.nodes.empty() ? axis.spacing / 2 : (axis.nodes[1] - axis.nodes[0]) / (lists_centres ? 1 : 2);
  }
  constexpr double quarter = Kokkos::numbers::pi / 2;
  double const first = std::ceil(std::min(places[0], places[1]) / quarter);
  for (int n = 0; domain.map != Map::none && n < 4; ++n) {
    if ((first + n) * quarter < std::max(places[0], places[1])) places.push_back((first + n) * quarter);
  }
  return places;
}

Spans spans_of_axes(DomainDescription const& domain) {
  Spans spans{};
  for (double const x : extreme_places(domain, 0)) {
    for (double const y : extreme_places(domain, 1)) {
      for (double const z : extreme_places(domain, 2)) {
        isoblock::Point<3> const place = AnyMap<3>{domain.map}({x, y, z});
        for (int w = 0; w < 3; ++w) spans[w].include(place[w]);
      }
    }
  }
  return spans;
}

}  // namespace

std::array<Point, 2> bounds_of(Domain const& domain) {
  Spans const spans =
      domain.nodes() != nullptr ? spans_of_nodes(domain) : spans_of_axes(domain.description());
  return {
      {{spans[0].lower, spans[1].lower, spans[2].lower}, {spans[0].upper, spans[1].upper, spans[2].upper}}};
}

}  // namespace isoblock::runtime
