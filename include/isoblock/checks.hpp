#pragma once

// Checks on finished meshes, for tests and for comparing builds.

#include <isoblock/checks/compare.hpp>
#include <isoblock/checks/fingerprint.hpp>
#include <isoblock/checks/mesh_measure.hpp>
#include <isoblock/checks/validate.hpp>
