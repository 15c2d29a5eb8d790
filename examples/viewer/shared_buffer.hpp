#pragma once

#include "gl.hpp"

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <memory>

#if defined(KOKKOS_ENABLE_CUDA)
// CUDA's header includes GL/gl.h, which would declare the core profile a second time.
#define __gl_h_
#include <cuda_gl_interop.h>
#endif

namespace viewer {

using Exec = Kokkos::DefaultExecutionSpace;

/// An OpenGL buffer that kernels can write while it is mapped. Each row has three numbers of four bytes.
class SharedBuffer {
 public:
  explicit SharedBuffer(Exec const& exec) : exec_(exec) { glGenBuffers(1, &name_); }
  SharedBuffer(SharedBuffer const&) = delete;
  SharedBuffer& operator=(SharedBuffer const&) = delete;

  ~SharedBuffer() {
    unshare();
    glDeleteBuffers(1, &name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }

  /// Grows with some room to spare, and forgets the contents.
  void reserve(std::int64_t rows) {
    if (rows <= rows_) return;
    unshare();
    rows_ = rows + rows / 4;
    glBindBuffer(GL_ARRAY_BUFFER, name_);
    glBufferData(GL_ARRAY_BUFFER, rows_ * row_bytes, nullptr, GL_DYNAMIC_DRAW);
    check_gl("growing a buffer");
    share();
  }

  /// The buffer's memory, for the execution space to write. It goes back to OpenGL with the last copy of the
  /// result.
  std::shared_ptr<void> map() {
    return {begin_writing(), [this](void* /*memory*/) { end_writing(); }};
  }

 private:
  static constexpr std::int64_t row_bytes = 12;

#if defined(KOKKOS_ENABLE_CUDA)
  static void check_cuda(cudaError_t status) {
    if (status == cudaSuccess) return;
    throw std::runtime_error(std::string("CUDA cannot share a buffer with OpenGL: ") +
                             cudaGetErrorString(status));
  }

  void share() {
    check_cuda(cudaGraphicsGLRegisterBuffer(&resource_, name_, cudaGraphicsRegisterFlagsWriteDiscard));
  }

  void unshare() {
    if (resource_ != nullptr) cudaGraphicsUnregisterResource(resource_);
    resource_ = nullptr;
  }

  // Mapping on the instance's stream orders its kernels after the last draw and before the next.
  void* begin_writing() {
    check_cuda(cudaGraphicsMapResources(1, &resource_, exec_.cuda_stream()));
    void* memory = nullptr;
    std::size_t bytes = 0;
    check_cuda(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource_));
    return memory;
  }

  void end_writing() { cudaGraphicsUnmapResources(1, &resource_, exec_.cuda_stream()); }

  cudaGraphicsResource_t resource_ = nullptr;
#else
  static void share() {}
  static void unshare() {}

  void* begin_writing() {
    glBindBuffer(GL_ARRAY_BUFFER, name_);
    void* const memory = glMapBufferRange(GL_ARRAY_BUFFER, 0, rows_ * row_bytes,
                                          GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    check_gl("mapping a buffer");
    return memory;
  }

  void end_writing() {
    exec_.fence("viewer::unmap");
    glBindBuffer(GL_ARRAY_BUFFER, name_);
    glUnmapBuffer(GL_ARRAY_BUFFER);
  }
#endif

  Exec exec_;
  GLuint name_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace viewer
