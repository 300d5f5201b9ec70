! Judges FFTW's transform of a Fortran array against its input, and then finds a planted bug.
!
!   gfortran -I/usr/include fftscope.f90 example.f90 $(pkg-config --libs fftscope fftw3) -o example
program example
  use, intrinsic :: iso_c_binding
  use fftscope
  implicit none
  include "fftw3.f03"

  integer, parameter :: nx = 64, ny = 48
  real(c_double), target :: field(nx, ny)
  complex(c_double_complex), target :: spectrum(nx / 2 + 1, ny)
  type(c_ptr) :: plan

  plan = fftw_plan_dft_r2c_2d(ny, nx, field, spectrum, FFTW_ESTIMATE)
  call random_number(field)
  call fftw_execute_dft_r2c(plan, field, spectrum)
  call fftw_destroy_plan(plan)
  if (judge() /= status_passed) error stop 1

  spectrum(10, 8) = 0
  if (judge() /= status_mismatch) error stop 1

contains

  integer function judge()
    type(c_ptr) :: request, answer
    request = request_new()
    call add_array(request, role_input, "field", "float64", field)
    call add_array(request, role_result, "spectrum", "complex128", spectrum)
    call set_option(request, "norm", "none")
    answer = compare(request)
    print "(a)", answer_text(answer)
    judge = answer_status(answer)
    call answer_free(answer)
    call request_free(request)
  end function
end program
