#pragma once

#include <isoblock/base/errors.hpp>
#include <isoblock/base/types.hpp>

#if defined(KOKKOS_ENABLE_CUDA)

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace isoblock::detail {

inline void check_texture_call(cudaError_t status, char const* subject) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the caller's next check would find it.
  std::string const message = std::string("isoblock: ") + subject + ": " + cudaGetErrorString(status);
  if (status == cudaErrorInvalidValue || status == cudaErrorInvalidResourceHandle) {
    throw std::invalid_argument(message);
  }
  throw std::runtime_error(message);
}

struct TextureShape {
  int dimension;
  Index<3> extents;  ///< Width first.
  bool normalised;
};

inline TextureShape shape_of(cudaTextureObject_t object) {
  require(object != 0, "texture must not be null");
  cudaResourceDesc resource{};
  cudaTextureDesc reading{};
  check_texture_call(cudaGetTextureObjectResourceDesc(&resource, object), "texture cannot be queried");
  check_texture_call(cudaGetTextureObjectTextureDesc(&reading, object), "texture cannot be queried");
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  if (resource.resType == cudaResourceTypePitch2D) {
    format = resource.res.pitch2D.desc;
    extent = make_cudaExtent(resource.res.pitch2D.width, resource.res.pitch2D.height, 0);
  } else {
    require(resource.resType == cudaResourceTypeArray,
            "texture must be over a CUDA array or pitched 2D memory");
    check_texture_call(cudaArrayGetInfo(&format, &extent, &flags, resource.res.array.array),
                       "texture cannot be queried");
  }
  require((flags & (cudaArrayLayered | cudaArrayCubemap)) == 0, "texture must not be layered or a cube map");
  require(format.y == 0 &&
              (format.f == cudaChannelFormatKindFloat || reading.readMode == cudaReadModeNormalizedFloat),
          "texture must have one channel that reads as float");
  auto const whole = [](std::size_t size) { return static_cast<std::int64_t>(size); };
  return {1 + (extent.height > 0 ? 1 : 0) + (extent.depth > 0 ? 1 : 0),
          {whole(extent.width), whole(extent.height), whole(extent.depth)},
          reading.normalizedCoords != 0};
}

template <int Dim>
KOKKOS_FORCEINLINE_FUNCTION float fetch([[maybe_unused]] cudaTextureObject_t object,
                                        [[maybe_unused]] Kokkos::Array<float, 3> const& place) {
#if defined(__CUDA_ARCH__)
  return Dim == 1   ? tex1D<float>(object, place[0])
         : Dim == 2 ? tex2D<float>(object, place[0], place[1])
                    : tex3D<float>(object, place[0], place[1], place[2]);
#else
  Kokkos::abort("isoblock: a texture can be sampled on the device only");
  return 0;
#endif
}

/// Writing through a surface takes any layout and type of View, with no staging copy.
template <class Field, int Dim>
struct FillTexture {
  Field field;
  cudaSurfaceObject_t surface;

  KOKKOS_FUNCTION void operator()([[maybe_unused]] std::int64_t n) const {
#if defined(__CUDA_ARCH__)
    int index[3] = {};
    std::int64_t offset = 0;
    for (int a = 0; a < Dim; ++a) {
      index[a] = static_cast<int>(n % field.extents[a]);
      n /= field.extents[a];
      offset += index[a] * field.strides[a];
    }
    auto const value = static_cast<float>(field.data[offset]);
    int const byte = index[0] * static_cast<int>(sizeof(float));
    if (Dim == 1) surf1Dwrite(value, surface, byte);
    if (Dim == 2) surf2Dwrite(value, surface, byte, index[1]);
    if (Dim == 3) surf3Dwrite(value, surface, byte, index[1], index[2]);
#endif
  }
};

/// A CUDA array of floats, with a surface to write it and a texture to read it.
class TextureMemory {
 public:
  // Once the delegated constructor has run, an exception here runs the destructor.
  template <std::size_t Dim, class Beyond>
  TextureMemory(Kokkos::Cuda const& exec, Kokkos::Array<std::int64_t, Dim> const& extents,
                Beyond const& beyond)
      : TextureMemory(exec) {
    using Addressing = std::decay_t<decltype(beyond.axes[0])>;
    std::size_t sizes[3] = {};
    cudaTextureDesc reading{};
    reading.filterMode = cudaFilterModeLinear;
    reading.readMode = cudaReadModeElementType;
    reading.borderColor[0] = static_cast<float>(beyond.border);
    for (auto& mode : reading.addressMode) mode = cudaAddressModeClamp;
    for (std::size_t a = 0; a < Dim; ++a) {
      sizes[a] = static_cast<std::size_t>(extents[a]);
      Addressing const mode = beyond.axes[a];
      if (mode == Addressing::border) reading.addressMode[a] = cudaAddressModeBorder;
      if (mode == Addressing::wrap || mode == Addressing::mirror) {
        reading.addressMode[a] = mode == Addressing::wrap ? cudaAddressModeWrap : cudaAddressModeMirror;
        reading.normalizedCoords = 1;  // The hardware repeats only these.
      }
    }
    cudaChannelFormatDesc const format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
    check_texture_call(cudaSetDevice(exec.cuda_device()), "exec has no device");
    check_texture_call(cudaMalloc3DArray(&array_, &format, make_cudaExtent(sizes[0], sizes[1], sizes[2]),
                                         cudaArraySurfaceLoadStore),
                       "grid is too large for a texture");
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array_;
    check_texture_call(cudaCreateSurfaceObject(&surface_, &resource), "texture cannot be written");
    check_texture_call(cudaCreateTextureObject(&texture_, &resource, &reading, nullptr),
                       "texture cannot be made");
  }

  TextureMemory(TextureMemory const&) = delete;
  TextureMemory& operator=(TextureMemory const&) = delete;

  ~TextureMemory() {
    exec_.fence("isoblock::texture::free");
    cudaSetDevice(exec_.cuda_device());
    if (texture_ != 0) cudaDestroyTextureObject(texture_);
    if (surface_ != 0) cudaDestroySurfaceObject(surface_);
    if (array_ != nullptr) cudaFreeArray(array_);
  }

  [[nodiscard]] cudaTextureObject_t texture() const { return texture_; }

  template <int Dim, class Field>
  void fill(Field const& field) const {
    std::int64_t count = 1;
    for (int a = 0; a < Dim; ++a) count *= field.extents[a];
    Kokkos::parallel_for("isoblock::texture::fill",
                         Kokkos::RangePolicy<Kokkos::Cuda, Kokkos::IndexType<std::int64_t>>(exec_, 0, count),
                         FillTexture<Field, Dim>{field, surface_});
  }

 private:
  explicit TextureMemory(Kokkos::Cuda const& exec) : exec_(exec) {}

  Kokkos::Cuda exec_;
  cudaArray_t array_ = nullptr;
  cudaSurfaceObject_t surface_ = 0;
  cudaTextureObject_t texture_ = 0;
};

}  // namespace isoblock::detail

#endif
