// Integrals, fluxes and bins are summed over a mesh, since the core would need a kernel for each list of
// them.

#include "integrator.hpp"

#include "maps.hpp"
#include "surface_sums.hpp"
#include "typed_domain.hpp"
#include "typed_mesh.hpp"

#include <isoblock/detail/mesh/scratch.hpp>
#include <isoblock/formula/detail/evaluation.hpp>

#include <deque>

namespace isoblock::runtime {
namespace {

using detail::analysis::Scratch;
using SumRequest = Extractor::Integrator::Request;

/// A bit for each axis with that kind of boundary.
unsigned axes_with(Boundary boundary, Domain const& domain) {
  unsigned axes = 0;
  for (int a = 0; domain.description().blocks && a < domain.dimension(); ++a)
    axes |= (domain.description().layout.boundaries[a] == boundary ? 1U : 0U) << a;
  return axes;
}

/// The periodic axes that are also those of the world.
unsigned periodic_coordinates(Domain const& domain) {
  unsigned const straight = !is_curved(domain) ? 7 : domain.map() == Map::cylindrical ? 4 : 0;
  return axes_with(Boundary::periodic, domain) & straight;
}

/// It depends on no property of the machine, as it fixes the order of the sums.
std::int64_t chunk_size_for(std::int64_t simplices, int table_size) {
  constexpr std::int64_t most_chunks = 3072;
  // Tables that are larger than their chunks would take longer to clear and to add up than to fill.
  // So they also take less memory than the mesh.
  std::int64_t const size = std::max<std::int64_t>(detail::divide_up(simplices, most_chunks), table_size);
  return detail::divide_up<std::int64_t>(size, simplex_batch) * simplex_batch;
}

/// One call's sums. Nothing waits until the totals are fetched.
template <int Dim, class ExecutionSpace>
class MeshSums {
 public:
  MeshSums(Scratch<ExecutionSpace>& scratch, Mesh const& mesh, Domain const& domain)
      : scratch_(scratch),
        mesh_(mesh),
        domain_(domain),
        parts_(Parts::of(domain, scratch.exec(), Dimension<Dim>())),
        vertices_(reinterpret_cast<isoblock::Point<Dim> const*>(data_of<double>(mesh.vertices))) {
    scratch.start_over();
  }

  std::vector<std::vector<SurfaceMeasures>> sum(SumRequest const& request) {
    unsigned const closed = request.has_bins() ? axes_with(Boundary::closed, domain_) : 0;
    ChunkedSimplices<Dim> work{
        vertices_,
        data_of<std::int32_t>(mesh_.simplices),
        data_of<std::int8_t>(mesh_.directions),
        {data_of<std::int64_t>(mesh_.cell_ids), parts_.lattice(), parts_.cells_in(request.region), closed,
         is_curved(domain_)},
        request.has_bins() ? binned(request.fields.back(), request.edges) : BinnedValues<Dim>{}};
    work.row_count = request.has_bins() ? work.by.edges.count + 2 : 1;

    if (request.has_bins()) columns_.push_back({SumColumn::Kind::area});
    if (closed != 0) columns_.push_back({SumColumn::Kind::wall_area});
    auto field = request.fields.begin();
    for (std::size_t n = 0; n < request.integrals + request.fluxes; ++n) {
      bool const is_flux = n >= request.integrals;
      SumColumn column{is_flux ? SumColumn::Kind::flux : SumColumn::Kind::integral};
      for (int a = 0; a < (is_flux ? Dim : 1); ++a) column.values[a] = values_of(*field++);
      columns_.push_back(column);
    }

    std::vector<double> const totals = totals_of(work);
    auto total = totals.begin();
    std::vector<std::vector<SurfaceMeasures>> levels(mesh_.levels.size());
    for (std::vector<SurfaceMeasures>& rows : levels) {
      rows.resize(work.row_count);
      for (SurfaceMeasures& row : rows) {
        for (SumColumn const& column : columns_) {
          if (column.kind == SumColumn::Kind::area) row.area = *total;
          if (column.kind == SumColumn::Kind::wall_area) row.wall_area = *total;
          if (column.kind == SumColumn::Kind::integral) row.integrals.push_back(*total);
          if (column.kind == SumColumn::Kind::flux) row.fluxes.push_back(*total);
          ++total;
        }
      }
    }
    return levels;
  }

