#pragma once

#include <hdf5.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace isoblock::detail::hdf5 {

/// While it lives, HDF5 prints no error stack. Afterwards the caller's handler is back.
/// Declare it before any `Handle`.
class QuietErrors {
 public:
  QuietErrors() {
#ifndef H5_NO_DEPRECATED_SYMBOLS
    // A handler that was set through the old interface can only be read through it.
    H5Eauto_is_v2(H5E_DEFAULT, &is_v2_);
    if (is_v2_ == 0) {
      H5Eget_auto1(&old_handler_, &data_);
      H5Eset_auto1(nullptr, nullptr);
      return;
    }
#endif
    H5Eget_auto2(H5E_DEFAULT, &handler_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }

  QuietErrors(QuietErrors const&) = delete;
  QuietErrors& operator=(QuietErrors const&) = delete;

  ~QuietErrors() {
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (is_v2_ == 0) {
      H5Eset_auto1(old_handler_, data_);
      return;
    }
#endif
    H5Eset_auto2(H5E_DEFAULT, handler_, data_);
  }

 private:
#ifndef H5_NO_DEPRECATED_SYMBOLS
  unsigned is_v2_ = 1;
  H5E_auto1_t old_handler_ = nullptr;
#endif
  H5E_auto2_t handler_ = nullptr;
  void* data_ = nullptr;
};

/// The innermost message of HDF5's last failure. The next HDF5 call forgets it.
inline std::string last_error() {
  std::string cause;
  auto const keep_first = [](unsigned depth, H5E_error2_t const* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  return cause;
}

/// Passes on the result of an HDF5 call, or throws "isoblock: <failure>: <HDF5's cause>" for a negative one.
template <class Result>
Result check(Result result, std::string const& failure) {
  if (result < 0) throw std::runtime_error("isoblock: " + failure + ": " + last_error());
  return result;
}

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  Handle() = default;
  /// Takes the result of an HDF5 call, and throws as `check` does.
  Handle(hid_t id, std::string const& failure) : id_(check(id, failure)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

}  // namespace isoblock::detail::hdf5
