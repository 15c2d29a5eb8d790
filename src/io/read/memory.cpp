// A dataset in memory, as a file of named arrays.

#include "cf.hpp"
#include "convert.hpp"
#include "errors.hpp"

#include <isoblock/io/dataset.hpp>

namespace isoblock::io::reading {
namespace {

using SharedVariable = std::shared_ptr<DatasetVariable const>;

Attributes attributes_of(DatasetVariable const& variable) {
  Attributes attributes;
  for (auto const& [name, given] : variable.attributes) {
    attributes.by_name[name] = given.numbers.empty() ? Attribute{std::nullopt, {}, {given.text}}
                                                     : Attribute{parse_dtype(given.dtype), given.numbers, {}};
  }
  return attributes;
}

class MemoryArray final : public StoredArray {
 public:
  MemoryArray(ArrayHeader header, SharedVariable variable)
      : StoredArray(std::move(header)), variable_(std::move(variable)), strides_(variable_->strides) {
    if (!strides_.empty()) return;
    strides_.assign(variable_->shape.size(), this->header().type.sample_bytes());
    for (std::size_t axis = strides_.size(); axis > 1; --axis)
      strides_[axis - 2] = strides_[axis - 1] * variable_->shape[axis - 1];
  }

  [[nodiscard]] bool reads_concurrently() const override { return true; }

  void read(Selection const& selection, Number type, void* values) const override {
    if (variable_->data == nullptr)
      refuse("the values of '", header().name, "' are not in the host's memory");
    copy(selection, 0, converter(header().type, type), static_cast<char const*>(variable_->data),
         static_cast<char*>(values));
  }

 private:
  /// Loops over the axes from the `depth`-th slowest on, and returns the end of what it wrote.
  char* copy(Selection const& selection, std::size_t depth, Convert convert, char const* from,
             char* to) const {
    if (selection.empty()) return convert(from, 0, 1, to);
    std::size_t const axis = header().first_axis_fastest ? selection.size() - 1 - depth : depth;
    Span const& span = selection[axis];
    std::int64_t const stride = span.step * strides_[axis];
    from += span.first * strides_[axis];
    if (depth + 1 == selection.size()) return convert(from, stride, span.count, to);
    for (std::int64_t n = 0; n < span.count; ++n)
      to = copy(selection, depth + 1, convert, from + n * stride, to);
    return to;
  }

  SharedVariable variable_;
  std::vector<std::int64_t> strides_;
};

class MemoryFile final : public ArrayFile {
 public:
  explicit MemoryFile(std::shared_ptr<Dataset const> dataset) : dataset_(std::move(dataset)) {
    std::map<std::string, std::int64_t> lengths;
    for (DatasetVariable const& variable : dataset_->variables) {
      std::vector<std::int64_t> const& shape = variable.shape;
      for (std::size_t const count : {variable.dimensions.size(), variable.strides.size()}) {
        if (count != 0 && count != shape.size())
          refuse("'", variable.name, "' needs a dimension and a stride for each of its ", shape.size(),
                 " axes");
      }
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] < 0) refuse("'", variable.name, "' cannot have the shape ", shape_text(shape));
        if (variable.dimensions.empty() || variable.dimensions[axis].empty()) continue;
        std::string const& dimension = variable.dimensions[axis];
        if (lengths.emplace(dimension, shape[axis]).first->second == shape[axis]) continue;
        refuse("the dimension '", dimension, "' has the length ", lengths[dimension], ", but ", shape[axis],
               " in '", variable.name, "'");
      }
    }
  }

  [[nodiscard]] std::vector<Entry> entries() const override {
    std::vector<Entry> found;
    for (DatasetVariable const& variable : dataset_->variables) {
      Attributes const attributes = attributes_of(variable);
      Entry& entry = found.emplace_back();
      entry.name = "/" + variable.name;
      entry.is_scale = is_scale(variable);
      entry.has_samples = sample_count(select_all(variable.shape)) > 1;
      entry.type = parse_dtype(variable.dtype);
      entry.auxiliaries = attributes.word("coordinates") + " " + attributes.word("bounds");
    }
    return found;
  }

  [[nodiscard]] ArrayPointer open(std::string const& name) const override {
    SharedVariable const variable = find(name.substr(1));
    if (!variable) return nullptr;
    ArrayHeader header = header_of(*variable);
    name_dimensions(header, variable->dimensions, [this](std::string const& dimension) -> ArrayPointer {
      SharedVariable const scale = find(dimension);
      if (!scale || !is_scale(*scale) || !parse_dtype(scale->dtype)) return nullptr;
      return std::make_shared<MemoryArray>(header_of(*scale), scale);
    });
    return std::make_shared<MemoryArray>(std::move(header), variable);
  }

 private:
  static bool is_scale(DatasetVariable const& variable) {
    return variable.dimensions == std::vector{variable.name};
  }

  [[nodiscard]] SharedVariable find(std::string const& name) const {
    for (DatasetVariable const& variable : dataset_->variables) {
      if (variable.name == name) return {dataset_, &variable};
    }
    return nullptr;
  }

  static ArrayHeader header_of(DatasetVariable const& variable) {
    ArrayHeader header;
    header.name = "/" + variable.name;
    auto const type = parse_dtype(variable.dtype);
    if (!type)
      throw NotNumbers(
          text("'", header.name, "' holds ", variable.dtype, ", which is not one of ", supported_dtypes));
    header.type = *type;
    header.shape = variable.shape;
    header.first_axis_fastest =
        !variable.strides.empty() && std::abs(variable.strides.front()) < std::abs(variable.strides.back());
    header.axes.resize(header.shape.size());
    header.attributes = attributes_of(variable);
    read_packing(header, false);
    return header;
  }

  std::shared_ptr<Dataset const> dataset_;
};

}  // namespace

std::unique_ptr<ArrayFile const> open_memory(std::shared_ptr<Dataset const> dataset) {
  return std::make_unique<MemoryFile>(std::move(dataset));
}

}  // namespace isoblock::io::reading
