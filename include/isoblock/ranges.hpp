#pragma once

// The number types on which a field written with isoblock::math can be evaluated.

#include <isoblock/math.hpp>
#include <isoblock/ranges/detail/affine_functions.hpp>
#include <isoblock/ranges/detail/comparisons.hpp>
#include <isoblock/ranges/detail/interval_functions.hpp>
#include <isoblock/ranges/dual.hpp>
