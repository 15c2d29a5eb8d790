!> The driver's ranks, from MPI.
module ranks_of_the_build
  use isoblock
  use mpi, only: MPI_COMM_WORLD
  implicit none
  integer :: rank, ranks

contains

  !> The communicator is an integer here. The example has that of `mpi_f08`.
  subroutine start(analysis)
    type(isoblock_analysis), intent(out) :: analysis
    block
      use mpi_f08
      call MPI_Init()
      call MPI_Comm_rank(MPI_COMM_WORLD, rank)
      call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    end block
    call isoblock_analysis_create("plan.toml", analysis, MPI_COMM_WORLD)
  end subroutine

  subroutine finish()
    use mpi_f08, only: MPI_Finalize
    call MPI_Finalize()
  end subroutine

end module
