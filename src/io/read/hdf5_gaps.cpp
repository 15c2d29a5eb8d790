#ifdef ISOBLOCK_HAS_HDF5

#include "hdf5_gaps.hpp"

#include "alignment.hpp"
#include "errors.hpp"

namespace isoblock::io::reading {
namespace {

constexpr char const* gaps_failure = "cannot find which samples a dataset holds";
constexpr double missing_sample = std::numeric_limits<double>::quiet_NaN();

/// For each axis, some of the selected samples, counted among those.
using Picks = std::vector<std::vector<std::int64_t>>;

/// Calls `visit` with each combination of picks, and its place among the selected samples.
template <class Visit>
void for_each_pick(Picks const& picks, Selection const& selection, Visit const& visit) {
  if (std::any_of(picks.begin(), picks.end(), [](auto const& along) { return along.empty(); })) return;
  std::vector<std::size_t> at(picks.size());
  for (std::size_t axis = 1; axis > 0;) {
    std::int64_t place = 0;
    for (std::size_t n = 0; n < picks.size(); ++n) place = place * selection[n].count + picks[n][at[n]];
    visit(at, static_cast<std::size_t>(place));
    for (axis = picks.size(); axis > 0 && ++at[axis - 1] == picks[axis - 1].size(); --axis) at[axis - 1] = 0;
  }
}

/// Whether HDF5 gives a value that the writer chose where nothing was written.
bool has_fill_value(hid_t dataset) {
  Handle const properties(H5Dget_create_plist(dataset), gaps_failure);
  H5D_fill_value_t status = H5D_FILL_VALUE_UNDEFINED;
  H5D_fill_time_t time = H5D_FILL_TIME_NEVER;
  H5Pfill_value_defined(properties, &status);
  H5Pget_fill_time(properties, &time);
  return status == H5D_FILL_VALUE_USER_DEFINED && time != H5D_FILL_TIME_NEVER;
}

std::optional<double> stated_fill(ArrayHeader const& header) {
  return header.attributes.find("_FillValue") != nullptr ? std::optional(missing_sample) : std::nullopt;
}

std::vector<bool> in_absent_chunks(hid_t dataset, std::vector<std::int64_t> const& chunk,
                                   Selection const& selection) {
  QuietErrors const quiet;
  // For each axis, the first selected sample of each chunk, and all of them.
  Picks firsts(selection.size());
  std::vector<Picks> members(selection.size());
  auto const corner_of = [&](std::size_t axis, std::int64_t n) {
    return (selection[axis].first + n * selection[axis].step) / chunk[axis] * chunk[axis];
  };
  for (std::size_t axis = 0; axis < selection.size(); ++axis) {
    for (std::int64_t n = 0; n < selection[axis].count; ++n) {
      if (n == 0 || corner_of(axis, n) != corner_of(axis, n - 1)) firsts[axis].push_back(n);
      members[axis].resize(firsts[axis].size());
      members[axis].back().push_back(n);
    }
  }
  std::vector<bool> flags;
  for_each_pick(firsts, selection, [&](std::vector<std::size_t> const& at, std::size_t /*place*/) {
    std::vector<hsize_t> corner;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
      corner.push_back(static_cast<hsize_t>(corner_of(axis, firsts[axis][at[axis]])));
    hsize_t bytes = 0;
    if (H5Dget_chunk_storage_size(dataset, corner.data(), &bytes) >= 0 && bytes > 0) return;
    Picks inside;
    for (std::size_t axis = 0; axis < at.size(); ++axis) inside.push_back(members[axis][at[axis]]);
    flags.resize(static_cast<std::size_t>(sample_count(selection)));
    for_each_pick(inside, selection,
                  [&flags](auto const& /*at*/, std::size_t place) { flags[place] = true; });
  });
  return flags;
}

std::vector<bool> outside_all(std::vector<Hyperslab> const& covered, Selection const& selection) {
  std::vector<bool> flags(static_cast<std::size_t>(sample_count(selection)), true);
  for (Hyperslab const& slab : covered) {
    Picks picks(selection.size());
    for (std::size_t axis = 0; axis < picks.size() && (axis == 0 || !picks[axis - 1].empty()); ++axis) {
      for (std::int64_t n = 0; n < selection[axis].count; ++n) {
        auto const index = static_cast<hsize_t>(selection[axis].part({n, 1, 1}).first);
        if (index < slab.start[axis]) continue;
        hsize_t const number = std::min((index - slab.start[axis]) / slab.stride[axis], slab.count[axis] - 1);
        if (index - slab.start[axis] - number * slab.stride[axis] < slab.block[axis])
          picks[axis].push_back(n);
      }
    }
    for_each_pick(picks, selection,
                  [&flags](auto const& /*at*/, std::size_t place) { flags[place] = false; });
  }
  return flags;
}

/// VTK's blanking: a cell is hidden if it is marked so, or if one of its corners is.
struct Blanking {
  ArrayPointer point_flags;  ///< Either may be null.
  ArrayPointer cell_flags;
  std::vector<std::int64_t> points;  ///< Along each axis. A flat one and time have as many cells.
  std::vector<std::int64_t> cells;
  bool in_cells;
  std::string name;

