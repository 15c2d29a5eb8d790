#pragma once

// Lets `Analysis` take the core's domains and fields. They are only described, so no kernel is compiled.

#include <isoblock/blocks.hpp>
#include <isoblock/detail/support/copy.hpp>
#include <isoblock/detail/support/lifetime.hpp>
#include <isoblock/domain/curvilinear.hpp>
#include <isoblock/plan/analysis.hpp>

#include <tuple>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/blocks.hpp>
#endif

namespace isoblock::detail {

template <class T, std::size_t Dim>
std::array<T, 3> in_three(Kokkos::Array<T, Dim> const& values) {
  std::array<T, 3> all{};
  for (std::size_t a = 0; a < Dim; ++a) all[a] = values[a];
  return all;
}

/// Memory that both sides can read counts as that of the side that runs.
template <class MemorySpace>
runtime::Space space_of_memory(runtime::Execution const& exec) {
  constexpr bool host_reads = Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible;
  constexpr bool device_reads =
      Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, MemorySpace>::accessible;
  return host_reads && device_reads ? exec.space : host_reads ? runtime::Space::host : runtime::Space::device;
}

template <class View>
auto listed_on_host(View const& view) {
  std::vector<typename View::non_const_value_type> list(view.size());
  typename View::execution_space const exec;
  copy_memory<Kokkos::HostSpace, typename View::memory_space>(exec, list.data(), view.data(),
                                                              list.size() * sizeof list[0]);
  exec.fence("isoblock::publish");
  return list;
}

template <class Space>
struct ForPlan<Space, std::enable_if_t<Kokkos::is_execution_space_v<Space>>> {
  static runtime::Execution execution(Space const& exec) {
    if constexpr (std::is_same_v<Space, Kokkos::DefaultExecutionSpace>) {
      return {runtime::Space::device, make_guarded<Space>(exec)};
    } else {
      static_assert(std::is_same_v<Space, Kokkos::DefaultHostExecutionSpace>,
                    "isoblock: a plan runs on Kokkos' default execution space, or on its default host space");
      return {runtime::Space::host};
    }
  }
};

// Fields

template <class T, int Dim>
runtime::Samples untyped(Samples<T, Dim> const& array) {
  return {array.data, in_three(array.extents), in_three(array.strides)};
}

/// `describe(domain)`, once the domain is known to have `Dim` axes. It keeps `owner` alive.
template <int Dim, class Owner, class Describe>
Analysis::FieldOnDomain field_on_domain(Owner const& owner, Describe const& describe) {
  return [kept = make_guarded<Owner>(owner), describe](runtime::DomainDescription const& domain) {
    require(domain.axes.size() == Dim, "a field must have as many axes as the domain");
    return describe(*kept, domain);
  };
}

/// A grid's array, or that of a rank's only block.
template <class T, int Dim, class Field>
Analysis::FieldOnDomain one_array(Field const& field, runtime::Space memory) {
  return field_on_domain<Dim>(field, [memory](Samples<T, Dim> const& array, auto const& domain) {
    return placed_on(domain, {number_for<T>(), memory, {untyped(array)}}, std::nullopt);
  });
}

template <class T, int Dim>
struct ForPlan<Samples<T, Dim>> {
  static auto field(runtime::Execution const& exec, Samples<T, Dim> const& array) {
    return one_array<T, Dim>(array, exec.space);
  }
};

template <class View, int Dim>
struct ForPlan<ViewSamples<View, Dim>> {
  static auto field(runtime::Execution const& exec, ViewSamples<View, Dim> const& array) {
    return one_array<typename View::non_const_value_type, Dim>(
        array, space_of_memory<typename View::memory_space>(exec));
  }
};

template <class View, int Dim>
struct ForPlan<BlockSamples<View, Dim>> {
  static auto field(runtime::Execution const& exec, BlockSamples<View, Dim> const& given) {
    runtime::Space const memory = space_of_memory<typename View::memory_space>(exec);
    return field_on_domain<Dim>(given, [memory](BlockSamples<View, Dim> const& all,
                                                runtime::DomainDescription const& domain) {
      require(domain.blocks.has_value(), "a Grid takes samples, not block_samples");
      require(all.block.view.extent(0) >= domain.blocks->size(), "field has fewer blocks than the domain");
      runtime::Field stored{number_for<typename View::non_const_value_type>(), memory, {}};
      stored.arrays.assign(domain.blocks->size(), untyped(all.block));
      for (std::size_t n = 0; n < stored.arrays.size(); ++n)
        stored.arrays[n].data = all.block.data + n * all.block.view.stride(0);
      std::optional<int> const layers = all.padding;
      return placed_on(domain, std::move(stored),
                       layers ? std::optional(runtime::Index{*layers, *layers, *layers}) : std::nullopt);
    });
  }
};

/// Arrays that do not say how long they are, and are trusted to hold their blocks and the valid ghosts.
/// `place(n, block, ghosts)` gives each.
template <class T, int Dim, class Place>
runtime::Field unbounded_arrays(runtime::DomainDescription const& domain, runtime::Space memory,
                                std::size_t count, Place const& place) {
  require(domain.blocks && domain.blocks->size() == count, "arrays must be as many as the blocks");
  int const ghosts = domain.layout.valid_ghosts;
  int const beyond = ghosts + (domain.layout.centring == Centring::node ? 1 : 0);
  runtime::Field stored{number_for<T>(), memory, {}};
  for (runtime::Block const& block : *domain.blocks) {
    BlockArray<T, Dim> const array = place(stored.arrays.size(), block, ghosts);
    stored.arrays.push_back({array.data, {}, in_three(array.strides), in_three(array.lower)});
    for (int a = 0; a < Dim; ++a)
      stored.arrays.back().extents[a] = block.lower[a] - array.lower[a] + block.cells[a] + beyond;
  }
  return stored;
}

template <class T, int Dim>
struct ForPlan<std::vector<BlockArray<T, Dim>>> {
  static auto field(runtime::Execution const& exec, std::vector<BlockArray<T, Dim>> const& given) {
    return field_on_domain<Dim>(given, [memory = exec.space](auto const& arrays, auto const& domain) {
      return unbounded_arrays<T, Dim>(domain, memory, arrays.size(),
                                      [&](std::size_t n, runtime::Block const&, int) { return arrays[n]; });
    });
  }
};

template <class T, int Dim, class MemorySpace>
struct ForPlan<BlockArrays<T, Dim, MemorySpace>> {
  static auto field(runtime::Execution const& exec, BlockArrays<T, Dim, MemorySpace> const& given) {
    runtime::Space const memory = space_of_memory<MemorySpace>(exec);
    return field_on_domain<Dim>(given.starts, [memory](auto const& on_device, auto const& domain) {
      std::vector<BlockStart<T, Dim>> const starts = listed_on_host(on_device);
      auto const from_its_ghosts = [&](std::size_t n, runtime::Block const& block, int ghosts) {
        BlockArray<T, Dim> array{starts[n].first, starts[n].strides, {}};
        for (int a = 0; a < Dim; ++a) {
          array.data -= ghosts * array.strides[a];
          array.lower[a] = block.lower[a] - ghosts;
        }
        return array;
      };
      return unbounded_arrays<T, Dim>(domain, memory, starts.size(), from_its_ghosts);
    });
  }
};

// Domains

template <int Dim>
void describe_nodes(Uniform<Dim> const& nodes, runtime::DomainDescription& domain) {
  for (int a = 0; a < Dim; ++a) domain.axes[a] = {domain.axes[a].count, nodes.origin[a], nodes.spacing[a]};
}

template <int Dim, class MemorySpace>
void describe_nodes(Rectilinear<Dim, MemorySpace> const& nodes, runtime::DomainDescription& domain) {
  std::vector<double> const all = listed_on_host(nodes.nodes);
  for (int a = 0; a < Dim; ++a)
    domain.axes[a].nodes.assign(all.begin() + nodes.first[a], all.begin() + nodes.first[a] + nodes.count[a]);
}

template <int Dim, class Base, class Map>
void describe_nodes(Mapped<Dim, Base, Map> const& nodes, runtime::DomainDescription& domain) {
  static_assert(std::is_same_v<Map, Cylindrical> || std::is_same_v<Map, Spherical>,
                "isoblock: a plan has the maps Cylindrical and Spherical. For another, store the nodes and "
                "publish curvilinear(...) as a grid; blocks on it need the core's extract and measure");
  describe_nodes(static_cast<Base const&>(nodes), domain);
  domain.map = std::is_same_v<Map, Cylindrical> ? runtime::Map::cylindrical : runtime::Map::spherical;
}

template <int Dim, class Coordinates>
void require_whole(Grid<Dim, Coordinates> const& grid) {
  require(!DomainAccess<Grid<Dim, Coordinates>>::is_window(grid),
          "a plan takes no window of a grid; publish each rank's part as a block");
}

template <int Dim, class Coordinates>
struct ForPlan<Grid<Dim, Coordinates>> {
  static runtime::DomainDescription domain(runtime::Execution const& exec, int /*ranks*/,
                                           Grid<Dim, Coordinates> const& grid) {
    require_whole(grid);
    runtime::DomainDescription described{exec, {}};
    for (int a = 0; a < Dim; ++a) described.axes.push_back({grid.extents()[a]});
    describe_nodes(grid.coordinates(), described);
    return described;
  }
};

template <int Dim, class Nodes>
struct ForPlan<Grid<Dim, Mapped<Dim, Uniform<Dim>, StoredNodes<Dim, Nodes>>>> {
  template <class Curvilinear>
  static runtime::Domain domain(runtime::Execution const& exec, int /*ranks*/, Curvilinear const& grid) {
    require_whole(grid);
    runtime::DomainDescription const indices{exec, std::vector<runtime::Axis>(Dim)};
    runtime::Field nodes;
    for (int a = 0; a < Dim; ++a) {
      runtime::Field const one = ForPlan<Nodes>::field(exec, grid.coordinates().map.coordinates[a])(indices);
      if (a == 0) nodes = {one.type, one.memory, {}};
      nodes.arrays.push_back(one.arrays.front());
    }
    return runtime::Domain::curvilinear(exec, nodes);
  }
};

template <int Dim, class Coordinates>
runtime::DomainDescription describe_blocks(runtime::Execution const& exec,
                                           Grid<Dim, Coordinates> const& nodes,
                                           std::vector<Block<Dim>> const& blocks,
                                           BlockLayout<Dim> const& layout) {
  auto described = ForPlan<Grid<Dim, Coordinates>>::domain(exec, 1, nodes);
  static_assert(std::is_same_v<decltype(described), runtime::DomainDescription>,
                "isoblock: a plan takes curvilinear nodes as a grid only; blocks on them need the core's "
                "extract and measure");
  described.blocks.emplace().reserve(blocks.size());
  for (Block<Dim> const& block : blocks)
    described.blocks->push_back({in_three(block.lower), in_three(block.cells), block.level});
  described.layout = {layout.centring, layout.valid_ghosts, in_three(layout.boundaries),
                      layout.refinement_ratio, layout.seams};
  return described;
}

template <int Dim, class Coordinates>
struct ForPlan<std::tuple<Grid<Dim, Coordinates>, std::vector<Block<Dim>>, BlockLayout<Dim>>> {
  template <class Parts>
  static auto domain(runtime::Execution const& exec, int /*ranks*/, Parts const& parts) {
    return describe_blocks(exec, std::get<0>(parts), std::get<1>(parts), std::get<2>(parts));
  }
};

template <int Dim, class Coordinates>
struct ForPlan<Blocks<Dim, Coordinates>> {
  static auto domain(runtime::Execution const& exec, int /*ranks*/, Blocks<Dim, Coordinates> const& own) {
    return describe_blocks(exec, own.nodes(), own.blocks(), own.layout());
  }
};

#ifdef ISOBLOCK_HAS_MPI

template <int Dim, class Coordinates>
struct ForPlan<mpi::Blocks<Dim, Coordinates>> {
  static auto domain(runtime::Execution const& exec, int ranks, mpi::Blocks<Dim, Coordinates> const& spread) {
    require(SpreadAccess::state(spread).ranks.size() == ranks,
            "the analysis must be made with the communicator that the blocks are spread over");
    return describe_blocks(exec, spread.nodes(), spread.local().blocks(), spread.layout());
  }
};

template <>
struct ForPlan<MPI_Comm> {
  static runtime::Communicator communicator(MPI_Comm comm) {
    require(mpi_is_running(), "comm cannot be used before MPI_Init or after MPI_Finalize");
    return {MPI_Comm_c2f(comm)};
  }
};

#endif

}  // namespace isoblock::detail

namespace isoblock {

template <class Nodes, class OwnBlocks>
void Analysis::publish(Nodes const& nodes, OwnBlocks const& blocks,
                       BlockLayout<Nodes::dimension> const& layout) {
  publish(detail::describe_blocks(exec_, nodes, blocks, layout));
}

}  // namespace isoblock
