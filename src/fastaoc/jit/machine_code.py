"""Make an image of a compiled kernel: machine code that runs wherever it is mapped.

LLVM emits the kernel as a position-independent object file. Its sections are laid end to end and
their references to each other filled in, which on x86-64 is one subtraction each.
"""

import io
import struct
from typing import Any

from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_RELOC_TYPE_x64
from llvmlite import binding

from fastaoc.jit.image import HEAD, IMPORTS, UnsupportedError, jump_to_import

ENTRY = "fastaoc_entry"
RELATIVE = {ENUM_RELOC_TYPE_x64["R_X86_64_PC32"], ENUM_RELOC_TYPE_x64["R_X86_64_PLT32"]}

# Numba's own C wrapper reports exceptions through its runtime library, which is not loaded.
WRAPPER = """
declare i32 @"{kernel}"(ptr, ptr, {parameters})

define i64 @{entry}({parameters}) {{
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @"{kernel}"(ptr %result, ptr %exception, {parameters})
  %value = load i64, ptr %result
  %fine = icmp eq i32 %status, 0
  %returned = select i1 %fine, i64 %value, i64 0
  ret i64 %returned
}}
"""


def make_image(compiled: Any) -> bytes:
    """Raises UnsupportedError if the kernel needs anything beyond its own code."""
    elf: Any = ELFFile(io.BytesIO(_object_file(compiled)))
    code, starts = _lay_out(elf)
    symbols = elf.get_section_by_name(".symtab")
    for table in elf.iter_sections("SHT_RELA"):
        if table["sh_info"] in starts:
            for relocation in table.iter_relocations():
                target = _address(symbols.get_symbol(relocation["r_info_sym"]), starts)
                _relocate(code, starts[table["sh_info"]], relocation, target)
    struct.pack_into("<q", code, 0, _address(symbols.get_symbol_by_name(ENTRY)[0], starts))
    return bytes(code)


def _object_file(compiled: Any) -> bytes:
    triple, processor, features = compiled._library.codegen.magic_tuple()
    machine = binding.Target.from_triple(triple).create_target_machine(
        processor, features, opt=3, reloc="pic", codemodel="small"
    )
    module = compiled._library._get_module_for_linking().clone()
    module.link_in(_wrapper(compiled, module))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"
    passes = binding.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    return bytes(machine.emit_object(module))


def _wrapper(compiled: Any, beside: Any) -> Any:
    parameters = ", ".join(f"i{kind.bitwidth} %a{n}" for n, kind in enumerate(compiled._sig.args))
    kernel = compiled.native_name.removeprefix("cfunc.")
    text = WRAPPER.format(kernel=kernel, entry=ENTRY, parameters=parameters)
    wrapper = binding.parse_assembly(text)
    wrapper.triple, wrapper.data_layout = beside.triple, beside.data_layout
    return wrapper


def _lay_out(elf: Any) -> tuple[bytearray, dict[int, int]]:
    """The code and the constants in one block, and where each section starts in it."""
    code, starts = bytearray(HEAD), {}
    for number, section in enumerate(elf.iter_sections()):
        if section.name.startswith((".text", ".rodata")):
            code += bytes(-len(code) % max(1, section["sh_addralign"]))
            starts[number] = len(code)
            code += section.data()
    return code, starts


def _address(symbol: Any, starts: dict[int, int]) -> int:
    if symbol["st_shndx"] in starts:
        return int(starts[symbol["st_shndx"]] + symbol["st_value"])
    if symbol.name in IMPORTS:
        return jump_to_import(symbol.name)
    raise UnsupportedError(f"the kernel needs {symbol.name or 'writable data'}")


def _relocate(code: bytearray, section_start: int, relocation: Any, target: int) -> None:
    if relocation["r_info_type"] not in RELATIVE:
        raise UnsupportedError(f"relocation type {relocation['r_info_type']}")
    place = section_start + relocation["r_offset"]
    struct.pack_into("<i", code, place, target + relocation["r_addend"] - place)
