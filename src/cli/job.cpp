#include "job.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace isoblock::cli {
namespace {

constexpr double default_memory = 0x1p31;
/// The rest of the limit is for a slab's mesh, HDF5's buffers and the program itself.
constexpr double share_of_samples = 0.25;

std::string last_part(std::string const& path) { return path.substr(path.rfind('/') + 1); }

/// Fields are named by the last part of their path, or by the whole where that would not tell them apart.
std::vector<CarriedField> open_carried(io::FieldReader const& field, std::vector<std::string> const& paths) {
  std::multiset<std::string> short_names{"x", "y", "z", "data"};
  std::vector<CarriedField> carried;
  for (std::string const& path : paths) {
    if (path.empty()) refuse("--field needs a name");
    io::FieldReader const reader = field.companion(path);
    short_names.insert(last_part(reader.name()));
    carried.push_back({reader.name(), reader});
  }
  std::set<std::string> taken{"level",     "component", "mean_curvature", "gaussian_curvature",
                              "direction", "Normals"};
  for (CarriedField& entry : carried) {
    std::string& name = entry.name;
    if (short_names.count(last_part(name)) == 1) name = last_part(name);
    name = printable(name);
    name.erase(0, name.find_first_not_of('/'));
    std::replace(name.begin(), name.end(), '/', '_');
    while (!taken.insert(name).second) name += '_';
  }
  return carried;
}

SlabPlan plan_slabs(io::FieldReader const& field, std::vector<CarriedField> const& carried,
                    ExtractArguments const& arguments, int ranks) {
  std::int64_t carried_bytes = 0;
  for (CarriedField const& entry : carried)
    carried_bytes = std::max(carried_bytes, entry.reader.sample_bytes());
  double const bytes_a_sample = static_cast<double>(field.sample_bytes() + carried_bytes) / share_of_samples;
  double const max_samples = arguments.memory.value_or(default_memory) / bytes_a_sample;
  SlabPlan plan(field, max_samples, arguments.normals ? 1 : 0, ranks);
  if (plan.slab_samples() > max_samples) {
    refuse("--memory is too small: the smallest slab needs ", std::ceil(plan.slab_samples() * bytes_a_sample),
           " bytes; a limit with no unit, such as M or G, is in bytes");
  }
  return plan;
}

}  // namespace

Job::Job(ExtractArguments const& given, int ranks)
    : arguments(given),
      field(given.file, given.read),
      carried(open_carried(field, given.fields)),
      plan(plan_slabs(field, carried, given, ranks)) {}

}  // namespace isoblock::cli
