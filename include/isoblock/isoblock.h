/// \file
/// isoblock from C99: link `isoblock::c`, or ask pkg-config for `isoblock`. Names, defaults and errors are
/// those of C++.
///
/// These rules hold for every function:
/// - One that can fail returns an `isoblock_status`. A null pointer, a negative count or an unknown constant
///   gives `ISOBLOCK_INVALID_ARGUMENT`, unless its comment allows it. Any may give `ISOBLOCK_OUT_OF_MEMORY`,
///   and after `isoblock_finalize`, `ISOBLOCK_WRONG_STATE`. Each comment names the other failures.
/// - A handle that it should have made is null after a failure, and all other handles stay usable.
/// - It copies what it is given, except samples, and waits for its work before it returns.
/// - Handles may be destroyed in any order, also after `isoblock_finalize`, or never.
///
/// A struct that starts with `size` may get more members at its end, and a program that was compiled before
/// then gets their defaults. Start from the function that gives its defaults.

#ifndef ISOBLOCK_ISOBLOCK_H
#define ISOBLOCK_ISOBLOCK_H

#include <isoblock/c/analysis.h>
#include <isoblock/c/batch.h>
#include <isoblock/c/components.h>
#include <isoblock/c/extract.h>
#include <isoblock/c/files.h>
#include <isoblock/c/formula.h>

#endif
