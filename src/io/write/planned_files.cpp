#include "planned_files.hpp"

#include "flush.hpp"

namespace isoblock::detail {

bool make_folder(std::filesystem::path const& folder) {
  std::filesystem::path const parent = std::filesystem::absolute(folder).parent_path();
  std::error_code error;
  if (!std::filesystem::exists(parent, error)) make_folder(parent);
  bool const is_new = std::filesystem::create_directory(folder, error);
  if (error) throw_cannot_write(folder, error.value());
  if (is_new) flush_folder(parent);
  return is_new;
}

void store(std::vector<PlannedFile> const& planned) {
  io::StagedFiles files;
  for (PlannedFile const& file : planned) {
    make_folder(std::filesystem::absolute(file.path).parent_path());
    file.stage(files);
  }
  files.commit();
}

}  // namespace isoblock::detail
