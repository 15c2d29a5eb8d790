// Arrays that lie flat in a file: .npy and raw.

#include "array.hpp"
#include "convert.hpp"
#include "errors.hpp"
#include "flat_file.hpp"
#include "npy_header.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>

namespace isoblock::io::reading {
namespace {

constexpr std::int64_t buffer_bytes = std::int64_t{1} << 18;
constexpr std::int64_t page_bytes = 4096;

/// One loop over the file: `count` items, `stride` bytes apart.
struct Loop {
  std::int64_t count;
  std::int64_t stride;
};

class BinaryArray final : public StoredArray {
 public:
  BinaryArray(ArrayHeader header, std::string path, std::int64_t offset)
      : StoredArray(std::move(header)),
        path_(std::move(path)),
        offset_(offset),
        flat_file_(FlatFile::of(path_, offset, this->header().type)) {}

  [[nodiscard]] bool reads_concurrently() const override { return true; }
  [[nodiscard]] FlatFile const* flat_file() const override { return flat_file_.get(); }

  void read(Selection const& selection, Number type, void* values) const override {
    std::int64_t position = offset_;
    std::vector<Loop> const loops = loops_over(selection, position);
    std::int64_t const item = header().type.sample_bytes();
    // Gaps shorter than a page are cheaper to read than to skip, so reading runs ahead across them.
    std::size_t dense_loops = 0;
    std::int64_t dense_bytes = item;
    for (; dense_loops < loops.size() && loops[dense_loops].stride - dense_bytes < page_bytes;
         ++dense_loops) {
      dense_bytes += (loops[dense_loops].count - 1) * loops[dense_loops].stride;
    }

    std::ifstream file;
    file.rdbuf()->pubsetbuf(nullptr, 0);
    file.open(path_, std::ios::binary);
    std::vector<char> buffer(static_cast<std::size_t>(std::min(buffer_bytes, dense_bytes)));
    std::int64_t buffer_begin = 0;
    std::int64_t buffer_end = 0;
    std::int64_t dense_end = 0;
    Convert const convert_run = converter(header().type, type);
    auto* out = static_cast<char*>(values);
    std::vector<std::int64_t> counters(loops.size(), 0);
    Loop const row = loops.front();
    do {
      for (std::int64_t done = 0; done < row.count;) {
        std::int64_t const at = position + done * row.stride;
        if (at >= dense_end) dense_end = at + dense_bytes;
        if (at + item > buffer_end) {
          buffer_begin = at;
          buffer_end = std::min(at + buffer_bytes, dense_end);
          if (!file.seekg(at).read(buffer.data(), buffer_end - at))
            refuse("cannot read all of '", path_, "'");
        }
        std::int64_t const count = std::min(row.count - done, (buffer_end - at - item) / row.stride + 1);
        out = convert_run(buffer.data() + (at - buffer_begin), row.stride, count, out);
        done += count;
      }
    } while (next_row(loops, counters, position));
  }

 private:
  /// Fastest first, with loops that continue one another joined. Moves `position` to the first sample.
  std::vector<Loop> loops_over(Selection const& selection, std::int64_t& position) const {
    std::int64_t stride = header().type.sample_bytes();
    std::vector<Loop> loops{{1, stride}};
    for (std::size_t n = 0; n < selection.size(); ++n) {
      std::size_t const axis = header().first_axis_fastest ? n : selection.size() - 1 - n;
      Span const& span = selection[axis];
      position += span.first * stride;
      Loop const loop{span.count, span.step * stride};
      if (loops.back().count == 1) {
        loops.back() = loop;
      } else if (loops.back().count * loops.back().stride == loop.stride) {
        loops.back().count *= loop.count;
      } else if (loop.count > 1) {
        loops.push_back(loop);
      }
      stride *= header().shape[axis];
    }
    return loops;
  }

  static bool next_row(std::vector<Loop> const& loops, std::vector<std::int64_t>& counters,
                       std::int64_t& position) {
    for (std::size_t n = 1; n < loops.size(); ++n) {
      position += loops[n].stride;
      if (++counters[n] < loops[n].count) return true;
      position -= loops[n].count * loops[n].stride;
      counters[n] = 0;
    }
    return false;
  }

  std::string path_;
  std::int64_t offset_;
  std::unique_ptr<FlatFile const> flat_file_;
};

/// The bytes that follow the array in the file. A file that is too short is refused.
std::int64_t spare_bytes(std::string const& path, BinaryLayout const& layout, char const* verdict) {
  long double needed = layout.type.sample_bytes();
  for (std::int64_t const extent : layout.shape) needed *= static_cast<long double>(extent);
  auto const held = static_cast<std::int64_t>(std::filesystem::file_size(path));
  if (needed + layout.offset > held) {
    refuse("'", path, "' ", verdict, ": shape ", shape_text(layout.shape), " of ", layout.type.name(),
           " needs ", std::setprecision(19), needed, " bytes from byte ", layout.offset,
           " on, but the file's size is ", held, " bytes");
  }
  return held - layout.offset - static_cast<std::int64_t>(needed);
}

ArrayHeader header_of(std::string const& path, BinaryLayout const& layout) {
  ArrayHeader header;
  header.name = std::filesystem::path(path).stem().string();
  header.shape = layout.shape;
  header.type = layout.type;
  header.first_axis_fastest = layout.first_axis_fastest;
  header.axes.resize(layout.shape.size());
  return header;
}

}  // namespace

ArrayPointer open_binary(std::string const& path, BinaryLayout const& layout) {
  spare_bytes(path, layout, "is cut off");
  return std::make_shared<BinaryArray>(header_of(path, layout), path, layout.offset);
}

ArrayPointer open_npy(std::string const& path) {
  std::ifstream file(path, std::ios::binary);
  return open_binary(path, parse_npy_header(file, path));
}

ArrayPointer open_raw(std::string const& path, RawLayout const& raw) {
  auto const type = parse_dtype(raw.dtype);
  if (!type) refuse("option dtype '", raw.dtype, "' is not one of ", supported_dtypes);
  if (raw.shape.empty() || *std::min_element(raw.shape.begin(), raw.shape.end()) < 1) {
    refuse("option shape ", shape_text(raw.shape), " must hold sizes of 1 or more");
  }
  BinaryLayout const layout{raw.shape, *type, false, raw.offset.value_or(0)};
  if (layout.offset < 0) refuse("option offset must not be negative");

  std::int64_t const spare = spare_bytes(path, layout, "is cut off or does not fit option shape");
  auto const held = static_cast<std::int64_t>(std::filesystem::file_size(path));
  if (spare > 0 && !raw.offset) {
    refuse("'", path, "' does not fit option shape: shape ", shape_text(raw.shape), " of ", type->name(),
           " needs ", held - spare, " bytes, but the file's size is ", held,
           " bytes; option offset skips a header");
  }
  ArrayHeader header = header_of(path, layout);
  // A line end or a Fortran record marker after the array is no sign of a wrong shape.
  if (spare > 8) header.warnings.push_back(text("the last ", spare, " bytes of the file are not read"));
  return std::make_shared<BinaryArray>(std::move(header), path, layout.offset);
}

}  // namespace isoblock::io::reading
