#include "ranks.hpp"

#include "../runtime/communicator.hpp"
#include "text.hpp"

namespace isoblock::plan {

#ifdef ISOBLOCK_HAS_MPI

Ranks::Ranks(std::optional<runtime::Communicator> communicator) {
  if (!communicator) return;
  all_ = std::make_shared<detail::Collective>(runtime::communicator_of(*communicator));
  communicator_ = {MPI_Comm_c2f(all_->handle())};
  rank_ = all_->rank();
  size_ = all_->size();
}

int Ranks::count_on_this_machine() const {
  int count = 1;
  if (!all_) return count;
  MPI_Comm machine = MPI_COMM_NULL;
  detail::check_mpi(MPI_Comm_split_type(all_->handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  MPI_Comm_size(machine, &count);
  MPI_Comm_free(&machine);
  return count;
}

void Ranks::together(std::function<void()> const& work) const {
  if (!all_) return work();
  detail::require(detail::mpi_is_running(), "ranks need MPI to be running");
  all_->together(work);
}

std::int64_t Ranks::greatest(std::int64_t value) const {
  if (size_ > 1) all_->reduce(&value, 1, MPI_INT64_T, MPI_MAX);
  return value;
}

void Ranks::keep_least(double* values, std::size_t count) const {
  if (size_ > 1) all_->reduce(values, count, MPI_DOUBLE, MPI_MIN);
}

std::vector<char> Ranks::collect_bytes(void const* data, std::size_t bytes) const {
  auto const* const first = static_cast<char const*>(data);
  std::vector<char> all;
  together([&] {
    for (auto const& letter : all_->exchange(detail::Mail<char>{{0, {first, first + bytes}}}))
      all.insert(all.end(), letter.second.begin(), letter.second.end());
  });
  return all;
}

std::vector<char> Ranks::share_bytes(void const* data, std::size_t bytes) const {
  auto const* const first = static_cast<char const*>(data);
  auto const size = static_cast<std::size_t>(greatest(is_first() ? static_cast<std::int64_t>(bytes) : 0));
  std::vector<char> shared;
  together([&] { shared = is_first() ? std::vector(first, first + size) : std::vector<char>(size); });
  constexpr std::size_t part = std::size_t{1} << 30U;  // MPI counts in int
  for (std::size_t done = 0; done < size; done += part) {
    detail::check_mpi(MPI_Bcast(shared.data() + done, static_cast<int>(std::min(part, size - done)), MPI_BYTE,
                                0, all_->handle()));
  }
  return shared;
}

#else

Ranks::Ranks(std::optional<runtime::Communicator> communicator) {
  if (communicator) runtime::refuse_ranks();
}
int Ranks::count_on_this_machine() const { return 1; }
void Ranks::together(std::function<void()> const& work) const { work(); }
std::int64_t Ranks::greatest(std::int64_t value) const { return value; }
void Ranks::keep_least(double* /*values*/, std::size_t /*count*/) const {}
std::vector<char> Ranks::collect_bytes(void const* /*data*/, std::size_t /*bytes*/) const { return {}; }
std::vector<char> Ranks::share_bytes(void const* /*data*/, std::size_t /*bytes*/) const { return {}; }

#endif

namespace {

void pack(std::vector<char>& bytes, void const* data, std::size_t size) {
  bytes.insert(bytes.end(), reinterpret_cast<char const*>(&size), reinterpret_cast<char const*>(&size + 1));
  bytes.insert(bytes.end(), static_cast<char const*>(data), static_cast<char const*>(data) + size);
}

/// What `pack` was given, piece by piece.
std::vector<std::string> unpacked(std::vector<char> const& bytes) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0, size = 0; at < bytes.size(); at += sizeof size + size) {
    std::memcpy(&size, &bytes[at], sizeof size);
    pieces.emplace_back(bytes.data() + at + sizeof size, size);
  }
  return pieces;
}

std::vector<char> packed(std::vector<std::string> const& texts) {
  std::vector<char> bytes;
  for (std::string const& one : texts) pack(bytes, one.data(), one.size());
  return bytes;
}

}  // namespace

void Ranks::on_first(std::function<void()> const& work) const {
  together([&] {
    if (is_first()) work();
  });
}

std::vector<std::string> Ranks::collect(std::vector<std::string> texts) const {
  return size_ == 1 ? std::move(texts) : unpacked(collect(packed(texts)));
}

void Ranks::share(std::vector<std::string>& texts) const {
  if (size_ == 1) return;
  std::vector<char> bytes = packed(texts);
  share(bytes);
  texts = unpacked(bytes);
}

void Ranks::share(Table& table) const {
  if (size_ == 1) return;
  // All in one message: for each column its type with its name, and then its values.
  std::vector<std::string> pieces;
  for (auto const& [name, values] : table.columns) {
    pieces.push_back(static_cast<char>(values.index()) + name);
    auto const bytes_of = [](auto const& all) {
      return std::string(reinterpret_cast<char const*>(all.data()), all.size() * sizeof all[0]);
    };
    pieces.push_back(values.index() == 0   ? bytes_of(std::get<0>(values))
                     : values.index() == 1 ? bytes_of(std::get<1>(values))
                                           : bytes_of(packed(std::get<2>(values))));
  }
  share(pieces);
  table = {};
  for (std::size_t n = 0; n < pieces.size(); n += 2) {
    std::vector<char> const bytes(pieces[n + 1].begin(), pieces[n + 1].end());
    table.columns.push_back(
        {pieces[n].substr(1), pieces[n][0] == 0   ? Table::Values(from_bytes<std::int64_t>(bytes))
                              : pieces[n][0] == 1 ? Table::Values(from_bytes<double>(bytes))
                                                  : Table::Values(unpacked(bytes))});
  }
}

void Ranks::require_same(std::vector<Claim> const& claims, char const* advice) const {
  if (size_ == 1) return;
  std::vector<std::string> first;
  first.reserve(claims.size());
  for (Claim const& claim : claims) first.push_back(claim.value);
  share(first);
  first.resize(claims.size());
  together([&] {
    for (std::size_t n = 0; n < claims.size(); ++n) {
      if (first[n] == claims[n].value) continue;
      refuse("the ranks differ in ", claims[n].name, ": rank 0 has ", first[n], ", and rank ", rank_, " has ",
             claims[n].value, advice);
    }
  });
}

}  // namespace isoblock::plan
