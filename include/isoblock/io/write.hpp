#pragma once

#include <isoblock/io/describe.hpp>
#include <isoblock/io/write_data.hpp>

namespace isoblock::io {

/// Writes `mesh` whole or not at all, in the format that the extension of `path` names. It waits for `exec`.
template <class ExecutionSpace, int Dim, class MemorySpace, class Real, class Int>
Warnings write(ExecutionSpace const& exec, std::string const& path,
               Mesh<Dim, MemorySpace, Real, Int> const& mesh) {
  return write(path, describe(exec, mesh));
}

}  // namespace isoblock::io
