"""Acting on a module as soon as the program has imported it, without importing it for the program."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Action = Callable[[ModuleType], None]


class _ActingLoader:
    """Stands in for a module's loader until the module runs, so that the module never sees it."""

    def __init__(self, spec: ModuleSpec, action: Action) -> None:
        self._loader: Any = spec.loader
        self._spec, self._action = spec, action

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        self._action(module)


def _act_when_run(spec: Any, action: Action) -> None:
    spec.loader = _ActingLoader(spec, action)


def _act_when_finished(spec: Any, action: Action) -> None:
    """For an import that is under way. Its only sign of the end is that importlib clears a flag of the spec."""
    plain = type(spec)

    def set_attribute(spec: Any, name: str, value: object) -> None:
        object.__setattr__(spec, name, value)
        if name == "_initializing" and not value:
            object.__setattr__(spec, "__class__", plain)
            # A module whose import has failed is gone.
            if spec.name in sys.modules:
                action(sys.modules[spec.name])

    spec.__class__ = type(plain.__name__, (plain,), {"__setattr__": set_attribute})


class AfterImport:
    """A finder for sys.meta_path that finds what the others do. An action may run more than once."""

    def __init__(self, actions: Mapping[str, Action]) -> None:
        self._actions = actions
        self._being_found: set[str] = set()

    def start(self) -> None:
        """Acts now on the modules that are there, and from now on for good.

        To take a finder out of sys.meta_path would make an import in another thread skip the next one.
        """
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        for name, action in self._actions.items():
            module = sys.modules.get(name)
            if module is None:
                continue
            # A module of importlib.util.LazyLoader would run if it were asked for an attribute in the usual way.
            spec = object.__getattribute__(module, "__dict__").get("__spec__")
            if type(module).__name__ == "_LazyModule":
                _act_when_run(spec, action)
                continue
            if getattr(spec, "_initializing", False):
                _act_when_finished(spec, action)
            # Another thread may have finished the import meanwhile.
            if not getattr(spec, "_initializing", False):
                action(module)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Another finder of this kind asks all the others in turn, and so this one again.
        if name not in self._actions or name in self._being_found:
            return None
        self._being_found.add(name)
        try:
            for finder in sys.meta_path:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec is not None:
                    if hasattr(spec.loader, "exec_module"):
                        _act_when_run(spec, self._actions[name])
                    return spec
            return None
        finally:
            self._being_found.discard(name)
