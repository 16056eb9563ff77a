"""Stance in gdb: `source stance_gdb.py`. See docs/inspect.md."""

import re
from typing import Callable, Optional

import gdb

UNITS_PER_SECOND = 144000


def seconds(units: gdb.Value) -> str:
    return f"{int(units) / UNITS_PER_SECOND:g} s"


def state_name(pointer: gdb.Value) -> str:
    return str(pointer.dereference().dynamic_type) if pointer else "null"


def machine(value: gdb.Value) -> str:
    if any(field.name == "machine_" for field in value.type.strip_typedefs().fields()):
        value = value["machine_"]
    current = value["current_"]
    if not current:
        return "empty"
    node = current.type.strip_typedefs().target().strip_typedefs()
    if str(node).startswith("stance::detail::KeyedEntry<"):
        key_type = node["key"].type.template_argument(0)
        # Every standard library keeps an optional's value at its start.
        key = current["key"].address.cast(key_type.pointer()).dereference()
        name = f"{key} ({state_name(current['state'])})"
    else:
        name = state_name(current)
    changing = ", changing" if value["change_"] else ""
    return f"in {name} for {seconds(value['time_'])}{changing}"


def input_buffer(value: gdb.Value) -> str:
    press = value["buffer_"]["presses_"]["_M_elems"][0]
    if not press["rank"]:
        return "empty"
    target_type = press.type.strip_typedefs().template_argument(0)
    target = press["target"]["stored"].cast(target_type)
    is_state = target_type.strip_typedefs().code == gdb.TYPE_CODE_PTR
    name = state_name(target) if is_state else str(target)
    return f"{name}, {seconds(press['timeOut'])} left"


def graph_instance(value: gdb.Value) -> str:
    data = value["data_"]
    if not int(data["tag"]):
        return "stopped"
    return f"in state {int(data['state'])} for {seconds(data['time'])}"


SUMMARIES: dict[str, Callable[[gdb.Value], str]] = {
    r"stance::(StateMachine|KeyedStateMachine|WithDefault)<.*>": machine,
    r"stance::InputBuffer<.*>": input_buffer,
    r"stance::GraphInstance": graph_instance,
}


class Printer:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def find_printer(value: gdb.Value) -> Optional[Printer]:
    name = value.type.strip_typedefs().tag or ""
    for pattern, summary in SUMMARIES.items():
        if re.fullmatch(pattern, name):
            return Printer(summary(value))
    return None


class StateOf(gdb.Function):
    """$stance_state(GRAPH, INSTANCE) gives the state's name. It needs libstdc++."""

    def invoke(self, graph: gdb.Value, instance: gdb.Value) -> gdb.Value:
        tables = graph["runner_"]["tables"]["_M_ptr"]
        index = int(instance["data_"]["state"])
        if not tables or index > int(tables["stateCount"]):
            raise gdb.GdbError("The instance is not one of this graph's.")
        return tables["states"]["_M_impl"]["_M_start"][index]["name"]


class StepToHook(gdb.Command):
    """Steps until it is in your own code again: in a hook, or back in the caller."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        while True:
            gdb.execute("with suppress-cli-notifications on -- step", to_string=True)
            source = gdb.selected_frame().find_sal().symtab
            if source and not re.search(r"/stance/(core|fsm|graph)/|/c\+\+/", source.fullname()):
                break
        gdb.execute("frame")


gdb.pretty_printers.append(find_printer)
StateOf("stance_state")
StepToHook("stance-step", gdb.COMMAND_RUNNING)
# `step` passes over the calls that can't reach a hook.
gdb.execute(
    "skip -rfunction ^stance::.*::(Current|Previous|Next|TimeIn|IsIn|IsActive|Find)[A-Za-z]*[(<]",
    to_string=True,
)
