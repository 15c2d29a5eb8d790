// The core's census, compiled once for each execution space. Only the reading of fields depends on their
// types, and `Kernels` has that.

#include "agreement.hpp"
#include "communicator.hpp"
#include "extractor_interface.hpp"
#include "maps.hpp"
#include "typed_domain.hpp"

#include <isoblock/bodies.hpp>
#include <isoblock/runtime/bodies.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/bodies.hpp>
#endif

#include <deque>

namespace isoblock::runtime {

namespace census = detail::census;

template <int Dim, class MemorySpace>
void describe_nodes(AnyCoordinates<Dim, MemorySpace> const& coordinates, int a, census::LeafAxis& axis) {
  if (coordinates.in_cell[a] == 0) return census::describe_nodes(coordinates.even, a, axis);
  census::describe_nodes(coordinates.listed, a, axis);
  axis.listed_step = coordinates.in_cell[a];
}

namespace {

/// Periodic ends that no step along their axis brings together, as a wedge's, still join bodies.
double period_of_bodies(Domain const& domain, int axis, double length) {
  try {
    return period_in_space(domain, axis, length);
  } catch (std::invalid_argument const&) {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

/// Only a rank's share `with_others` is collective.
template <int Dim, class ExecutionSpace>
census::PartDomain leaves_in(Domain const& domain, ExecutionSpace const& space, Dimension<Dim> dim,
                             [[maybe_unused]] bool with_others) {
  auto const& typed = Parts::of(domain, space, dim);
  census::PartDomain part;
#ifdef ISOBLOCK_HAS_MPI
  if (typed.spread && with_others) part = census::describe_share(space, *typed.spread);
#endif
  if (part.frame.dimension == 0)
    part = typed.blocks ? census::describe(space, *typed.blocks) : census::describe(space, typed.grid);
  if (!is_curved(domain)) return part;
  part.frame.map = domain.nodes() != nullptr        ? census::MapKind::other
                   : domain.map() == Map::spherical ? census::MapKind::spherical
                                                    : census::MapKind::cylindrical;
  part.curved = census::leaf_geometry(space, census::PaddedMap<Dim, AnyMap<Dim>>{AnyMap<Dim>::of(domain)});
  for (int a = 0; a < Dim; ++a) {
    census::LeafAxis& axis = part.frame.axes[a];
    if (axis.periodic) axis.period = period_of_bodies(domain, a, axis.length);
  }
  return part;
}

census::PartDomain leaves_in(Domain const& domain, bool with_others = false) {
  require(domain.dimension() > 1, "bodies need two or three dimensions");
  require(domain.problem_count() == 0, "bodies need one grid, not a batch");
  return with_space<2>(domain.execution(), domain.dimension(), [&](auto const& space, auto dim) {
    return leaves_in(domain, space, dim, with_others);
  });
}

/// Leaves out what is the next part's.
void keep_own_leaves(BodyPart const& given, census::PartDomain& part) {
  census::Frame& frame = part.frame;
  for (int a = 0; part.grid && a < frame.dimension; ++a) {
    if (part.grid->end[a] < frame.axes[a].count(1)) --part.grid->end[a];
    require(given.domain.nodes() == nullptr || given.domain.nodes()->arrays.front().lower[a] <=
                                                   std::max<std::int64_t>(part.grid->begin[a] - 1, 0),
            "nodes of a part must reach one layer below its window, where its first cells begin");
  }
  if (part.grid || !given.region) return;
  Block const& region = *given.region;
  require(region.level >= frame.finest && std::pow(frame.ratio, region.level) <= 1 << 30,
          "region must be on the finest level");
  frame.finest = region.level;
  census::Cell const counts = frame.counts(frame.finest);
  part.region = {{}, {1, 1, 1}};
  for (int a = 0; a < frame.dimension; ++a) {
    require(region.lower[a] >= 0 && region.cells[a] >= 0 && region.cells[a] <= counts[a] - region.lower[a],
            "region must lie within the domain");
    part.region->begin[a] = region.lower[a];
    part.region->end[a] = region.lower[a] + region.cells[a];
  }
}

std::vector<Carried> all_named(BodyFields const& fields) {
  std::vector<Carried> all;
  if (fields.weight) all.push_back({"weight", *fields.weight});
  for (auto const* some : {&fields.integrals, &fields.means, &fields.extremes})
    all.insert(all.end(), some->begin(), some->end());
  for (Field const& component : fields.velocity)
    all.push_back({"velocity " + std::to_string(all.size()), component});
  return all;
}

}  // namespace

/// A census on one execution space instance.
class Census::Typed {
 public:
  Execution exec;

  explicit Typed(Execution const& given) : exec(given) {
    if (on_host(exec.space)) {
      on_host_.emplace(Host(), lender<Host>);
    } else {
      on_device_.emplace(device_of(exec), lender<Device>);
    }
  }

  [[nodiscard]] bool serves(Execution const& other) const {
    return other.space == exec.space && other.instance == exec.instance;
  }

  template <class Work>
  auto with_engine(Work const& work) {
    CallScope const scope(exec);
    return on_host_ ? work(*on_host_) : work(*on_device_);
  }

  /// It is valid until the next is made, and as long as `given`.
  census::Part part_of(BodyPart const& given, census::PartDomain domain, double level,
                       BodyOptions const& options) {
    require(serves(given.domain.execution()),
            "parts must be in the execution space that the census is given");
    BodyFields const& fields = given.fields;
    std::size_t used = 0;
    auto const read = [&](Field const& field, std::optional<Inside> compared = {}) {
      if (used == readers_.size()) readers_.emplace_back();
      return readers_[used++].typed_for(given.domain).leaf_field(given.domain, field, compared);
    };
    census::Part part;
    part.domain = std::move(domain);
    part.domain.frame.radial_axis = options.radial_axis;
    part.field = read(fields.field, options.inside);
    if (fields.weight) part.weight = read(*fields.weight);
    using census::Role;
    for (Carried const& some : fields.integrals)
      census::add_field(Role::integral, some.name, read(some.field), part);
    for (Carried const& some : fields.means) census::add_field(Role::mean, some.name, read(some.field), part);
    for (Carried const& some : fields.extremes)
      census::add_field(Role::extremes, some.name, read(some.field), part);
    for (std::size_t a = 0; options.overlaps && a < fields.velocity.size(); ++a)
      part.velocity.push_back(read(fields.velocity[a]));
    part.surface = [this, &given, level, inside = options.inside] {
      return surface_of(given, level, inside);
    };
    return part;
  }

  /// `ranks` may be null. If not, this runs within their `together`.
  template <class Ranks>
  BodyTable take(census::Parts const& parts, double level, BodyOptions const& options,
                 [[maybe_unused]] Ranks* ranks) {
    auto const among = [&](census::Peers& peers) {
      BodyTable table = with_engine([&](auto& engine) { return engine.take(parts, level, options, peers); });
      table.owner = make_guarded<std::shared_ptr<void const>>(std::move(table.owner));
      surface_ = {};
      return table;
    };
#ifdef ISOBLOCK_HAS_MPI
    if (ranks != nullptr) {
      census::MpiPeers peers(*ranks);
      peers.require_same_call(level, options);
      return among(peers);
    }
#endif
    census::Peers alone;
    return among(alone);
  }

 private:
  census::SurfaceRows surface_of(BodyPart const& part, double level, Inside inside) {
    bool const is_cut = part.region && part.domain.description().blocks;
    Options options;
    options.inside = inside;
    options.edges = true;
    options.cells = is_cut;
    options.real = io::Number::float64;
    surface_ = {};
    surface_ = extractor_.extract(part.domain, part.fields.field, {level}, options);
    if (is_cut) surface_ = within(surface_, part.domain, *part.region);
    return {surface_.vertices.data.get(),
            true,
            surface_.simplices.data.get(),
            false,
            static_cast<std::int64_t const*>(surface_.edge_ids.data.get()),
            surface_.vertex_count(),
            surface_.simplex_count()};
  }

  std::optional<census::Engine<Host>> on_host_;
  std::optional<census::Engine<Device>> on_device_;
  std::deque<Extractor> readers_;  ///< One for each field, since all are read by turns.
  Extractor extractor_;
  Mesh surface_;
};

Census::Typed& Census::typed_for(Execution const& exec) {
  if (!typed_ || !typed_->serves(exec)) {
    if (typed_ && !restored_ && typed_->with_engine([](auto& engine) { return engine.has_footprint(); }))
      restored_ = footprint();
    CallScope const scope(exec);
    typed_ = make_guarded<Typed>(exec);
  }
  if (restored_) typed_->with_engine([&](auto& engine) { engine.restore(*restored_); });
  restored_.reset();
  return *typed_;
}

#ifdef ISOBLOCK_HAS_MPI
using CensusRanks = detail::Collective;
#else
using CensusRanks = void;
#endif

BodyTable Census::take(Domain const& domain, BodyFields const& fields, double level,
                       BodyOptions const& options) {
  CallScope const scope(domain.execution());
  CensusRanks* ranks = nullptr;
#ifdef ISOBLOCK_HAS_MPI
  ranks = ranks_of(domain);
#endif
  BodyTable table;
  together(domain, [&] {
    require_same_call(domain, "bodies", {options.overlaps}, fields.field, all_named(fields));
    Typed& typed = typed_for(domain.execution());
    BodyPart const whole{domain, fields};
    census::Part const part = typed.part_of(whole, leaves_in(domain, /*with_others=*/true), level, options);
    table = typed.take(census::one_part(part), level, options, ranks);
  });
  return table;
}

BodyTable Census::take(Execution const& exec, BodyParts const& parts, double level,
                       BodyOptions const& options, std::optional<Communicator> ranks) {
  CallScope const scope(exec);
  auto const take_with = [&](CensusRanks* others) {
    Typed& typed = typed_for(exec);
    auto const for_each = [&](auto const& visit) {
      parts([&](BodyPart const& given) {
        census::PartDomain domain = leaves_in(given.domain);
        keep_own_leaves(given, domain);
        visit(typed.part_of(given, std::move(domain), level, options));
      });
    };
    return typed.take({for_each, false}, level, options, others);
  };
  if (!ranks) return take_with(nullptr);
#ifdef ISOBLOCK_HAS_MPI
  detail::Collective all(communicator_of(*ranks));
  BodyTable table;
  all.together([&] { table = take_with(&all); });
  return table;
#else
  refuse_ranks();
#endif
}

BodyLabels Census::labels(Domain const& domain) {
  CallScope const scope(domain.execution());
  census::PartDomain const part = leaves_in(domain);
  std::vector<census::LevelBox> const boxes = part.boxes();
  Space const space = domain.execution().space;
  BodyLabels found{{io::Number::int32, space, {}},
                   allocate(space, census::cells_in(boxes) * sizeof(std::int32_t))};
  auto* next = static_cast<std::int32_t*>(found.owner.get());
  typed_for(domain.execution()).with_engine([&](auto& engine) { engine.label_cells(part, next); });
  for (census::LevelBox const& some : boxes) {
    Index extents{};
    for (int a = 0; a < 3; ++a) extents[a] = some.box.end[a] - some.box.begin[a];
    found.field.arrays.push_back({next,
                                  extents,
                                  {1, extents[0], extents[0] * extents[1]},
                                  part.grid ? Index{} : padded(some.box.begin)});
    next += some.box.size();
  }
  return found;
}

Array Census::bodies_at(Mesh const& mesh, Domain const& domain) {
  require(mesh.dimension == domain.dimension(), "mesh must have the domain's dimension");
  CallScope const scope(mesh.exec);
  // A mesh in another space goes to the labels, since those may be larger.
  Execution const exec = typed_ && !restored_ ? typed_->exec : mesh.exec;
  Array bodies{io::Number::int32, 1, allocate(exec.space, mesh.vertex_count() * sizeof(std::int32_t))};
  Mesh labelled = moved_to(exec, mesh);
  typed_for(exec).with_engine([&](auto& engine) {
    engine.label_vertices(leaves_in(domain), static_cast<std::int64_t const*>(labelled.edge_ids.data.get()),
                          mesh.vertex_count(), static_cast<std::int32_t*>(bodies.data.get()));
  });
  labelled.attributes = {{"body", bodies}};
  return moved_to(mesh.exec, labelled).attributes.front().values;
}

BodyFootprint Census::footprint() const {
  if (restored_) return *restored_;
  require(typed_ != nullptr, "footprint must follow a census with BodyOptions::footprint");
  return typed_->with_engine([](auto& engine) { return engine.footprint(); });
}

void Census::restore(BodyFootprint footprint) {
  census::require_valid(footprint);
  restored_ = std::move(footprint);
}

}  // namespace isoblock::runtime
