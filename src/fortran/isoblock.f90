!> isoblock from Fortran: link `isoblock::fortran`, or ask pkg-config for `isoblock-fortran`.
!>
!> Each procedure is the function of its name in <isoblock/isoblock.h>, which documents its arguments and errors.
!> The comments here give what differs. These differences hold everywhere:
!> - The last argument is an optional `status`. Without it, a failure ends the program with its message.
!> - An array brings its own count, and what may be null in C is optional, after the results.
!> - Rows of a mesh or a table, and places in a list of levels, count from 1.
!> - An array that a call gives is empty after a failure.
!> - Trailing blanks in a text are dropped.
!> - `isoblock_destroy` lets go of any handle, and leaves it null.
module isoblock
  use isoblock_analyses
  use isoblock_batches
  use isoblock_component_sets
  use isoblock_contexts
  use isoblock_domains
  use isoblock_extraction
  use isoblock_fields
  use isoblock_files
  use isoblock_formulas
  use isoblock_meshes
  use isoblock_publishing
  use isoblock_results
  use isoblock_sections
  use isoblock_staggering
  use isoblock_statuses
  implicit none
  private :: store_named_fields, store_samples, store_axes, packed_nodes, c_axis, c_block_layout, c_layout_of, &
             c_context_options, c_options_of
end module
