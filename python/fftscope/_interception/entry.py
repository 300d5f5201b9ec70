"""The ways from a library into a hook. All of them pass one gate, behind which torch.compile compiles nothing."""

from __future__ import annotations

import contextlib
import functools
import inspect
import types
from collections.abc import Callable, Iterator
from typing import Any

Function = Callable[..., Any]


def _call(hook: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return hook(*args, **kwargs)


_gate: Function = _call


def _enter(hook: Function, /, *args: Any, **kwargs: Any) -> Any:
    return _gate(hook, args, kwargs)


def _forward(*args: Any, _entry: Function, **kwargs: Any) -> Any:
    # This code runs with the globals of a diverted function, so it can name nothing of this module.
    return _entry(*args, **kwargs)


def entry_to(hook: Function) -> Function:
    return functools.partial(_enter, hook)


@contextlib.contextmanager
def hooked(dynamo: types.ModuleType) -> Iterator[None]:
    """torch.compile takes over each Python function that is called beneath it, and would so compile the hooks.

    The gate stays shut afterwards, as PyTorch's hook stays in place.
    """
    global _gate
    if _gate is _call:
        for function in _enter, _forward:
            dynamo.eval_frame.skip_code(function.__code__)
        _gate = dynamo.disable(_call)
    yield


@contextlib.contextmanager
def replaced(owner: object, name: str, hook_of: Callable[[Function], Function]) -> Iterator[None]:
    """Puts a hook in the place of an owner's function, which misses those who have imported the function by its name."""
    original = getattr(owner, name)
    entry = functools.update_wrapper(entry_to(hook_of(original)), original)
    setattr(owner, name, entry)
    try:
        yield
    finally:
        if getattr(owner, name) is entry:
            setattr(owner, name, original)


@contextlib.contextmanager
def diverted(module: types.ModuleType, name: str, hook_of: Callable[[Function], Function]) -> Iterator[None]:
    """Gives a module's function other code, which calls the hook. It keeps its identity, so every reference to it is caught."""
    function = inspect.unwrap(getattr(module, name))
    # Another package, such as mkl_fft, may have put something there whose code cannot be exchanged.
    if not isinstance(function, types.FunctionType) or function.__closure__ is not None:
        with replaced(module, name, hook_of):
            yield
        return
    code, keyword_defaults = function.__code__, function.__kwdefaults__
    original = types.FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    original.__kwdefaults__ = keyword_defaults
    # With these, the module inspect finds the function's own parameters and source.
    disguise = {"__signature__": inspect.signature(function), "__wrapped__": original}
    function.__kwdefaults__ = {**(keyword_defaults or {}), "_entry": entry_to(hook_of(original))}
    vars(function).update(disguise)
    function.__code__ = _forward.__code__
    try:
        yield
    finally:
        function.__code__ = code
        function.__kwdefaults__ = keyword_defaults
        for attribute in disguise:
            vars(function).pop(attribute, None)
