"""Turn an *export* into an object file: for any processor, or to run in this process.

An export is a kernel that takes and returns integers, and is compiled to a C function. It is named
`module:function`.
"""

from typing import Any, cast

import numba
from llvmlite import binding
from numba.core import codegen

from fastaoc.jit import cache
from fastaoc.jit.decorators import INLINED, compiling
from fastaoc.jit.pipeline import PlainLoopCompiler
from fastaoc.runtime import forks

# Numba's own C wrapper reports exceptions through its runtime library, which need not be loaded.
# This one returns Numba's status in place of the value.
WRAPPER = """
declare i32 @"{kernel}"(ptr, ptr, {parameters})

define i64 @{symbol}({parameters}) nounwind {{
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @"{kernel}"(ptr %result, ptr %exception, {parameters})
  %value = load i64, ptr %result
  %failure = sext i32 %status to i64
  %fine = icmp eq i32 %status, 0
  %returned = select i1 %fine, i64 %value, i64 %failure
  ret i64 %returned
}}
"""
JIT_SYMBOL = "fastaoc_export"

_engines: list[Any] = []  # loaded code lives as long as these do


class Exported:
    """An export's IR, which suits every 64-bit, little-endian processor."""

    def __init__(self, export: str) -> None:
        module, _, name = export.partition(":")
        function = getattr(forks.import_submodule(module), name)
        kinds = (numba.int64,) * function.__code__.co_argcount
        self.parameters = ", ".join(f"i64 %given{n}" for n in range(len(kinds)))
        with compiling():
            dispatcher: Any = numba.njit(pipeline_class=PlainLoopCompiler, **INLINED)(function)
            dispatcher.compile(numba.int64(*kinds))
            compiled = dispatcher.overloads[kinds]
            self.module = compiled.library._get_module_for_linking()
            self.kernel: str = compiled.fndesc.llvm_func_name

    def object_file(self, machine: Any, symbol: str) -> bytes:
        """Build an object file that defines that symbol, and imports only the likes of memcpy."""
        source = WRAPPER.format(kernel=self.kernel, symbol=symbol, parameters=self.parameters)
        module, wrapper = self.module.clone(), binding.parse_assembly(source)
        for part in (module, wrapper):
            part.triple, part.data_layout = machine.triple, str(machine.target_data)
        wrapper.link_in(module)
        for value in (*wrapper.functions, *wrapper.global_variables):
            if not value.is_declaration and value.name != symbol:
                value.linkage = "internal"
        # With thousands of bounds checks, the higher levels take minutes.
        tuning = binding.PipelineTuningOptions(speed_level=1 if _is_checking_bounds() else 3)
        tuning.slp_vectorization = False
        builder = binding.create_pass_builder(machine, tuning)
        builder.getModulePassManager().run(wrapper, builder)
        return bytes(machine.emit_object(wrapper))


def cross_machine(triple: str, processor: str) -> Any:
    """Return lLVM's description of a processor that a shared library is made for."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    binding.initialize_native_asmparser()
    target = binding.Target.from_triple(triple)
    # Use BEXTR, which shifts and masks in one instruction, as the JIT does on AMD. It is no slower
    # on Intel.
    tuning = "+fast-bextr" if triple.startswith("x86") else ""
    return target.create_target_machine(processor, tuning, opt=3, reloc="pic", codemodel="small")


def _is_checking_bounds() -> bool:
    return bool(cast(Any, numba.config).BOUNDSCHECK)


def load(export: str) -> int:
    """Compile the export for this processor, or load it from the cache. Returns its address."""
    with forks.LOADING, compiling():
        machine = _host_machine()
        if not (code := cache.read(export)):
            code = Exported(export).object_file(machine, JIT_SYMBOL)
            cache.write(export, code)
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _engines.append(engine)
        return int(engine.get_function_address(JIT_SYMBOL))


def _host_machine() -> Any:
    """Describe this processor with Numba's options, so that NUMBA_CPU_NAME and its like apply."""
    options: dict[str, Any] = {"opt": 0 if _is_checking_bounds() else 3}
    host: Any = codegen.JITCPUCodegen("fastaoc")
    host._customize_tm_options(options)
    return binding.Target.from_triple(binding.get_process_triple()).create_target_machine(**options)
