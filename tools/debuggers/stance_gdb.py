"""Stance in gdb: `source stance_gdb.py`. See docs/inspect.md."""

import contextlib
import re
from typing import Callable, Optional

import gdb

UNITS_PER_SECOND = 144000 << 14
LIBRARY_SOURCES = r"/stance/(core|fsm|graph|inspect)/|/c\+\+/"
ACCESSORS = "Current|Previous|Next|TimeIn|IsIn|IsActive|Find|HasElapsed"


def seconds(units: gdb.Value) -> str:
    return f"{int(units) / UNITS_PER_SECOND:g} s"


def fields_of(value: gdb.Value) -> list[gdb.Field]:
    kind = value.type.strip_typedefs()
    return list(kind.fields()) if kind.code == gdb.TYPE_CODE_STRUCT else []


def find_part(value: gdb.Value, pattern: str) -> Optional[gdb.Value]:
    """The value, or its base class, whose type matches the pattern."""
    if re.fullmatch(pattern, value.type.strip_typedefs().tag or ""):
        return value
    for field in fields_of(value):
        part = find_part(value.cast(field.type), pattern) if field.is_base_class else None
        if part is not None:
            return part
    return None


def elements(array: gdb.Value) -> list[gdb.Value]:
    """The items of a std::array, whose one field each standard library names differently."""
    items = array[fields_of(array)[0]]
    return [items[i] for i in range(items.type.strip_typedefs().range()[1] + 1)]


def template_arguments(type_name: str) -> list[str]:
    """Read from the name, because gdb can't list the types in a parameter pack."""
    arguments = [""]
    depth = 0
    for letter in type_name[type_name.index("<") + 1:-1]:
        depth += (letter in "<(") - (letter in ">)")
        if letter == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += letter
    return [argument.strip() for argument in arguments]


def name_member(state: gdb.Value) -> str:
    """The text of the state's `name`: a C string, std::string or std::string_view. Else empty."""
    try:
        name = state["name"]
        if not fields_of(name):
            is_array = name.type.strip_typedefs().code == gdb.TYPE_CODE_ARRAY
            return str(name.string()) if is_array or name else ""
        quoted = re.fullmatch(r'"(.*)"', str(name))  # By the standard library's own printer.
        return quoted.group(1) if quoted else ""
    except gdb.error:
        return ""


def state_name(pointer: gdb.Value) -> str:
    """The state's `name`, else its concrete type."""
    if not pointer:
        return "null"
    state = pointer.cast(pointer.dynamic_type).dereference()
    type_name = str(state.type.strip_typedefs())
    sealed = find_part(state, r"stance::SealedState<.*>")
    if sealed is not None:
        type_name = template_arguments(sealed.type.strip_typedefs().tag)[int(sealed["index_"])]
        with contextlib.suppress(gdb.error):
            state = sealed.address.cast(gdb.lookup_type(type_name).pointer()).dereference()
    return name_member(state) or type_name


def target_name(pointer: gdb.Value) -> str:
    """Names what a machine points at: a state, or a keyed machine's entry."""
    entry = find_part(pointer.dereference(), r"stance::detail::KeyedEntry<.*>") if pointer else None
    if entry is None:
        return state_name(pointer)
    # Every standard library keeps an optional's value at its start.
    key_type = entry.type.strip_typedefs().template_argument(0)
    key = entry["key"].address.cast(key_type.pointer()).dereference()
    return f"{key} ({state_name(entry['state'])})"


def change_in_flight(change: gdb.Value) -> str:
    verb = str(change["verb"]).rsplit(":", 1)[-1]
    doing = "changing to"
    if verb == "Check":
        doing = "only asking about"
    elif verb.endswith("Resume"):
        doing = "resuming"
    return f", {doing} {target_name(change['next'])}"


def history(value: gdb.Value) -> str:
    owner = find_part(value, r"stance::WithHistory<.*>")
    visits = elements(owner["history_"]["visits_"]) if owner is not None else []
    left = [f"{target_name(v['state'])} for {seconds(v['time'])}" for v in visits if v["state"]]
    return "; before that " + ", ".join(left) if left else ""


def machine(value: gdb.Value) -> str:
    keyed = find_part(value, r"stance::KeyedStateMachine<.*>")
    core = keyed["machine_"] if keyed is not None else value
    text = "empty"
    if core["current_"]:
        text = f"in {target_name(core['current_'])} for {seconds(core['time_'])}"
    if core["change_"]:
        text += change_in_flight(core["change_"])
    return text + history(value)


def press(value: gdb.Value) -> str:
    target_type = value.type.strip_typedefs().template_argument(0).strip_typedefs()
    target = value["target"]["stored"].cast(target_type)
    is_state = target_type.code == gdb.TYPE_CODE_PTR and fields_of(target.dereference())
    left = seconds(value["timeOut"]["left_"])
    return f"{state_name(target) if is_state else target}, {left} left"


def priority_input_buffer(value: gdb.Value) -> str:
    waiting = [press(member) for member in elements(value["presses_"]) if member["rank"]]
    return "; ".join(waiting) or "empty"


