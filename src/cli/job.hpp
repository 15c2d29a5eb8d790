#pragma once

#include "arguments.hpp"
#include "slabs.hpp"
#include "surface.hpp"
#include "team.hpp"
#include "text.hpp"

namespace isoblock::cli {

struct CarriedField {
  std::string name;
  io::FieldReader reader;
};

/// An extraction whose inputs are open and have been checked.
struct Job {
  Job(ExtractArguments const& given, int ranks);

  [[nodiscard]] int dimension() const { return static_cast<int>(field.axes().size()); }
  [[nodiscard]] Space space() const { return arguments.space.value_or(Space::device); }

  ExtractArguments const& arguments;
  io::FieldReader field;
  std::vector<CarriedField> carried;
  SlabPlan plan;
};

struct Extraction {
  std::vector<Surface> surfaces;  ///< One for each level.
  io::FiniteRange range;          ///< Complete only if some level has no surface.
};

/// Each rank reads and extracts its own slabs, and the first gets the whole.
Extraction extract_slabs(Job const& job, Team const& team);

}  // namespace isoblock::cli
