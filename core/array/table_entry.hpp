#pragma once

/// The address of the function `name`, which has the type `Type` and is defined in another file of the
/// namespace round this call. With it a table can list a function that no header declares, so that a new
/// cause or engine takes its own file and one line.
#define FFTSCOPE_DEFINED_ELSEWHERE(Type, name) \
  [] {                                         \
    extern Type name;                          \
    return &(name);                            \
  }()
