#pragma once

#include <isoblock/base/errors.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

namespace isoblock::detail {

/// Values in host memory, by the rank that they go to or came from.
template <class T>
using Mail = std::map<int, std::vector<T>>;

inline void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error("isoblock: MPI failed: " + text.substr(0, static_cast<std::size_t>(length)));
}

inline bool mpi_is_running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

/// A private duplicate of the caller's communicator, so that no message can meet one of the caller's. Making
/// it, destroying it and every operation are collective.
class Collective {
 public:
  explicit Collective(MPI_Comm comm) {
    require(mpi_is_running(), "comm cannot be used before MPI_Init or after MPI_Finalize");
    require(comm != MPI_COMM_NULL, "comm must not be MPI_COMM_NULL");
    int joins_two_groups = 0;
    check_mpi(MPI_Comm_test_inter(comm, &joins_two_groups));
    require(joins_two_groups == 0, "comm must be an intracommunicator");
    check_mpi(MPI_Comm_rank(comm, &rank_));
    check_mpi(MPI_Comm_size(comm, &size_));
    check_mpi(MPI_Comm_dup(comm, &comm_));
  }

  Collective(Collective const&) = delete;
  Collective& operator=(Collective const&) = delete;

  ~Collective() {
    if (mpi_is_running()) MPI_Comm_free(&comm_);
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// For MPI calls of one's own. Inside `together`, call `checkpoint` first.
  [[nodiscard]] MPI_Comm handle() const { return comm_; }

  /// Runs `work`. If it throws on any rank, this throws on all: the same kind of error, with the message of
  /// the first rank that failed. `work` may use this object, `together` too, so one call can guard a whole
  /// algorithm.
  template <class Work>
  void together(Work const& work) {
    raised_ = false;
    std::exception_ptr error;
    try {
      work();
    } catch (...) {
      if (raised_) throw;
      error = std::current_exception();
    }
    agree(error);
  }

  /// Throws if another rank has left the enclosing `together` with an error, and so will not come any
  /// further.
  void checkpoint() { agree(nullptr); }

  /// One value from each rank, in the order of the ranks.
  template <class T>
  std::vector<T> all_gather(T const& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(static_cast<std::size_t>(size_));
    checkpoint();
    check_mpi(MPI_Allgather(&value, sizeof(T), MPI_BYTE, values.data(), sizeof(T), MPI_BYTE, comm_));
    return values;
  }

  /// Combines each of `count` values with those that the other ranks have in its place.
  void reduce(void* values, std::size_t count, MPI_Datatype type, MPI_Op operation) {
    checkpoint();
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), type, operation, comm_));
  }

  std::int64_t sum(std::int64_t value) {
    reduce(&value, 1, MPI_INT64_T, MPI_SUM);
    return value;
  }

  /// Makes each value the greatest that any rank has in its place.
  template <std::size_t Count>
  void maximise(std::array<double, Count>& values) {
    reduce(values.data(), Count, MPI_DOUBLE, MPI_MAX);
  }

  /// Delivers each vector to its rank, which may be this one and need not expect it. Empty ones are not sent.
  /// The cost grows with the partners of a rank, not with the size of the communicator.
  template <class T>
  Mail<T> exchange(Mail<T> const& outgoing) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::map<int, std::uint64_t> counts;
    for (auto const& [partner, values] : outgoing) {
      if (!values.empty()) counts[partner] = values.size();
    }
    checkpoint();
    counts = announce(counts);
    Mail<T> incoming;
    together([&] {
      for (auto const& [partner, count] : counts) incoming[partner].resize(count);
    });
    std::vector<MPI_Request> requests;
    for (auto& [partner, values] : incoming) {
      post(MPI_Irecv, reinterpret_cast<char*>(values.data()), values.size() * sizeof(T), partner, requests);
    }
    for (auto const& [partner, values] : outgoing) {
      post(MPI_Isend, reinterpret_cast<char const*>(values.data()), values.size() * sizeof(T), partner,
           requests);
      if (partner != rank_) bytes_sent_ += static_cast<std::int64_t>(values.size() * sizeof(T));
    }
    check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
    return incoming;
  }

  /// What `exchange` has sent to other ranks so far.
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }

 private:
  static constexpr int count_tag = 1;
  static constexpr int data_tag = 2;

  struct Failure {
    enum class Kind : std::int64_t { other, argument, capacity, memory };
    Kind kind = Kind::other;
    std::int64_t needed = 0;
    std::uint64_t length = 0;
  };

  static std::string describe(std::exception_ptr const& error, Failure& failure) {
    try {
      std::rethrow_exception(error);
    } catch (CapacityError const& caught) {
      failure = {Failure::Kind::capacity, caught.needed()};
      return caught.what();
    } catch (std::invalid_argument const& caught) {
      failure.kind = Failure::Kind::argument;
      return caught.what();
    } catch (std::bad_alloc const& caught) {
      failure.kind = Failure::Kind::memory;
      return caught.what();
    } catch (std::exception const& caught) {
      return caught.what();
    } catch (...) {
      return "isoblock: an exception of unknown type";
    }
  }

  void agree(std::exception_ptr const& error) {
    int first = error ? rank_ : size_;
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_));
    if (first == size_) return;
    raised_ = true;
    Failure failure;
    std::string message = first == rank_ ? describe(error, failure) : "";
    failure.length = message.size();
    check_mpi(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, comm_));
    message.resize(failure.length);
    check_mpi(MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR, first, comm_));
    if (first == rank_) std::rethrow_exception(error);
    message += " (on rank " + std::to_string(first) + ")";
    if (failure.kind == Failure::Kind::argument) throw std::invalid_argument(message);
    if (failure.kind == Failure::Kind::memory) throw std::bad_alloc();
    if (failure.kind == Failure::Kind::other) throw std::runtime_error(message);
    CapacityError capacity("", failure.needed, 0, "");
    static_cast<std::length_error&>(capacity) = std::length_error(message);
    throw CapacityError(capacity);
  }

  /// Tells each partner its count, and learns who sends here. A synchronous send ends only once it is
  /// received, so when every rank has seen its own end and reached the barrier, nothing is left on the way.
  std::map<int, std::uint64_t> announce(std::map<int, std::uint64_t> const& counts) {
    std::vector<MPI_Request> sends;
    for (auto const& [partner, count] : counts) {
      check_mpi(MPI_Issend(&count, 1, MPI_UINT64_T, partner, count_tag, comm_, &sends.emplace_back()));
    }
    std::map<int, std::uint64_t> expected;
    MPI_Request barrier = MPI_REQUEST_NULL;
    for (int sent = 0, done = 0; done == 0;) {
      int arrived = 0;
      MPI_Status status;
      check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, count_tag, comm_, &arrived, &status));
      if (arrived != 0) {
        check_mpi(MPI_Recv(&expected[status.MPI_SOURCE], 1, MPI_UINT64_T, status.MPI_SOURCE, count_tag, comm_,
                           MPI_STATUS_IGNORE));
      } else if (sent != 0) {
        check_mpi(MPI_Test(&barrier, &done, MPI_STATUS_IGNORE));
      } else {
        check_mpi(MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE));
        if (sent != 0) check_mpi(MPI_Ibarrier(comm_, &barrier));
      }
    }
    return expected;
  }

  /// In parts, since MPI counts in int. Parts between two ranks keep their order.
  template <class Start, class Byte>
  void post(Start start, Byte* bytes, std::size_t size, int partner, std::vector<MPI_Request>& requests) {
    constexpr std::size_t part = std::size_t{1} << 30U;
    for (std::size_t offset = 0; offset < size; offset += part) {
      check_mpi(start(bytes + offset, static_cast<int>(std::min(part, size - offset)), MPI_BYTE, partner,
                      data_tag, comm_, &requests.emplace_back()));
    }
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  bool raised_ = false;  ///< The exception in flight is already known to every rank.
  std::int64_t bytes_sent_ = 0;
};

}  // namespace isoblock::detail
