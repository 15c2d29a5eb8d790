!> The driver's ranks, in a build without MPI for Fortran.
module ranks_of_the_build
  use isoblock
  implicit none
  integer :: rank = 0, ranks = 1

contains

  subroutine start(analysis)
    type(isoblock_analysis), intent(out) :: analysis
    call isoblock_analysis_create("plan.toml", analysis)
  end subroutine

  subroutine finish()
  end subroutine

end module
