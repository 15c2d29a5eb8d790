// Between DLPack and the runtime's arrays, with no copy in either direction.

#include "bindings.hpp"

#include <isoblock/base/errors.hpp>

namespace isoblock::python {
namespace {

using Imported = nb::ndarray<nb::ro>;
using Code = nb::dlpack::dtype_code;

// Values of `DLDeviceType`.
constexpr int plain_host = 1;
constexpr int pinned_host = 3;
constexpr int pinned_rocm_host = 11;
constexpr int managed = 13;

nb::dlpack::dtype dlpack_type(io::Number number) {
  return io::visit_number(number, [](auto zero) { return nb::dtype<decltype(zero)>(); });
}

io::Number number_of(Imported const& array) {
  if (array.dtype().code == static_cast<std::uint8_t>(Code::Bool)) return io::Number::uint8;
  for (int n = 0; n <= static_cast<int>(io::Number::float64); ++n) {
    if (dlpack_type(static_cast<io::Number>(n)) == array.dtype()) return static_cast<io::Number>(n);
  }
  throw nb::type_error("isoblock: samples must be real numbers");
}

runtime::Space memory_of(Imported const& array) {
  int const type = array.device_type();
  if (type == plain_host || type == pinned_host || type == pinned_rocm_host) return runtime::Space::host;
  detail::require(
      runtime::has_device() && (type == managed || (type == runtime::dlpack_device_type() &&
                                                    array.device_id() == runtime::device_number())),
      "samples must be on the host, or on the GPU that Kokkos runs on");
  return runtime::Space::device;
}

/// CuPy divides a negative stride in bytes as an unsigned number. Back in bytes, it has its sign again.
std::int64_t stride_of(Imported const& array, std::size_t axis) {
  auto const bytes = static_cast<std::uint64_t>(array.stride(axis)) * array.itemsize();
  return static_cast<std::int64_t>(bytes) / static_cast<std::int64_t>(array.itemsize());
}

/// `order` has the arrays' axis for each of x, y and z, and `batch` for each of a batch's. `lowers` is empty,
/// or has an entry for each array.
HeldField stored_field(nb::list const& arrays, std::vector<std::size_t> const& order,
                       std::vector<runtime::Index> const& lowers, std::vector<std::size_t> const& batch) {
  HeldField held;
  held.arrays.reserve(arrays.size());
  held.field.arrays.reserve(arrays.size());
  for (nb::handle const given : arrays) {
    Imported& array = held.arrays.emplace_back();
    if (!nb::try_cast(given, array, false)) throw nb::type_error("isoblock: samples must support DLPack");
    detail::require(array.ndim() == order.size() + batch.size(),
                    "samples must have as many axes as their domain");
    if (held.field.arrays.empty()) {
      held.field.type = number_of(array);
      held.field.memory = memory_of(array);
    } else if (number_of(array) != held.field.type || memory_of(array) != held.field.memory) {
      throw nb::type_error("isoblock: the arrays of a field must have one type, and be on one device");
    }
    runtime::Samples samples{array.data()};
    for (std::size_t a = 0; a < order.size(); ++a) {
      samples.extents.at(a) = static_cast<std::int64_t>(array.shape(order[a]));
      samples.strides.at(a) = stride_of(array, order[a]);
    }
    for (std::size_t a = 0; a < batch.size(); ++a) samples.batch_strides.at(a) = stride_of(array, batch[a]);
    if (!lowers.empty()) samples.lower = lowers.at(held.field.arrays.size());
    held.field.arrays.push_back(samples);
  }
  return held;
}

nb::ndarray<nb::array_api> exported(runtime::Array const& array, std::vector<std::size_t> const& shape,
                                    bool on_gpu) {
  using Share = std::shared_ptr<void>;
  nb::capsule const owner(new Share(array.data), [](void* share) noexcept {
    std::unique_ptr<Share> const last(static_cast<Share*>(share));
    if (is_busy()) retire(*last);
  });
  return nb::ndarray<nb::array_api>(
      array.data.get(), shape.size(), shape.data(), owner, nullptr, dlpack_type(array.type),
      on_gpu ? runtime::dlpack_device_type() : plain_host, on_gpu ? runtime::device_number() : 0);
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::enum_<io::Number>(module, "Number")
      .value("int8", io::Number::int8)
      .value("uint8", io::Number::uint8)
      .value("int16", io::Number::int16)
      .value("uint16", io::Number::uint16)
      .value("int32", io::Number::int32)
      .value("uint32", io::Number::uint32)
      .value("int64", io::Number::int64)
      .value("uint64", io::Number::uint64)
      .value("float32", io::Number::float32)
      .value("float64", io::Number::float64);

  nb::class_<HeldField> const field(module, "Field");
  module.def("stored_field", stored_field);

  class_with_memory<runtime::Array>(module, "Array")
      .def_ro("type", &runtime::Array::type)
      .def("__bool__", [](runtime::Array const& array) { return array.data != nullptr; })
      .def("exported", exported);
}

}  // namespace isoblock::python
