#include "writers.hpp"

#include <isoblock/io/png.hpp>

#ifdef ISOBLOCK_HAS_PNG
#include <png.h>
#endif

namespace isoblock::io {

void write_png([[maybe_unused]] StagedFiles& files, std::string const& path, Picture const& picture) {
  detail::require(picture.width > 0 && picture.height > 0 &&
                      picture.rgb.size() == std::size_t{3} * picture.width * picture.height,
                  "picture must have three bytes for each of its width x height pixels");
#ifdef ISOBLOCK_HAS_PNG
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = picture.height;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<char> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgb.data(), 0, nullptr) == 0) {
    throw std::runtime_error("isoblock: cannot encode '" + path + "': " + image.message);
  }
  detail::OutputFile file(files, path);
  file.write(bytes.data(), size);
  file.close();
#else
  detail::refuse_to_write(path, "this build has no libpng");
#endif
}

void write_png(std::string const& path, Picture const& picture) {
  StagedFiles files;
  write_png(files, path, picture);
  files.commit();
}

}  // namespace isoblock::io
