#pragma once

namespace isoblock::cli {

/// The bytes that one of so many processes may plan with: its share of three quarters of what the machine has
/// available, within the limits of its control groups and on its address space. It is rounded down to a power
/// of two, so that like runs cut a field alike. 0 where the system does not say.
double spare_memory(int processes);

}  // namespace isoblock::cli
