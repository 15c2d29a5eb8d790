#include <isoblock/io/simplify.hpp>
#include <isoblock/mesh/mesh.hpp>
#include <isoblock/runtime/analysis.hpp>

namespace isoblock::runtime {

Mesh simplify(Mesh const& mesh, double distance) {
  io::MeshData const fewer = io::simplify(describe(mesh), distance);
  Mesh made = mesh;
  made.exec = {Space::host};
  made.levels = fewer.levels;
  auto const adopt = [&fewer](Array& to, io::ArrayData const& from, bool /*of_vertices*/ = true) {
    to.data = nullptr;
    if (from.data != nullptr) to.data = {fewer.owner, const_cast<void*>(from.data)};
  };
  detail::for_each_array(made, fewer, adopt);
  for (std::size_t n = 0; n < made.attributes.size(); ++n)
    adopt(made.attributes[n].values, fewer.vertex_arrays[n]);
  adopt(made.problem_offsets, fewer.problem_offsets);
  // A copy has the alignment that the users of the runtime's arrays rely on.
  return moved_to(mesh.exec, concatenate({made}));
}

}  // namespace isoblock::runtime
