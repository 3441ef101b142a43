"""A compiler pipeline that keeps LLVM from vectorising or partly unrolling a kernel's loops.

Both pay off only in long loops. The kernels' loops are mostly a few rounds long, where the extra
branches are mispredicted, and the long ones use `vectors` outright. Left alone, LLVM turns the
five stores of the boarding loop into a masked vector loop, and the kernel takes 60% longer.
"""

from typing import Any

from llvmlite import ir
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

HINTS = ("llvm.loop.unroll.runtime.disable", "llvm.loop.isvectorized")


def _loop_hints(module: Any) -> Any:
    """LLVM tells loops apart by a node that lists itself first."""
    hints = [module.add_metadata([hint, ir.IntType(32)(1)]) for hint in HINTS]
    node = ir.MDValue(module, hints, name=str(len(module.metadata)))
    node.operands = (node, *hints)
    return node


class HintingLower(Lower):
    def post_lower(self) -> None:
        super().post_lower()  # type: ignore[no-untyped-call]
        blocks = self.function.blocks
        for index, block in enumerate(blocks):
            jump = block.terminator
            if jump and any(target in blocks[: index + 1] for target in jump.operands):
                jump.set_metadata("llvm.loop", _loop_hints(self.module))


@register_pass(mutates_CFG=True, analysis_only=False)
class HintingLowering(NativeLowering):
    _name = "fastaoc_lowering"

    @property
    def lowering_class(self) -> Any:
        return HintingLower


class PlainLoops(Compiler):
    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()  # type: ignore[no-untyped-call]
        for pipeline in pipelines:
            pipeline.passes = [
                (HintingLowering if stage is NativeLowering else stage, description)
                for stage, description in pipeline.passes
            ]
        return pipelines
