#!/usr/bin/env bash
# Runs each command once on small data, for a build with sanitizers. usage: every_command.sh BIN_FOLDER FFTW_CLIENT
set -euo pipefail
PATH=$(realpath "$1"):$(dirname "$(realpath "$2")"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
# A sanitizer's usual status would be taken for a mismatch.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=exitcode=99:halt_on_error=1

expect() {
  local status=0
  fftscope-cli "${@:2}" >output 2>&1 || status=$?
  ((status == $1)) && return
  cat output
  echo "fftscope-cli ${*:2} ended with $status, and not $1." >&2
  exit 1
}

image=pattern:phantom::shape=60x50
expect 0 run $image --mode same --engines fftw,opencv --capture run.h5 --report run.html --output a.npy
expect 0 replay run.h5 --machine 'far=fftscope-cli serve' --engines far/fftw
expect 0 run $image --step 'richardson-lucy gaussian:1 3' --engines fftw,reference
expect 0 bench $image --mode same --engines fftw --runs 1
expect 0 sweep --engines fftw --sizes 30,127
for fault in stale-block unnormalised gpu-order flipped-kernel bad-bin; do
  expect 1 run $image --kernel sobel-x --engines "fftw,injected:$fault" --repeat 3
done
for format in h5 mat tif cfl mrc nii fits; do
  expect 0 convert a.npy "b.$format"
  expect 0 compare a.npy "b.$format::only=values"
done
expect 0 convert pattern:noise::shape=60x50 noise.npy
expect 3 compare a.npy noise.npy
expect 3 record --capture calls.h5 -- fftw-client families
expect 0 info calls.h5
expect 0 spread --result u.txt --capture spread.h5 --runs 3 -- fftw-client solve
expect 0 lockstep --results u.txt u.txt 'fftw-client solve' 'fftw-client solve port'
expect 1 lockstep 'fftw-client solve' 'fftw-client solve bug' --report lockstep.html
