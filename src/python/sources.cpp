// Files, and other libraries' datasets, through the readers and their placement.

#include "../plan/sources/file_source.hpp"
#include "../plan/vocabulary.hpp"
#include "bindings.hpp"

#include <isoblock/io/dataset.hpp>

namespace isoblock::python {
namespace {

/// Text, or else numbers with their type.
using AttributeTuple = std::tuple<std::string, std::vector<double>, std::string>;
/// The name, dimensions, shape, type, address, strides and attributes. The caller keeps the memory.
using VariableTuple =
    std::tuple<std::string, std::vector<std::string>, std::vector<std::int64_t>, std::string, std::uintptr_t,
               std::vector<std::int64_t>, std::map<std::string, AttributeTuple>>;

/// Null if there are no variables.
std::shared_ptr<io::Dataset const> dataset_of(std::vector<VariableTuple> const& variables) {
  auto const dataset = variables.empty() ? nullptr : std::make_shared<io::Dataset>();
  for (auto const& [name, dimensions, shape, dtype, address, strides, attributes] : variables) {
    dataset->variables.push_back(
        {name, dimensions, shape, dtype, reinterpret_cast<void const*>(address), strides});
    for (auto const& [key, attribute] : attributes) {
      auto const& [words, numbers, type] = attribute;
      dataset->variables.back().attributes[key] = {words, {numbers.begin(), numbers.end()}, type};
    }
  }
  return dataset;
}

/// One stored field on the grid of an `Opened`.
struct Values {
  std::string name;
  std::string units;
  std::vector<std::string> warnings;
  std::optional<io::StoredView> view;
  std::function<void(std::size_t box, io::SampleData&)> read;
};

/// A dataset with its grid, on which others can be read.
class Opened {
 public:
  Opened(plan::StoredFields const& fields, std::string const& path, io::ReadOptions const& read)
      : grid(fields.grid()), about(fields.about), dataset_(read.dataset) {
    if (!read.memory && io::asks_for_refined(path, read)) {
      refined_.emplace(path, read);
    } else {
      array_.emplace(path, read);
    }
  }

  [[nodiscard]] bool is_refined() const { return refined_.has_value(); }

  /// An empty name is this dataset's own. `memory` may hold the other in place of the file.
  [[nodiscard]] Values values(std::string const& name, std::vector<VariableTuple> const& memory) const {
    if (refined_) {
      std::size_t const number = refined_->variable(name.empty() ? dataset_ : name);
      return {refined_->variables()[number].name,
              "",
              {},
              {},
              [reader = *refined_, number](std::size_t box, io::SampleData& samples) {
                reader.read(number, box, samples);
              }};
    }
    bool const is_own = memory.empty() && (name.empty() || name == dataset_);
    io::FieldReader const field = is_own ? *array_ : array_->companion(name, dataset_of(memory));
    return {field.name(), field.units(), is_own ? std::vector<std::string>() : field.warnings(),
            field.in_place(),
            [field](std::size_t /*box*/, io::SampleData& samples) { samples = field.read(); }};
  }

  plan::BoxGrid grid;
  plan::Description about;

 private:
  std::string dataset_;
  std::optional<io::FieldReader> array_;
  std::optional<io::RefinedReader> refined_;
};

/// A file or variables in memory, with the options of a plan's `[input]`.
class Contents {
 public:
  Contents(std::string path, std::string const& toml, std::vector<VariableTuple> const& memory)
      : path_(std::move(path)),
        input_(plan::parse_toml(toml), plan::input_options()),
        read_(plan::read_options(input_)) {
    read_.memory = dataset_of(memory);
  }

  /// The grid of a refined file that moves its nodes, as over terrain; of any other file, nothing.
  [[nodiscard]] std::optional<plan::BoxGrid> moved_grid() const {
    if (!io::asks_for_refined(path_, read_)) return std::nullopt;
    io::RefinedReader const reader(path_, read_);
    if (!reader.is_curvilinear()) return std::nullopt;
    return plan::BoxGrid(reader, plan::boundaries_in(input_));
  }

