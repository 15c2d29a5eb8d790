#pragma once

#include <isoblock/mpi/detail/agreement.hpp>
#include <isoblock/picture.hpp>

namespace isoblock::detail::drawing {

/// Calls `draw(painters)`, where those are the ranks of `comm`.
template <class Draw>
Picture draw_on_ranks(MPI_Comm comm, PictureOptions const& options, Draw const& draw) {
  Collective ranks(comm);
  Picture picture;
  ranks.together([&] {
    Digest digest(options.width, options.height, options.colour_by, options.azimuth, options.elevation,
                  options.zoom, options.up_axis, options.box, options.palette, options.caption);
    for (PictureScale const& scale : {options.axes[0], options.axes[1], options.axes[2], options.legend}) {
      auto const [least, greatest] = scale.range.value_or(std::array{0.0, 0.0});
      digest.add(Digest(scale.name, scale.units, least, greatest, scale.reversed).hash());
    }
    require_same(ranks, {{digest, "options must be the same on every rank"}});
    picture = draw(
        Painters{[&](double* values, std::size_t count) { ranks.reduce(values, count, MPI_DOUBLE, MPI_MIN); },
                 [&](std::uint32_t* values, std::size_t count) {
                   ranks.reduce(values, count, MPI_UINT32_T, MPI_MIN);
                 }});
  });
  return picture;
}

}  // namespace isoblock::detail::drawing

namespace isoblock::mpi {

/// The picture of the whole surface, on every rank. Each draws its own part, and the images are merged by
/// depth, so the messages have the size of the picture and not of the mesh. It is collective, and waits for
/// `exec`.
/// @param exec The instance that does the work.
/// @param comm The ranks, which all make this call.
/// @param mesh This rank's part.
/// @param options As for `isoblock::draw`, and the same on all ranks.
/// @throws std::invalid_argument on every rank if they differ, and as `isoblock::draw` does.
template <class ExecutionSpace, class MeshType>
Picture draw(ExecutionSpace const& exec, MPI_Comm comm, MeshType const& mesh,
             PictureOptions const& options = {}) {
  return detail::drawing::draw_on_ranks(comm, options, [&](detail::drawing::Painters const& painters) {
    return detail::drawing::draw_part(exec, mesh, options, painters);
  });
}

}  // namespace isoblock::mpi
