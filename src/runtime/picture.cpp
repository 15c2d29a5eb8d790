#include "communicator.hpp"
#include "readers.hpp"
#include "typed_mesh.hpp"

#include <isoblock/picture.hpp>
#include <isoblock/runtime/analysis.hpp>

#ifdef ISOBLOCK_HAS_MPI
#include <isoblock/mpi/picture.hpp>
#endif

namespace isoblock::runtime {
namespace {

using detail::drawing::Painters;

/// Lines and roots are drawn on the host only, which spares a GPU build their kernels.
Mesh drawable(Mesh const& mesh) {
  return with_precision(mesh.dimension == 3 ? mesh : moved_to({Space::host}, mesh), io::Number::float64);
}

/// Calls `work` with the instance and the core's mesh.
template <class Work>
auto with_drawable(Mesh const& mesh, Work const& work) {
  Mesh const wide = drawable(mesh);
  return with_space(wide.exec, wide.dimension, [&](auto const& space, auto dim) {
    if constexpr (decltype(dim)::value == 3) {
      return work(space, typed<double>(wide, space, dim));
    } else {
      return work(Host(), typed<double>(wide, Host(), dim));
    }
  });
}

Picture draw_own_part(Mesh const& mesh, PictureOptions const& options, Painters const& painters) {
  return with_drawable(mesh, [&](auto const& space, auto const& views) {
    return detail::drawing::draw_part(space, views, options, painters);
  });
}

template <int Dim>
Picture draw_over(Mesh const& mesh, Domain const& domain, Field const& field, PictureOptions const& options) {
  Host const exec;
  auto const& grid = Parts::of(domain, exec, Dimension<Dim>()).grid;
  Readers<Dim, Host> readers(exec);
  return isoblock::draw(exec, typed<double>(drawable(mesh), exec, Dimension<Dim>()), grid,
                        readers.template field<char>(field, grid, Rounding::nearest), options);
}

}  // namespace

Picture draw(Mesh const& mesh, PictureOptions const& options) { return draw_own_part(mesh, options, {}); }

Picture draw([[maybe_unused]] Communicator ranks, [[maybe_unused]] Mesh const& mesh,
             [[maybe_unused]] PictureOptions const& options) {
#ifdef ISOBLOCK_HAS_MPI
  return detail::drawing::draw_on_ranks(communicator_of(ranks), options, [&](Painters const& painters) {
    return draw_own_part(mesh, options, painters);
  });
#else
  refuse_ranks();
#endif
}

Picture draw(Mesh const& mesh, std::vector<Axis> const& axes, Field const& field,
             PictureOptions const& options) {
  Domain const domain({Space::host}, axes);
  require(domain.dimension() == mesh.dimension && mesh.dimension < 3,
          "axes must be one or two, and as many as the mesh has");
  return (mesh.dimension == 1 ? draw_over<1> : draw_over<2>)(mesh, domain, field, options);
}

VertexColours colour(Mesh const& mesh, PictureOptions const& options) {
  return with_drawable(
      mesh, [&](auto const& space, auto const& views) { return isoblock::colour(space, views, options); });
}

}  // namespace isoblock::runtime