  /// The formula if the text is one, the datasets that it names, and the one of those that gives the grid.
  [[nodiscard]] auto find(std::string const& text) const {
    plan::FileSource const source(path_, read_, input_, {});
    std::vector quantities{plan::Vocabulary({}).bind({text, ""}, source)};
    source.settle(quantities);
    return std::tuple(quantities[0].formula, quantities[0].stored, source.grid_dataset(quantities));
  }

  [[nodiscard]] Opened open(std::string const& dataset) const {
    io::ReadOptions read = read_;
    read.dataset = dataset;
    plan::Request request;
    request.quantities.push_back({"", {}, {""}});
    return {*plan::FileSource(path_, read, input_, {}).open_stored(request), path_, read};
  }

 private:
  std::string path_;
  plan::Settings input_;
  io::ReadOptions read_;
};

/// `shape` is that of the box, and like the result has x first.
nb::ndarray<nb::numpy> read_box(Values const& values, std::size_t box,
                                std::vector<std::size_t> const& shape) {
  auto samples = std::make_unique<io::SampleData>();
  {
    Turn const turn;
    values.read(box, *samples);
  }
  nb::capsule const owner(samples.get(),
                          [](void* held) noexcept { delete static_cast<io::SampleData*>(held); });
  io::SampleData& held = *samples.release();
  return std::visit(
      [&](auto& numbers) {
        return nb::ndarray<nb::numpy>(numbers.data(), shape.size(), shape.data(), owner, held.strides.data(),
                                      nb::dtype<std::decay_t<decltype(numbers[0])>>());
      },
      held.values);
}

/// The label, cells, origin, spacing, nodes and periodicity.
using RootAxis = std::tuple<std::string, std::int64_t, double, double, std::vector<double>, bool>;

/// The grid, and for each of its axes which of the given ones it is.
auto placed_boxes(std::string const& system, std::array<RootAxis, 3> const& axes,
                  std::vector<std::tuple<runtime::Point, runtime::Point, runtime::Index>> const& boxes,
                  std::string const& toml) {
  io::GridDescription description;
  description.system = system;
  for (std::size_t a = 0; a < 3; ++a) {
    auto const& [label, cells, origin, spacing, nodes, periodic] = axes.at(a);
    description.axes.at(a) = {label, cells, origin, spacing, nodes, periodic};
  }
  for (auto const& [lower, upper, cells] : boxes) description.edge_boxes.push_back({lower, upper, cells});
  plan::Settings const input(plan::parse_toml(toml), plan::input_options());
  io::PlacedGrid placed = io::place_grid(description, plan::read_options(input));
  return std::tuple(plan::BoxGrid(std::move(placed.grid), plan::boundaries_in(input)), placed.source_axes);
}

}  // namespace

void bind_sources(nb::module_& module) {
  nb::class_<io::StoredView>(module, "StoredView")
      .def_ro("first", &io::StoredView::first)
      .def_ro("file_axis", &io::StoredView::file_axis)
      .def_ro("step", &io::StoredView::step);
  nb::class_<Values>(module, "Values")
      .def_ro("name", &Values::name)
      .def_ro("units", &Values::units)
      .def_ro("warnings", &Values::warnings)
      .def_ro("view", &Values::view)
      .def("read", read_box);
  nb::class_<Opened>(module, "Opened")
      .def_ro("grid", &Opened::grid, nb::rv_policy::copy)
      .def_ro("about", &Opened::about, nb::rv_policy::copy)
      .def_prop_ro("is_refined", &Opened::is_refined)
      .def_prop_ro("is_rotated",
                   [](Opened const& opened) {
                     return std::any_of(opened.about.axes.begin(), opened.about.axes.end(),
                                        [](io::Axis const& axis) { return axis.rotation != 0; });
                   })
      .def_prop_ro("file_axes",
                   [](Opened const& opened) {
                     std::vector<int> axes;
                     for (io::Axis const& axis : opened.about.axes) axes.push_back(axis.file_axis);
                     return axes;
                   })
      .def("values", &Opened::values, InTurn());
  nb::class_<Contents>(module, "Contents")
      .def(nb::init<std::string, std::string const&, std::vector<VariableTuple> const&>())
      .def("moved_grid", &Contents::moved_grid, InTurn())
      .def("find", &Contents::find, InTurn())
      .def("open", &Contents::open, InTurn());
  module.def("place_boxes", placed_boxes);
}

}  // namespace isoblock::python
