#include "handles.hpp"

using namespace isoblock;
using namespace isoblock::c;

namespace {

std::vector<std::int64_t> along_batch_axes(std::int64_t const* entries, int axis_count, char const* name) {
  require(axis_count >= 1 && axis_count <= 3, "axis_count must be 1, 2 or 3");
  return list_of(entries, axis_count, name);
}

}  // namespace

isoblock_status isoblock_domain_batch(isoblock_domain const* grid, int64_t const* counts, int axis_count,
                                      isoblock_domain** batch) {
  return create(batch, "batch", [&] {
    return isoblock_domain{given(grid, "grid").domain.batch(along_batch_axes(counts, axis_count, "counts"))};
  });
}

isoblock_status isoblock_field_batch(isoblock_field const* first, int64_t const* strides, int axis_count,
                                     isoblock_field** field) {
  return create(field, "field", [&] {
    isoblock_field many = given(first, "first");
    require(many.field.arrays.size() == 1, "first must be one stored array");
    runtime::Index& steps = many.field.arrays.front().batch_strides = {};
    std::size_t axis = 0;
    for (std::int64_t const stride : along_batch_axes(strides, axis_count, "strides")) {
      constexpr std::int64_t address_space = std::int64_t{1} << 48;
      require(stride > -address_space && stride < address_space, "strides are beyond any memory");
      steps.at(axis++) = stride;
    }
    return many;
  });
}

isoblock_status isoblock_mesh_problem_offsets(isoblock_mesh* mesh, isoblock_space memory,
                                              isoblock_array* array) {
  return guarded([&] {
    runtime::Mesh const& own = given(mesh, "mesh").mesh;
    require(own.problem_count > 0, "mesh must be that of a batch");
    given(array, "array") = mesh->shown.show("problem offsets", memory, own.exec, own.offset_count(),
                                             [&] { return own.problem_offsets; });
  });
}

isoblock_status isoblock_mesh_first_roots(isoblock_mesh* mesh, isoblock_space memory, isoblock_array* array) {
  return guarded([&] {
    runtime::Mesh const& own = given(mesh, "mesh").mesh;
    given(array, "array") = mesh->shown.show("first roots", memory, own.exec, own.offset_count() - 1,
                                             [&] { return runtime::first_roots(own); });
  });
}

isoblock_status isoblock_mesh_problem(isoblock_mesh const* mesh, int64_t problem, isoblock_mesh** one) {
  return create(one, "one",
                [&] { return isoblock_mesh{runtime::problem_of(given(mesh, "mesh").mesh, problem)}; });
}
