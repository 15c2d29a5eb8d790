#pragma once

#include <isoblock/io/read.hpp>

namespace isoblock::io {

/// The field at one time: the file, and the options that read it from there.
struct TimeStep {
  std::string path;
  ReadOptions options;
  double time = 0;
  bool has_time = true;  ///< False where `time` is only a count from 0.
};

struct TimeSteps {
  std::vector<TimeStep> steps;  ///< With strictly rising times.
  std::vector<std::string> notes;
  std::string units;     ///< Of the times, if the files say: `days since 2000-01-01`.
  std::string calendar;  ///< CF's name for it, if the files say.
};

/// The steps of a field in one or more files, plain or refined. A file has one for each selected sample along
/// its time axis, or else is one itself. That axis is the one that `options.axes` calls `t`, or that the file
/// calls time, or the first of four. Times count from the earliest of the files' epochs. Where files give no
/// times, or mostly the same ones, a step's time is the number in its file's name. Failing that, the steps
/// are numbered from 0 in the order given, but with `g2` before `g10`. Each file is opened, so that one which
/// cannot be read throws here.
/// @param paths The files.
/// @param options Which field, and which part of it.
/// @throws std::invalid_argument if a file, its times or an option cannot be used.
/// @throws std::runtime_error on a failure inside HDF5.
TimeSteps list_steps(std::vector<std::string> const& paths, ReadOptions const& options = {});

}  // namespace isoblock::io
