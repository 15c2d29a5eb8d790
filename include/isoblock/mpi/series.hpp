#pragma once

#include <isoblock/io/describe.hpp>
#include <isoblock/io/series.hpp>
#include <isoblock/mpi/detail/agreement.hpp>

#include <memory>
#include <optional>

namespace isoblock::mpi {

/// An `io::Series` to which each rank writes its own piece; it needs `isoblock::io`, and one file system that
/// all ranks see. Making one and every call are collective, and an error on one rank is raised on all.
class Series {
 public:
  /// @param comm The ranks, which all make this call.
  /// @param path Ends in .pvd or .vtkhdf. If the series exists, it is carried on.
  /// @throws std::invalid_argument if ranks disagree on it, and as `io::Series` does.
  Series(MPI_Comm comm, std::string const& path) : ranks_(std::make_unique<detail::Collective>(comm)) {
    ranks_->together([&] {
      files_.emplace(path);
      detail::require_same(*ranks_, {{detail::Digest(path), "path must be the same on every rank"}});
    });
  }

  /// The file to open in a viewer. This alone is not collective.
  [[nodiscard]] std::string const& index_path() const { return files_->index_path(); }

  /// The times of the stored steps, rising.
  [[nodiscard]] std::vector<double> times() const {
    std::vector<double> stored;
    ranks_->together([&] {
      if (is_first()) stored = files_->times();
      stored.resize(static_cast<std::size_t>(ranks_->sum(static_cast<std::int64_t>(stored.size()))));
      ranks_->checkpoint();
      detail::check_mpi(
          MPI_Bcast(stored.data(), static_cast<int>(stored.size()), MPI_DOUBLE, 0, ranks_->handle()));
    });
    return stored;
  }

  /// Adds a step, which is listed once all pieces are stored. Rank 0 gets the warnings. It waits for `exec`.
  /// @param exec The instance that copies the mesh to the host.
  /// @param time The step's time, the same on every rank.
  /// @param mesh This rank's part, which may be empty.
  /// @throws std::invalid_argument if ranks disagree on the time, and as `io::Series::append` does.
  /// @throws std::runtime_error if the index cannot be used, or a file cannot be written.
  template <class ExecutionSpace, class MeshType>
  io::Warnings append(ExecutionSpace const& exec, double time, MeshType const& mesh) const {
    return append_described(time, [&] { return io::describe(exec, mesh); });
  }

  /// The same for a mesh that is described on demand.
  /// @param time The step's time.
  /// @param describe Returns this rank's `io::MeshData`. It may throw on some ranks only.
  template <class Describe>
  io::Warnings append_described(double time, Describe const& describe) const {
    io::Warnings warnings;
    ranks_->together([&] { warnings = write_step(time, describe()); });
    return warnings;
  }

 private:
  [[nodiscard]] bool is_first() const { return ranks_->rank() == 0; }

  [[nodiscard]] io::Warnings write_step(double time, io::MeshData piece) const {
    detail::require(std::isfinite(time), "time must be finite");
    detail::require_same(*ranks_, {{detail::Digest(time), "time must be the same on every rank"}});
    std::uint64_t beyond_float = detail::arrays_beyond_float(piece);
    ranks_->reduce(&beyond_float, 1, MPI_UINT64_T, MPI_BOR);
    detail::round_arrays(piece, beyond_float);
    std::int64_t const step = ranks_->sum(is_first() ? files_->begin() : 0);
    std::string const receipt = files_->write_piece(step, ranks_->rank(), piece);
    std::vector<std::string> receipts;
    for (auto const& letter : ranks_->exchange(detail::Mail<char>{{0, {receipt.begin(), receipt.end()}}}))
      receipts.emplace_back(letter.second.begin(), letter.second.end());
    return is_first() ? files_->commit(step, time, receipts) : io::Warnings{};
  }

  std::unique_ptr<detail::Collective> ranks_;
  std::optional<io::Series> files_;
};

}  // namespace isoblock::mpi
