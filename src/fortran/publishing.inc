    ! The body of isoblock_publish for an array, which is the same for each type.
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name
    integer, intent(in), optional :: halo(:), memory
    integer, intent(out), optional :: status
    call publish_section(analysis, name, isoblock_samples(array), rank(array), halo, memory, status)
