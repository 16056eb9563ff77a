"""Joins Stance's headers into one: python3 tools/single_header.py OUTPUT"""

import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
UMBRELLAS = ["stance/fsm.hpp", "stance/graph.hpp", "stance/inspect.hpp"]
PANEL = "stance/inspect/imgui.hpp"
INCLUDE = re.compile(r'^#include "(stance/[^"]+)".*\n', re.MULTILINE)
# The includes that a game with STANCE_COMPILED doesn't see.
DEFINITIONS = re.compile(r"#if STANCE_DETAIL_DEFINITIONS\n(?:#include .*\n)+#endif\n")


def read(header: str) -> str:
    return (ROOT / "include" / header).read_text(encoding="utf-8")


def reach(headers: list[str], with_definitions: bool) -> list[str]:
    """Those headers and all that they include, each after its own includes."""
    order: list[str] = []

    def visit(header: str) -> None:
        if header in order:
            return
        text = read(header) if with_definitions else DEFINITIONS.sub("", read(header))
        for included in INCLUDE.findall(text):
            visit(included)
        order.append(header)

    for header in headers:
        visit(header)
    return order


def join() -> str:
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    parts = ["/* Stance, as one header. Don't edit it: tools/single_header.py makes it.\n"
             f"For the Dear ImGui panel, include <imgui.h> first.\n\n{licence}*/\n#pragma once"]
    always = reach(UMBRELLAS, False)
    with_definitions = reach(UMBRELLAS, True)
    # linkage.hpp defines the macro that some of the others stand under.
    for header in reach(["stance/graph/detail/api/linkage.hpp", *UMBRELLAS, PANEL], True):
        text = INCLUDE.sub("", DEFINITIONS.sub("", read(header))).replace("#pragma once\n", "")
        if header not in with_definitions:
            text = f"#ifdef IMGUI_VERSION\n{text}#endif\n"
        elif header not in always:
            text = f"#if STANCE_DETAIL_DEFINITIONS\n{text}#endif\n"
        parts.append(f"// ---- {header}\n{text}")
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(parts))


if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
    sys.exit(__doc__)
output = pathlib.Path(sys.argv[1])
output.parent.mkdir(parents=True, exist_ok=True)
output.write_bytes(join().encode("utf-8"))
