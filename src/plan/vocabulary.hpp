#pragma once

#include "plan.hpp"
#include "source.hpp"

namespace isoblock::plan {

/// A field as a plan gives it: by a name or a formula.
struct Expression {
  std::string text;  ///< Empty for a file's only or chosen dataset.
  std::string place;
  std::string name{};      ///< That the plan gives to its values.
  bool is_listed = false;  ///< In a list of fields, where `NAME = FORMULA` gives it a name.
};

/// The names that a plan defines: its parameters and its derived fields.
class Vocabulary {
 public:
  /// Refuses a mistake in one of them, but for a name that a source may have.
  explicit Vocabulary(Value const& plan);

  /// The same for an expression.
  void check(Expression const& expression) const;

  /// Finds every name. A formula that only names a stored field gives that field itself.
  [[nodiscard]] Quantity bind(Expression const& expression, Source const& source) const;
  /// Refuses a derived field that names what `source` lacks, even if no step uses it.
  void check_definitions(Source const& source) const;

  [[nodiscard]] std::map<std::string, double> const& parameters() const { return parameters_; }
  void set(std::string const& parameter, double value);

 private:
  /// A name that the plan does not define.
  struct Use {
    std::string name;
    Expression const* user;
  };

  [[nodiscard]] Expression const* definition(std::string const& name) const;
  void add_definitions(Expression const& expression, std::vector<std::string>& users,
                       Formula::Definitions& needed, std::vector<Use>& stored) const;
  void refuse_unknown(Use const& use, std::vector<std::string> known) const;
  /// With no source, any unknown name counts as a stored field.
  [[nodiscard]] Formula parse(Expression const& expression, Source const* source) const;

  std::map<std::string, double> parameters_;
  std::vector<Expression> definitions_;
};

/// The two sides of `NAME=TEXT`, if the word has that form.
std::optional<std::pair<std::string, std::string>> split_assignment(std::string const& word);

/// Whether a formula can use a name without backquotes.
bool is_plain_name(std::string const& name);
bool is_coordinate(std::string const& name);

}  // namespace isoblock::plan
