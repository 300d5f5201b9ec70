! The part of fftscope.h that a comparison needs, for Fortran 2018. Copy this module into your program.
module fftscope
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: request_new, request_free, add_array, set_option, compare, answer_status, answer_text, answer_free

  integer(c_int), parameter, public :: role_result = 0, role_input = 1, role_kernel = 2, role_reference = 3
  integer(c_int), parameter, public :: status_passed = 0, status_mismatch = 1, status_failed = 2, status_inconclusive = 3

  type, bind(c) :: buffer
    type(c_ptr) :: data, element_type
    integer(c_int32_t) :: rank
    type(c_ptr) :: shape, strides
  end type

  interface
    type(c_ptr) function request_new() bind(c, name="fftscope_request_new")
      import
    end function
    subroutine request_free(request) bind(c, name="fftscope_request_free")
      import
      type(c_ptr), value :: request
    end subroutine
    integer(c_int) function c_add_buffer(request, role, name, values) bind(c, name="fftscope_add_buffer")
      import
      type(c_ptr), value :: request
      integer(c_int), value :: role
      character(kind=c_char), intent(in) :: name(*)
      type(buffer), intent(in) :: values
    end function
    integer(c_int) function c_set_option(request, name, text) bind(c, name="fftscope_set_option")
      import
      type(c_ptr), value :: request
      character(kind=c_char), intent(in) :: name(*), text(*)
    end function
    type(c_ptr) function compare(request) bind(c, name="fftscope_compare")
      import
      type(c_ptr), value :: request
    end function
    integer(c_int) function answer_status(answer) bind(c, name="fftscope_answer_status")
      import
      type(c_ptr), value :: answer
    end function
    type(c_ptr) function c_answer_text(answer) bind(c, name="fftscope_answer_text")
      import
      type(c_ptr), value :: answer
    end function
    subroutine answer_free(answer) bind(c, name="fftscope_answer_free")
      import
      type(c_ptr), value :: answer
    end subroutine
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! The array is contiguous, has the target attribute, and stays as it is until the answer is freed. Its axes keep their
  ! order, and messages count axes and indices from 0. A failure shows in the answer.
  subroutine add_array(request, role, name, element_type, values)
    type(c_ptr), intent(in) :: request
    integer(c_int), intent(in) :: role
    character(*), intent(in) :: name, element_type
    class(*), intent(in), target :: values(..)
    character(kind=c_char, len=len(element_type) + 1), target :: type_name
    integer(c_int64_t), target :: lengths(rank(values)), strides(rank(values))
    integer :: axis, ignored

    if (.not. is_contiguous(values)) error stop "fftscope: add_array needs a contiguous array."
    type_name = element_type // c_null_char
    lengths = shape(values, c_int64_t)
    strides = [(storage_size(values) / 8 * product(lengths(:axis - 1)), axis = 1, rank(values))]
    ignored = c_add_buffer(request, role, name // c_null_char, &
                           buffer(address_of(values), c_loc(type_name), rank(values), c_loc(lengths), c_loc(strides)))
  end subroutine

  type(c_ptr) function address_of(values)
    type(*), intent(in), target :: values(..)
    address_of = c_loc(values)
  end function

  subroutine set_option(request, name, text)
    type(c_ptr), intent(in) :: request
    character(*), intent(in) :: name, text
    integer :: ignored
    ignored = c_set_option(request, name // c_null_char, text // c_null_char)
  end subroutine

  function answer_text(answer) result(text)
    type(c_ptr), intent(in) :: answer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_answer_text(answer), letters, [strlen(c_answer_text(answer))])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function
end module
