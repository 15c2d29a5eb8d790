#pragma once

#include "../step.hpp"

#include <isoblock/runtime/extractor.hpp>

namespace isoblock::plan {

/// A `[[measure]]` that runs once, with the warm buffers of an extractor that outlives it.
std::unique_ptr<Step> measure_with(runtime::Extractor& extractor, Settings settings);

}  // namespace isoblock::plan