  /// 1 for each sample of a box that has one of the `bits`, else 0.
  static std::vector<double> marked(ArrayPointer const& flags, Selection const& box, int bits) {
    if (!flags) return std::vector<double>(static_cast<std::size_t>(sample_count(box)));
    std::vector<double> values = read_doubles(*flags, box);
    for (double& value : values)
      value = value > 0 && value < 256 && (static_cast<int>(value) & bits) != 0 ? 1 : 0;
    return values;
  }

  /// For each sample of the box `to`, 1 if the mean of its neighbours in `from` is above `share`, else 0.
  static std::vector<double> spread(std::vector<double> values, Selection const& from, Selection const& to,
                                    double share) {
    std::vector<std::int64_t> counts = counts_of(from);
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
      if (counts[axis] == to[axis].count) continue;
      std::int64_t const before = to[axis].count > counts[axis] ? 1 : 0;
      Taps taps;
      for (std::int64_t n = 0; n < to[axis].count; ++n)
        taps.push_back(
            {std::max<std::int64_t>(n - before, 0), std::min(n - before + 1, counts[axis] - 1), 0.5});
      apply_taps(taps, axis, counts, values);
    }
    for (double& value : values) value = value > share ? 1 : 0;
    return values;
  }

  std::vector<bool> operator()(Selection const& selection) const {
    constexpr int hidden_point = 2;
    constexpr int hidden_or_refined_cell = 32 | 8;
    constexpr double any = 0;
    constexpr double all = 0.99;
    Selection point_box;
    Selection cell_box;
    for (std::size_t axis = 0; axis < points.size(); ++axis) {
      Span const& span = selection[axis];
      std::int64_t const margin = points[axis] - cells[axis];
      std::int64_t const first = std::max<std::int64_t>(span.first - margin, 0);
      std::int64_t const count = std::min(span.first + (span.count - 1) * span.step + 1, cells[axis]) - first;
      cell_box.push_back({first, count, 1});
      point_box.push_back({first, count + margin, 1});
    }
    std::vector<double> hidden =
        spread(marked(point_flags, point_box, hidden_point), point_box, cell_box, any);
    std::vector<double> const own = marked(cell_flags, cell_box, hidden_or_refined_cell);
    for (std::size_t n = 0; n < own.size(); ++n) hidden[n] = std::max(hidden[n], own[n]);
    if (std::count(hidden.begin(), hidden.end(), 1.0) == 0) return {};
    if (!in_cells) {
      // Only a missing point can take a cell away, and it takes all those round it.
      std::vector<double> lost = spread(hidden, cell_box, point_box, all);
      if (spread(lost, point_box, cell_box, any) != hidden) {
        refuse("the image of '", name,
               "' hides cells whose points all belong to others too; "
               "VTK's vtkPointDataToCellData makes cell data, which can be hidden singly");
      }
      hidden = std::move(lost);
    }
    Selection const& box = in_cells ? cell_box : point_box;
    std::vector<std::int64_t> counts = counts_of(box);
    counts.resize(selection.size(), 1);
    for (std::size_t axis = 0; axis < selection.size(); ++axis) {
      Taps taps(
          static_cast<std::size_t>(selection[axis].count));  // All components have the flag of the first.
      for (std::int64_t n = 0; n < selection[axis].count && axis < box.size(); ++n)
        taps[n].lower = selection[axis].first + n * selection[axis].step - box[axis].first;
      apply_taps(taps, axis, counts, hidden);
    }
    return {hidden.begin(), hidden.end()};
  }
};

}  // namespace