 private:
  /// By level, row and column.
  std::vector<double> totals_of(ChunkedSimplices<Dim> work) {
    auto const width = static_cast<int>(columns_.size());
    std::int64_t const of_level = std::int64_t{work.row_count} * width;
    std::int64_t const count = of_level * static_cast<std::int64_t>(mesh_.levels.size());
    SumColumn const* const columns = on_device(columns_);
    std::vector<std::pair<ChunkedSimplices<Dim>, std::int64_t>>
        launches;  // Each with its place among the totals.
    std::int64_t room = 0;
    for (std::size_t n = 0; n < mesh_.levels.size(); ++n) {
      work.begin = std::exchange(work.end, work.end + mesh_.levels[n].simplex_count);
      for (int first = 0; first < width; first += SumColumn::most) {
        work.columns = columns + first;
        work.column_count = std::min(width - first, SumColumn::most);
        work.chunk_size = chunk_size_for(work.end - work.begin, work.table_size());
        room = std::max(room, std::int64_t{work.items()} * work.table_size());
        launches.emplace_back(work, static_cast<std::int64_t>(n) * of_level + first);
      }
    }
    auto* const totals = scratch_.template take<double>(count + room);
    char const* const label = "isoblock::runtime::sum_chunks";
    for (auto& [chunks, place] : launches) {
      chunks.tables = totals + count;
      // Only triangles are so many that a second kernel pays.
      if (Dim < 3 || chunks.by.formula.wrapped_axes != 0) {
        detail::launch(label, scratch_.exec(), SumChunks<Dim, true>{chunks}, chunks.items(), 0);
      } else if constexpr (Dim == 3) {
        detail::launch(label, scratch_.exec(), SumChunks<Dim, false>{chunks}, chunks.items(), 0);
      }
      SumTables const tables{chunks.tables,       chunks.items(), chunks.row_count,
                             chunks.column_count, totals + place, width};
      detail::launch("isoblock::runtime::sum_tables", scratch_.exec(), tables, tables.items(), 0);
    }
    return download(scratch_.exec(), totals, count);
  }

  BinnedValues<Dim> binned(FieldOnMesh const& by, std::vector<double> const& edges) {
    auto const count = static_cast<int>(edges.size());
    edges_ = edges;
    edges_.push_back(HUGE_VAL);
    BinnedValues<Dim> found{data_of<double>(by.values),
                            1,
                            {on_device(edges_), count, edges[0], (count - 1) / (edges.back() - edges[0])}};
    if (!is_of_position(*by.field)) return found;
    found.formula = formula_of(*by.field);
    detail::formula::Instruction const& first = programs_.back().front();
    if (found.formula.length == 1 && first.second < Dim && vertices_ != nullptr) {
      found.values = vertices_->data() + first.second;  // A profile against a coordinate.
      found.stride = Dim;
    } else {
      // A vertex at a period's very end keeps its value there, and those beyond it are not used.
      PositionFormula<Dim> unwrapped = found.formula;
      unwrapped.wrapped_axes = 0;
      found.values = evaluated(unwrapped);
    }
    return found;
  }

  double const* values_of(FieldOnMesh const& given) {
    return is_of_position(*given.field) ? evaluated(formula_of(*given.field)) : data_of<double>(given.values);
  }

  PositionFormula<Dim> formula_of(Field const& field) {
    namespace formula = detail::formula;
    formula::require_fits(*field.formula, parts_.lattice(), /*is_in_float=*/false);
    auto const& program = programs_.emplace_back(formula::bind(*field.formula));
    PositionFormula<Dim> found{
        on_device(program), static_cast<int>(program.size()),
        periodic_coordinates(domain_) & formula::Access::parsed(*field.formula).assembly.axes};
    for (int a = 0; a < Dim; ++a) {
      found.start[a] = domain_.description().axes[a].first();
      found.end[a] = domain_.description().axes[a].last();
    }
    return found;
  }

  double const* evaluated(PositionFormula<Dim> const& formula) {
    std::int64_t const count = mesh_.vertex_count();
    EvaluateAtVertices<Dim> const body{formula, vertices_, count, scratch_.template take<double>(count)};
    detail::analysis::for_each(scratch_.exec(), "isoblock::runtime::evaluate", body.size(), body);
    return body.values;
  }

  /// `values` must last as long as this object.
  template <class T>
  T const* on_device(std::vector<T> const& values) {
    if constexpr (is_host<ExecutionSpace>) {
      return values.data();
    } else {
      T* const copy = scratch_.template take<T>(static_cast<std::int64_t>(values.size()));
      upload(scratch_.exec(), copy, values.data(), values.size() * sizeof(T));
      return copy;
    }
  }

  Scratch<ExecutionSpace>& scratch_;
  Mesh const& mesh_;
  Domain const& domain_;
  TypedDomain<Dim, ExecutionSpace> const& parts_;
  isoblock::Point<Dim> const* vertices_;
  std::vector<SumColumn> columns_;
  std::vector<double> edges_;
  std::deque<std::vector<detail::formula::Instruction>> programs_;
};

}  // namespace

bool is_of_position(Field const& field) {
  return field.formula && field.formula->fields().empty() && field.formula->derivative_depth() == 0;
}

Extractor::Integrator::Integrator(Execution const& exec) : exec_(exec) {
  with_space(exec, [&](auto const& space) {
    using ExecutionSpace = std::decay_t<decltype(space)>;
    scratch_ = make_guarded<Scratch<ExecutionSpace>>(space, lender<ExecutionSpace>);
  });
}

bool Extractor::Integrator::needs_cells(Domain const& domain, Request const& request) {
  return request.region || (request.has_bins() && axes_with(Boundary::closed, domain) != 0);
}

std::vector<std::vector<SurfaceMeasures>> Extractor::Integrator::sum(Mesh const& mesh, Domain const& domain,
                                                                     Request const& request) {
  return with_space(exec_, mesh.dimension, [&](auto const& space, auto dim) {
    using ExecutionSpace = std::decay_t<decltype(space)>;
    auto& scratch = *static_cast<Scratch<ExecutionSpace>*>(scratch_.get());
    return MeshSums<decltype(dim)::value, ExecutionSpace>(scratch, mesh, domain).sum(request);
  });
}

}  // namespace isoblock::runtime
