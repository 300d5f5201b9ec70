#pragma once

#include <string>

/// The recorder in a process that runs Python. It uses whichever interpreter it finds there.
namespace fftscope::record {

/// This thread's frames, as `call_stack` gives them; empty if it runs no Python.
std::string python_stack();

/// For each symbol that is looked up in a library. If that starts NumPy or PyTorch, whose FFTs are linked in
/// statically, it runs the script that hooks them.
void hook_python_before(const char* symbol);

}  // namespace fftscope::record
