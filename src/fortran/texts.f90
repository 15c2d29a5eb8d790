!> Text on its way to and from C.
module isoblock_texts
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: terminated, text_at, store_texts

  !> Of a name in a derived type. It is fixed, since gfortran leaks allocatable components in array constructors.
  integer, parameter, public :: name_length = 256

contains

  pure function terminated(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, kind=c_char) :: terminated
    terminated = trim(text)//c_null_char
  end function

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(text) bind(c)
        import
        type(c_ptr), value :: text
      end function
    end interface
    text = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    if (size(letters) > 0) text = transfer(letters, repeat(" ", size(letters)))
  end function

  !> Keeps each text as a C string in `store`, and gives their addresses.
  subroutine store_texts(texts, store, addresses)
    character(*), intent(in) :: texts(:)
    character(kind=c_char), allocatable, target, intent(out) :: store(:, :)
    type(c_ptr), intent(out) :: addresses(:)
    integer :: n
    allocate (store(len(texts) + 1, size(texts)))
    do n = 1, size(texts)
      store(:len_trim(texts(n)) + 1, n) = transfer(terminated(texts(n)), store)
      addresses(n) = c_loc(store(1, n))
    end do
  end subroutine

end module
