#pragma once

// The number types on which a field written with isoblock::math can be evaluated.

#include <isoblock/dual.hpp>
#include <isoblock/math.hpp>
#include <isoblock/ranges/affine_functions.hpp>
#include <isoblock/ranges/comparisons.hpp>
#include <isoblock/ranges/interval_functions.hpp>
