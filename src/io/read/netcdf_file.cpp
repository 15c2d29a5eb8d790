// Classic NetCDF: CDF-1, CDF-2 (64-bit offsets) and CDF-5 (64-bit data). NetCDF-4 is read as HDF5.

#include "array.hpp"
#include "errors.hpp"

#ifdef ISOBLOCK_HAS_NETCDF

#include "cf.hpp"
#include "netcdf_handle.hpp"

namespace isoblock::io::reading {
namespace {

using SharedNetcdf = std::shared_ptr<NetcdfHandle const>;

std::optional<StoredType> number_type(NetcdfHandle const& file, nc_type type) {
  if (type == NC_CHAR) return std::nullopt;
  bool const is_unsigned = type == NC_UBYTE || type == NC_USHORT || type == NC_UINT || type == NC_UINT64;
  NumberKind const kind = type == NC_FLOAT || type == NC_DOUBLE ? NumberKind::floating
                          : is_unsigned                         ? NumberKind::unsigned_integer
                                                                : NumberKind::signed_integer;
  return StoredType::of(kind, static_cast<int>(file.bytes_of(type)));
}

template <class Number>
std::vector<long double> read_numbers(NetcdfHandle const& file, int variable, char const* name,
                                      std::size_t count, int (*get)(int, int, char const*, Number*)) {
  std::vector<Number> numbers(count);
  file.check(get(file, variable, name, numbers.data()));
  return {numbers.begin(), numbers.end()};
}

Attributes read_cf_attributes(NetcdfHandle const& file, int variable) {
  Attributes attributes;
  for (char const* const name : cf_attribute_names) {
    nc_type type = NC_NAT;
    std::size_t count = 0;
    if (nc_inq_att(file, variable, name, &type, &count) != NC_NOERR) continue;
    Attribute& attribute = attributes.by_name[name];
    attribute.type = number_type(file, type);
    if (type == NC_CHAR) {
      std::string letters(count, '\0');
      file.check(nc_get_att_text(file, variable, name, letters.data()));
      std::string& word = attribute.words.emplace_back(letters.c_str());
      word.erase(word.find_last_not_of(' ') + 1);
    } else {
      attribute.numbers = type == NC_INT64 ? read_numbers(file, variable, name, count, nc_get_att_longlong)
                          : type == NC_UINT64
                              ? read_numbers(file, variable, name, count, nc_get_att_ulonglong)
                              : read_numbers(file, variable, name, count, nc_get_att_double);
    }
  }
  return attributes;
}

class NetcdfArray final : public StoredArray {
 public:
  NetcdfArray(ArrayHeader header, SharedNetcdf file, int variable)
      : StoredArray(std::move(header)), file_(std::move(file)), variable_(variable) {}

  void read(Selection const& selection, Number type, void* values) const override {
    std::vector<std::size_t> first;
    std::vector<std::size_t> count;
    std::vector<std::ptrdiff_t> step;
    for (Span const& span : selection) {
      first.push_back(static_cast<std::size_t>(span.first));
      count.push_back(static_cast<std::size_t>(span.count));
      step.push_back(span.count > 1 ? span.step : 1);
    }
    auto const get = [&](auto function, auto* typed) {
      file_->check(function(*file_, variable_, first.data(), count.data(), step.data(), typed));
    };
    // A type that is stored as it is wanted needs no conversion, in which infinity would be out of range.
    if (type == header().type.number) {
      get(nc_get_vars, values);
    } else if (type == Number::float32) {
      get(nc_get_vars_float, static_cast<float*>(values));
    } else {
      get(nc_get_vars_double, static_cast<double*>(values));
    }
  }

 private:
  SharedNetcdf file_;
  int variable_;
};

class NetcdfFile final : public ArrayFile {
 public:
  explicit NetcdfFile(std::string const& path) : file_(std::make_shared<NetcdfHandle>(path)) {}

  [[nodiscard]] std::vector<Entry> entries() const override {
    std::vector<Entry> found;
    for (NetcdfVariable const& variable : file_->variables()) {
      Attributes const attributes = read_cf_attributes(*file_, variable.id);
      Entry& entry = found.emplace_back();
      entry.name = "/" + variable.name;
      entry.is_scale = is_scale(variable);
      entry.has_samples = sample_count(select_all(variable.shape)) > 1;
      entry.type = number_type(*file_, variable.type);
      entry.auxiliaries = attributes.word("coordinates") + " " + attributes.word("bounds");
    }
    return found;
  }

  [[nodiscard]] ArrayPointer open(std::string const& name) const override {
    NetcdfVariable const* const variable = find(name.substr(1));
    if (variable == nullptr) return nullptr;
    ArrayHeader header = header_of(*variable);
    name_dimensions(header, variable->dimensions, [this](std::string const& dimension) -> ArrayPointer {
      NetcdfVariable const* const scale = find(dimension);
      if (scale == nullptr || !is_scale(*scale) || scale->type == NC_CHAR) return nullptr;
      return std::make_shared<NetcdfArray>(header_of(*scale), file_, scale->id);
    });
    return std::make_shared<NetcdfArray>(std::move(header), file_, variable->id);
  }

 private:
  static bool is_scale(NetcdfVariable const& variable) {
    return variable.dimensions == std::vector{variable.name};
  }

  [[nodiscard]] NetcdfVariable const* find(std::string const& name) const {
    for (NetcdfVariable const& variable : file_->variables()) {
      if (variable.name == name) return &variable;
    }
    return nullptr;
  }

  [[nodiscard]] ArrayHeader header_of(NetcdfVariable const& variable) const {
    ArrayHeader header;
    header.name = "/" + variable.name;
    auto const type = number_type(*file_, variable.type);
    if (!type)
      throw NotNumbers("'" + header.name + "' holds text; a field holds integers, floats or booleans");
    file_->require_values(variable);
    header.type = *type;
    header.shape = variable.shape;
    header.axes.resize(header.shape.size());
    header.attributes = read_cf_attributes(*file_, variable.id);
    read_packing(header, true);
    return header;
  }

  SharedNetcdf file_;
};

}  // namespace

std::unique_ptr<ArrayFile const> open_classic_netcdf(std::string const& path) {
  return std::make_unique<NetcdfFile>(path);
}

}  // namespace isoblock::io::reading

#else

namespace isoblock::io::reading {

std::unique_ptr<ArrayFile const> open_classic_netcdf(std::string const& path) {
  refuse("'", path,
         "' is classic NetCDF, and this build was made without netCDF-C; 'nccopy -k nc4' converts it to "
         "NetCDF-4");
}

}  // namespace isoblock::io::reading

#endif
