#pragma once

#include "../plan.hpp"
#include "stored_fields.hpp"

namespace isoblock::plan {

/// Those of a plan's `[input]`.
Options const& input_options();
io::ReadOptions read_options(Settings const& input);
std::vector<Boundary> boundaries_in(Settings const& input);

/// The datasets of a file at one time. With no path, the grid that `shape` gives to formulas.
class FileSource final : public Source {
 public:
  /// `read` may differ from what `input` says, to pick one time.
  FileSource(std::string path, io::ReadOptions read, Settings input, Resources resources);

  [[nodiscard]] std::vector<std::string> names() const override;
  [[nodiscard]] std::optional<std::string> lack_of(std::string const& name) const override;
  [[nodiscard]] std::vector<std::string> files(Request const& request) const override;
  void settle(std::vector<Quantity>& quantities) const override;
  [[nodiscard]] std::unique_ptr<OpenFields> open(Request const& request) const override;
  [[nodiscard]] std::unique_ptr<StoredFields> open_stored(Request const& request) const;

  /// The dataset on whose samples all of the quantities lie: the chosen one, or else the first with the most
  /// axes, since the others may lack time. Empty for the file's only field.
  [[nodiscard]] std::string grid_dataset(std::vector<Quantity> const& quantities) const;

 private:
  [[nodiscard]] bool is_refined() const { return !path_.empty() && io::asks_for_refined(path_, read_); }
  /// As a listing of the file has them. A refined file's variables have no shape here.
  [[nodiscard]] std::vector<io::FieldInfo> const& fields() const;
  [[nodiscard]] std::unique_ptr<StoredFields> open_arrays(Request const& request,
                                                          io::ReadOptions const& read) const;
  [[nodiscard]] std::unique_ptr<StoredFields> open_refined(Request const& request,
                                                           io::ReadOptions const& read) const;
  [[nodiscard]] std::unique_ptr<StoredFields> open_formulas(Request const& request) const;

  std::string path_;
  io::ReadOptions read_;
  Settings input_;
  Resources resources_;
  mutable std::optional<std::vector<io::FieldInfo>> fields_;
  /// While a dataset is open, HDF5 keeps its last chunk unpacked, which may hold the next time too.
  mutable std::vector<io::FieldReader> readers_;
};

}  // namespace isoblock::plan