def short_text(value: gdb.Value) -> str:
    data = elements(value["bytes_"])[:int(value["size_"])]
    return bytes(int(byte) & 0xFF for byte in data).decode(errors="replace") or "(none)"


def logged_change(value: gdb.Value) -> str:
    result = str(value["result_"]).rsplit(":", 1)[-1]
    return f"{short_text(value['previous_'])} -> {short_text(value['next_'])}: {result}"


def change_log(value: gdb.Value) -> str:
    """It needs libstdc++."""
    store = value["store_"]["_M_ptr"]
    ring = store["ring_"]["items_"]["_M_impl"]
    count = int(ring["_M_finish"] - ring["_M_start"])
    followers = value["followers_"]["_M_impl"]
    is_following = followers["_M_finish"] != followers["_M_start"]
    text = f"{count} logged" + (", following" if is_following else "")
    if count:
        newest = (int(store["ring_"]["oldest_"]) - 1) % count
        text += "; last " + logged_change(ring["_M_start"][newest])
    return text


def graph_instance(value: gdb.Value) -> str:
    """Only the graph knows how deep the state is, so the time is that of the top-level one."""
    header = value["header_"]
    if not int(header["mark"]):
        return "stopped"
    clock, rest = header["clock"], elements(value["rest_"])
    time = (int(clock[1]) - int(rest[1]) << 32) + int(clock[0]) - int(rest[0])
    return f"in state {int(header['state'])}, at the top level for {seconds(gdb.Value(time))}"


SUMMARIES: dict[str, Callable[[gdb.Value], str]] = {
    r"stance::(StateMachine|KeyedStateMachine|WithDefault|WithHistory)<.*>": machine,
    r"stance::PriorityInputBuffer<.*>": priority_input_buffer,
    r"stance::InputBuffer<.*>": lambda value: priority_input_buffer(value["buffer_"]),
    r"stance::StateTimer": lambda value: seconds(value["time_"]),
    r"stance::LoggedChange": logged_change,
    r"stance::ChangeLog": change_log,
    r"stance::SizedGraphInstance<.*>": graph_instance,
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
            # An object that isn't constructed yet may point anywhere. Its raw fields are shown.
            with contextlib.suppress(gdb.error, IndexError):
                return Printer(summary(value))
    return None


def item(vector: gdb.Value, index: int) -> gdb.Value:
    return vector["_M_impl"]["_M_start"][index]


def read_at(instance: gdb.Value, offset: int, type_name: str) -> gdb.Value:
    start = instance.address.cast(gdb.lookup_type("char").pointer())
    return (start + offset).cast(gdb.lookup_type(type_name).pointer()).dereference()


def text_of(view: gdb.Value) -> str:
    return str(view["_M_str"].string(encoding="utf-8", length=int(view["_M_len"])))


def program_of(graph: gdb.Value, instance: gdb.Value) -> gdb.Value:
    program = graph["untyped_"]["loaded"]["_M_ptr"]
    if not program or int(instance["header_"]["mark"]) not in (0, int(program["mark"])):
        raise gdb.GdbError("The instance is not one of this graph's.")
    return program


class StateOf(gdb.Function):
    """$stance_state(GRAPH, INSTANCE) names each innermost state. It needs libstdc++."""

    def invoke(self, graph: gdb.Value, instance: gdb.Value) -> str:
        program = program_of(graph, instance)
        rest = int(program["layout"]["lanes"]["rest"])
        others = range(int(item(program["states"], 0)["width"]) - 1)
        states = [instance["header_"]["state"]]
        states += [read_at(instance, rest + 2 * lane, "unsigned short") for lane in others]
        names = [text_of(item(program["states"], int(state))["name"]) for state in states]
        return " and ".join(name for name in names if name)


class VariablesOf(gdb.Function):
    """$stance_variables(GRAPH, INSTANCE) gives the file's variables. It needs libstdc++."""

    def invoke(self, graph: gdb.Value, instance: gdb.Value) -> str:
        program = program_of(graph, instance)
        array = program["variables"]["_M_impl"]
        texts = []
        for index in range(int(array["_M_finish"] - array["_M_start"])):
            variable = item(program["variables"], index)
            offset = int(item(program["slots"], int(variable["slot"]))["offset"])
            value = float(read_at(instance, offset, "double"))
            texts.append(f"{text_of(variable['name'])} = {value:g}")
        return ", ".join(texts)


class StepToHook(gdb.Command):
    """Steps until it is in your own code again: in a hook, or back in the caller."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        while True:
            gdb.execute("with suppress-cli-notifications on -- step", to_string=True)
            source = gdb.selected_frame().find_sal().symtab
            if source and not re.search(LIBRARY_SOURCES, source.fullname()):
                break
        gdb.execute("frame")


gdb.pretty_printers.append(find_printer)
StateOf("stance_state")
VariablesOf("stance_variables")
StepToHook("stance-step", gdb.COMMAND_RUNNING)
# `step` passes over the calls that can't reach a hook.
gdb.execute(f"skip -rfunction ^stance::.*::({ACCESSORS})[A-Za-z]*[(<]", to_string=True)
