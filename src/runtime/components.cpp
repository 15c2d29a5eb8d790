#include "maps.hpp"
#include "typed_domain.hpp"
#include "typed_mesh.hpp"

#include <isoblock/components/find.hpp>
#include <isoblock/components/keep.hpp>
#include <isoblock/runtime/analysis.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/components.hpp>
#endif

namespace isoblock::runtime {

/// The components of a mesh of one dimension, on one execution space.
class Components::Typed {
 public:
  Typed() = default;
  Typed(Typed const&) = delete;
  Typed& operator=(Typed const&) = delete;
  virtual ~Typed() = default;

  [[nodiscard]] virtual std::vector<double> means(Array const& values) const = 0;
  [[nodiscard]] virtual Mesh keep(Mesh const& other, isoblock::SizeRange const& sizes) const = 0;

  Mesh mesh;  ///< With double vertices.
  Array labels;
  std::vector<Component> table;
  std::int64_t count = 0;
};

namespace {

isoblock::SizeRange core_range(SizeRange const& sizes) {
  return {sizes.min_volume, sizes.max_volume, sizes.min_area, sizes.max_area};
}

struct LookUp {
  std::int32_t const* labels;
  std::int32_t const* numbers;
  std::int32_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const { found[vertex] = numbers[labels[vertex]]; }
};

/// What the core asks of a domain, to join across its periodic axes.
template <int Dim>
struct Wrapping {
  Lattice<Dim> numbering;
  isoblock::Point<Dim> lengths;

  [[nodiscard]] Lattice<Dim> lattice() const { return numbering; }
  [[nodiscard]] isoblock::Point<Dim> period() const { return lengths; }
};

struct VertexValues {
  double const* values;

  KOKKOS_FUNCTION double operator()(std::int64_t vertex) const { return values[vertex]; }
};

template <int Dim, class ExecutionSpace>
class TypedComponents final : public Components::Typed {
 public:
  TypedComponents(ExecutionSpace const& exec, Mesh const& given, Domain const* domain) : exec_(exec) {
    mesh = given;
    mesh.normals = {};
    mesh = with_precision(mesh, io::Number::float64);
    Set const found = find(domain);
    labels = array_of(found.labels);
    for (auto const& row : host_table(exec, found)) {
      table.push_back({row.area, row.volume, padded(row.centroid), padded(row.lower), padded(row.upper),
                       row.id, row.vertex_count, row.simplex_count, row.euler_number, row.level_index,
                       row.closed, padded(row.wraps)});
    }
  }

  [[nodiscard]] std::vector<double> means(Array const& values) const override {
    CallScope const scope(mesh.exec);
    require(values.components == 1 && (values.data || mesh.vertex_count() == 0),
            "values must have one entry for each vertex");
    VertexValues const value{data_of<double>(values)};
    auto const on_host = [&](auto const& found) { return download(exec_, found.data(), set_.count()); };
#ifdef ISOBLOCK_HAS_MPI
    if (comm_ != MPI_COMM_NULL) return on_host(mpi::component_means(exec_, comm_, views(), set_, value));
#endif
    return on_host(isoblock::component_means(exec_, views(), static_cast<Set const&>(set_), value));
  }

  [[nodiscard]] Mesh keep(Mesh const& other, isoblock::SizeRange const& sizes) const override {
    CallScope const scope(mesh.exec);
    require(other.dimension == Dim && on_host(other.exec.space) == is_host<ExecutionSpace>,
            "components must be those of this mesh");
    auto const wide = typed<double>(with_precision(other, io::Number::float64), exec_, Dimension<Dim>());
    return with_precision(
        erased(other.exec, keep_components(exec_, wide, static_cast<Set const&>(set_), sizes)),
        other.vertices.type);
  }

 private:
  using MemorySpace = typename ExecutionSpace::memory_space;
  using Set = ComponentSet<Dim, MemorySpace>;

  [[nodiscard]] isoblock::Mesh<Dim, MemorySpace, double> views() const {
    return typed<double>(mesh, exec_, Dimension<Dim>());
  }

  Set find(Domain const* domain) {
    Wrapping<Dim> wrapping{};
    if (domain != nullptr) {
      auto const& parts = Parts::of(*domain, exec_, Dimension<Dim>());
      wrapping = {parts.lattice(), parts.grid.period()};
      for (int a = 0; a < Dim; ++a) {
        if (wrapping.numbering.periodic[a])
          wrapping.lengths[a] = period_in_space(*domain, a, wrapping.lengths[a]);
      }
#ifdef ISOBLOCK_HAS_MPI
      if (parts.spread) {
        comm_ = parts.comm;
        set_ = mpi::find_components(exec_, comm_, views(), wrapping);
        count = set_.global_count;
        return set_;
      }
#endif
    }
    Set& own = set_;
    own = isoblock::find_components(exec_, views(), wrapping);
    count = own.count();
    return own;
  }

  ExecutionSpace exec_;
#ifdef ISOBLOCK_HAS_MPI
  MPI_Comm comm_ = MPI_COMM_NULL;
  mpi::ComponentSet<Dim, MemorySpace> set_;
#else
  Set set_;
#endif
};

std::shared_ptr<Components::Typed const> find_typed(Mesh const& mesh, Domain const* domain) {
  using Found = std::shared_ptr<Components::Typed const>;
  return with_space<2>(mesh.exec, mesh.dimension, [&](auto const& space, auto dim) -> Found {
    return make_guarded<TypedComponents<decltype(dim)::value, std::decay_t<decltype(space)>>>(space, mesh,
                                                                                              domain);
  });
}

}  // namespace

bool SizeRange::operator()(Component const& component) const {
  return core_range(*this)(isoblock::Component<3>{component.area, component.volume});
}

Components::Components(Mesh const& mesh) : typed_(find_typed(mesh, nullptr)) {}

Components::Components(Mesh const& mesh, Domain const& domain) {
  require_fits(domain, mesh);
  typed_ = find_typed(mesh, &domain);
}

std::vector<Component> const& Components::table() const { return typed_->table; }

std::int64_t Components::count() const { return typed_->count; }

Array Components::labels() const { return typed_->labels; }

Array Components::labels(std::vector<std::int32_t> const& numbers) const {
  require(numbers.size() == table().size(), "numbers must be as many as the components");
  Mesh const& mesh = typed_->mesh;
  Array const reachable = new_array<std::int32_t>(mesh.exec.space, static_cast<std::int64_t>(numbers.size()));
  Array const found = new_array<std::int32_t>(mesh.exec.space, mesh.vertex_count());
  with_space(mesh.exec, [&](auto const& space) {
    upload(space, reachable.data.get(), numbers.data(), numbers.size() * sizeof(std::int32_t));
    run_and_wait(space, "isoblock::runtime::number_components", mesh.vertex_count(),
                 LookUp{data_of<std::int32_t>(labels()), data_of<std::int32_t>(reachable),
                        data_of<std::int32_t>(found)});
  });
  return found;
}

std::vector<double> Components::means(Array const& values) const { return typed_->means(values); }

Mesh Components::keep(Mesh const& mesh, SizeRange const& sizes) const {
  return typed_->keep(mesh, core_range(sizes));
}

}  // namespace isoblock::runtime
