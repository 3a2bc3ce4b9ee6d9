"""Functions that exist only to be linked into kernels.

Numba optimises every function and makes machine code of it, with all that it calls, so a deep tree
of short functions is compiled many times over. These stay as LLVM code until a kernel links them.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import infer_global

_OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_dispatchers: list[Any] = []  # numba holds them only weakly


def make_linkable(function: Callable[..., Any], inline: bool) -> None:
    """Let kernels call a function. To Python it stays the plain function that it is."""
    options = _OPTIONS | {"forceinline": inline}
    _dispatchers.append(_Dispatcher(function, targetoptions=options, pipeline_class=_Compiler))
    infer_global(function, types.Dispatcher(_dispatchers[-1]))


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version serves every constant argument; LLVM folds them after inlining."""
        kws = {name: types.unliteral(each) for name, each in kws.items()}
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    codegen = SimpleNamespace(set_env=lambda *_: None)  # there is no machine code to give it to

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
