#include "track_file.hpp"

#include "../../io/write/output_file.hpp"
#include "../text.hpp"

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace isoblock::plan {
namespace {

constexpr std::string_view tracks_stamp = "isoblock-tracks 1\n";

static_assert(sizeof(TrackedBody) == 72 && sizeof(Event) == 32, "the rows are stored as they are in memory");

/// FNV-1a over words of 8 bytes, with the high half folded back so that every bit reaches the others.
std::uint64_t with_words(std::uint64_t checksum, void const* data, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += sizeof checksum) {
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<char const*>(data) + at, sizeof word);
    checksum = (checksum ^ word) * 0x100000001b3U;
    checksum ^= checksum >> 32U;
  }
  return checksum;
}

constexpr std::uint64_t empty_checksum = 0xcbf29ce484222325U;

template <class T>
void read_rows(std::istream& file, T* rows, std::size_t count) {
  file.read(reinterpret_cast<char*>(rows), static_cast<std::streamsize>(count * sizeof(T)));
}

template <class T>
void write_rows(std::ostream& file, T const* rows, std::size_t count) {
  file.write(reinterpret_cast<char const*>(rows), static_cast<std::streamsize>(count * sizeof(T)));
}

}  // namespace

TrackFile::Header TrackFile::Header::of(TrackedCensus const& census) {
  std::uint64_t const rows =
      with_words(with_words(empty_checksum, census.bodies.data(), census.bodies.size() * sizeof(TrackedBody)),
                 census.events.data(), census.events.size() * sizeof(Event));
  Header header{census.time, census.next_track, census.bodies.size(), census.events.size(), rows, 0};
  header.checksum = header.wanted_checksum();
  return header;
}

std::uint64_t TrackFile::Header::wanted_checksum() const {
  return with_words(empty_checksum, this, sizeof(Header) - sizeof checksum);
}

std::uint64_t TrackFile::Entry::end() const {
  return start + sizeof header + header.body_count * sizeof(TrackedBody) + header.event_count * sizeof(Event);
}

TrackFile::TrackFile(std::string path) : path_(std::move(path)) {
  std::ifstream file(path_, std::ios::binary);
  if (!file && errno == ENOENT) return;
  if (!file) detail::throw_cannot_write(path_);
  std::uintmax_t const size = std::filesystem::file_size(path_);
  std::string stamp(std::min<std::uintmax_t>(size, tracks_stamp.size()), '\0');
  read_rows(file, stamp.data(), stamp.size());
  if (stamp != tracks_stamp.substr(0, stamp.size()))
    refuse("'", path_, "' does not hold tracks of format 1, which this release reads; move it away, and the ",
           "tracks start anew");
  // A kill may have cut off the last census.
  for (Entry entry{{}, tracks_stamp.size()}; entry.start + sizeof(Header) <= size;
       entry.start = entry.end()) {
    read_rows(file.seekg(static_cast<std::streamoff>(entry.start)), &entry.header, 1);
    Header const& header = entry.header;
    if (!file || header.checksum != header.wanted_checksum()) refuse_damage();
    if (std::max(header.body_count, header.event_count) > size || entry.end() > size) break;
    entries_.push_back(entry);
  }
}

void TrackFile::refuse_damage() const {
  refuse("the stored tracks in '", path_, "' are damaged; move the file away, and the tracks start anew");
}

std::vector<TrackFile::Entry>::const_iterator TrackFile::first_after(double time) const {
  return std::partition_point(entries_.begin(), entries_.end(),
                              [time](Entry const& entry) { return entry.header.time <= time; });
}

std::optional<TrackedCensus> TrackFile::latest_until(double time) const {
  if (first_after(time) == entries_.begin()) return std::nullopt;
  auto const& [header, start] = *(first_after(time) - 1);
  TrackedCensus census{header.time, header.next_track, std::vector<TrackedBody>(header.body_count),
                       std::vector<Event>(header.event_count)};
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(start + sizeof header));
  read_rows(file, census.bodies.data(), census.bodies.size());
  read_rows(file, census.events.data(), census.events.size());
  if (!file || Header::of(census).checksum != header.checksum) refuse_damage();
  return census;
}

bool TrackFile::is_next_after(double time, TrackedCensus const& census) const {
  return has_any_after(time) && first_after(time)->header.checksum == Header::of(census).checksum;
}

void TrackFile::drop_after(double time) {
  if (!has_any_after(time)) return;
  std::filesystem::resize_file(path_, first_after(time)->start);
  entries_.erase(first_after(time), entries_.end());
}

void TrackFile::put(TrackedCensus const& census) {
  drop_after(std::nextafter(census.time, -HUGE_VAL));
  // If the file was moved away during the run, a new one starts here.
  std::error_code missing;
  if (!entries_.empty() && (std::filesystem::file_size(path_, missing) < entries_.back().end() || missing))
    entries_.clear();
  if (!entries_.empty()) std::filesystem::resize_file(path_, entries_.back().end());
  std::ofstream file(path_, std::ios::binary | (entries_.empty() ? std::ios::trunc : std::ios::app));
  if (entries_.empty()) file << tracks_stamp;
  Entry const entry{Header::of(census), entries_.empty() ? tracks_stamp.size() : entries_.back().end()};
  write_rows(file, &entry.header, 1);
  write_rows(file, census.bodies.data(), census.bodies.size());
  write_rows(file, census.events.data(), census.events.size());
  file.close();
  if (!file) detail::throw_cannot_write(path_);
  entries_.push_back(entry);
}

}  // namespace isoblock::plan
