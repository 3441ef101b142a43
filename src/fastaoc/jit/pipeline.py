"""Numba's compiler, changed in two ways for kernels that are inlined into others.

They are compiled to IR only. Numba would optimise each small function and generate its machine
code, only to do both again in every caller. Here the IR is optimised once, after linking, for
whichever processor is wanted.

Their loops stay *plain*: LLVM does not vectorise them, or unroll those of unknown length.
Vectorising and unrolling pay off only in long loops. The kernels' loops are mostly a few rounds
long, where the extra branches are mispredicted, and the long ones use `vectors` outright. Left
alone, LLVM turns the five stores of the boarding loop into a masked vector loop, and the kernel
takes 60% longer.
"""

from typing import Any

from llvmlite import ir
from numba.core.codegen import CPUCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

PLAIN_LOOP_HINTS = ("llvm.loop.unroll.runtime.disable", "llvm.loop.isvectorized")


class IrOnlyLibrary(CPUCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class PlainLoopLower(Lower):
    def post_lower(self) -> None:
        super().post_lower()  # type: ignore[no-untyped-call]
        earlier_blocks = set()
        for block in self.function.blocks:
            earlier_blocks.add(id(block))
            jump = block.terminator
            if jump and not earlier_blocks.isdisjoint(map(id, jump.operands)):
                jump.set_metadata("llvm.loop", self._loop_hints())

    def _loop_hints(self) -> Any:
        """Build a loop's metadata. LLVM tells loops apart by a node that lists itself first."""
        hints = [self.module.add_metadata([hint, ir.IntType(32)(1)]) for hint in PLAIN_LOOP_HINTS]
        node = ir.MDValue(self.module, hints, name=str(len(self.module.metadata)))
        node.operands = (node, *hints)
        return node


class PhaseLower(PlainLoopLower):
    def post_lower(self) -> None:
        super().post_lower()
        self.function.attributes.discard("alwaysinline")
        self.function.attributes.add("noinline")


@register_pass(mutates_CFG=True, analysis_only=False)
class IrOnlyLowering(NativeLowering):
    _name = "fastaoc_ir_only"

    def run_pass(self, state: Any) -> bool:
        codegen, name = state.targetctx.codegen(), state.func_id.func_qualname
        state.library = IrOnlyLibrary(codegen, name)  # type: ignore[no-untyped-call]
        state.flags.no_compile = True
        super().run_pass(state)  # type: ignore[no-untyped-call]
        # Numba registers a function under its entry point, but without machine code there is none.
        # Any built-in method of this library can be the key instead.
        key = state.library.__sizeof__
        state["cr"] = state["cr"]._replace(cfunc=key)
        state.targetctx.insert_user_function(key, state["cr"].fndesc, [state.library])
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class PlainLoopLowering(IrOnlyLowering):
    _name = "fastaoc_plain_loops"
    lowering_class = PlainLoopLower


@register_pass(mutates_CFG=True, analysis_only=False)
class PhaseLowering(IrOnlyLowering):
    _name = "fastaoc_phase"
    lowering_class = PhaseLower


class IrOnlyCompiler(Compiler):
    lowering: type = IrOnlyLowering

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()  # type: ignore[no-untyped-call]
        for pipeline in pipelines:
            pipeline.passes = [
                (self.lowering if stage is NativeLowering else stage, description)
                for stage, description in pipeline.passes
            ]
        return pipelines


class PlainLoopCompiler(IrOnlyCompiler):
    lowering = PlainLoopLowering


class PhaseCompiler(IrOnlyCompiler):
    lowering = PhaseLowering