bool has_absent_chunks(hid_t dataset) {
  Handle const properties(H5Dget_create_plist(dataset), gaps_failure);
  if (H5Pget_layout(properties) != H5D_CHUNKED || has_fill_value(dataset)) return false;
  Handle const space(H5Dget_space(dataset), gaps_failure);
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  int const rank = H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  H5Pget_chunk(properties, rank, chunk.data());
  double chunks = 1;
  for (int axis = 0; axis < rank; ++axis)
    chunks *= std::ceil(static_cast<double>(shape[axis]) / static_cast<double>(chunk[axis]));
  hsize_t written = 0;
  return H5Dget_num_chunks(dataset, space, &written) >= 0 && static_cast<double>(written) < chunks;
}

void find_unwritten(hid_t dataset, ArrayHeader& header) {
  Handle const properties(H5Dget_create_plist(dataset), gaps_failure);
  if (H5Pget_layout(properties) == H5D_VIRTUAL || H5Pget_external_count(properties) > 0 ||
      has_fill_value(dataset) || sample_count(select_all(header.shape)) == 0)
    return;
  if (H5Dget_storage_size(dataset) == 0) {
    auto const everywhere = [](Selection const& selection) {
      return std::vector<bool>(static_cast<std::size_t>(sample_count(selection)), true);
    };
    return header.gaps.push_back({everywhere, stated_fill(header), "was never written"});
  }
  if (!has_absent_chunks(dataset)) return;
  H5Iinc_ref(dataset);
  auto const find = [kept = std::make_shared<Handle>(dataset, ""), chunk = header.chunk](
                        Selection const& selection) { return in_absent_chunks(*kept, chunk, selection); };
  header.gaps.push_back({find, stated_fill(header), "has chunks that were never written"});
}

Hyperslab::Hyperslab(hid_t space)
    : start(static_cast<std::size_t>(check(H5Sget_simple_extent_ndims(space), gaps_failure))),
      stride(start.size(), 1),
      count(start.size(), 1),
      block(start.size(), 1) {
  if (H5Sget_select_type(space) == H5S_SEL_HYPERSLABS && H5Sis_regular_hyperslab(space) > 0) {
    H5Sget_regular_hyperslab(space, start.data(), stride.data(), count.data(), block.data());
  } else if (H5Sget_select_bounds(space, start.data(), block.data()) >= 0) {
    for (std::size_t axis = 0; axis < start.size(); ++axis) block[axis] += 1 - start[axis];
  }
}

void find_unmapped(hid_t dataset, std::vector<Hyperslab> covered, ArrayHeader& header) {
  if (has_fill_value(dataset)) return;
  auto const find = [slabs = std::move(covered)](Selection const& selection) {
    return outside_all(slabs, selection);
  };
  header.gaps.push_back({find, stated_fill(header), "is a virtual dataset, and parts of it have no source"});
}

void find_hidden(hid_t image, bool in_cells, std::vector<std::int64_t> const& points,
                 std::vector<std::int64_t> const& cells, ArrayHeader& header) {
  auto const open_flags = [&](char const* group, std::vector<std::int64_t> const& shape) -> ArrayPointer {
    auto const dataset = find_dataset(image, text(group, '/', vtk_flags_name));
    ArrayPointer flags = dataset ? open_scale(*dataset) : nullptr;
    if (flags && flags->header().shape != shape)
      refuse("'", flags->header().name, "' does not fit its image");
    return flags;
  };
  Blanking blanking{
      open_flags("PointData", points), open_flags("CellData", cells), points, cells, in_cells, header.name};
  if (blanking.point_flags || blanking.cell_flags)
    header.gaps.push_back({std::move(blanking), missing_sample, ""});
}

}  // namespace isoblock::io::reading

#endif
