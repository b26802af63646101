"""Writing nodes down as a graph."""

import itertools
import json
import os
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ._document import Document, as_files, definition_of, file_params, file_settings, spelled
from ._errors import InputError
from ._library import Json, catalogue
from ._node import Colors, Definition, Link, Node, Shapes, inputs_first
from ._parameter import Declaration, Parameter
from ._values import ARRAY_PREFIX, Raster, plain

Outputs = Node | Mapping[str, Node | Mapping[str, Any]]


def base_document(definitions: list[Definition]) -> Document:
    """The graph that the new nodes are added to."""
    bases: list[Document] = []
    for owner in dict.fromkeys(each.owner for each in definitions if each.owner):
        if bases and (owner._document.json, owner._document.folder) != (bases[0].json, bases[0].folder):
            raise InputError("these nodes come from two graphs, each with its own world and seed; "
                             "use one of them through terrain.subgraph()")
        bases.append(owner._document)
    return bases[0] if bases else Document({"version": 1}, os.getcwd())


def settings_of(definition: Definition) -> Json:
    """Only a subgraph's file tells which of its settings name files."""
    if not (source := definition.source):
        return definition.settings
    files = file_settings(definition.op, {definition.op: definition_of(source.name, source.folder)})
    return {name: as_files(value, source.folder) if name in files else value
            for name, value in definition.settings.items()}


class Assembly:
    def __init__(self, definitions: list[Definition]) -> None:
        self.base = base_document(definitions)
        self.sections = {key: dict(self.base.json.get(key, {})) for key in ("params", "subgraphs", "nodes")}
        self.arrays, self.origins = dict(self.base.arrays), dict(self.base.origins)
        self.names: dict[Definition, str] = {}
        self.names_by_text: dict[str, str] = {}
        self.numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))
        self.declared: dict[object, Declaration] = {}
        self.chosen_names = {each.name for each in definitions}
        # A graph's own subgraphs shadow the operators that have their names.
        for name in self.sections["subgraphs"].keys() & {each.op for each in definitions if not each.source}:
            raise InputError(f'the graph has a subgraph called "{name}", which hides that operator')
        for definition in definitions:
            self.names[definition] = str(definition.name) if definition.owner else self.add(definition)

    def unused(self, name: str, *taken: Container[str | None]) -> str:
        candidate = name
        while any(candidate in each for each in taken):
            candidate = f"{name}_{next(self.numbers[name])}"
        return candidate

    def subgraph_name(self, definition: Definition) -> str:
        subgraphs, file = self.sections["subgraphs"], spelled(definition.source, self.base.folder)
        name = next((name for name in subgraphs if subgraphs[name] == file), None)
        subgraphs[name := name or self.unused(definition.op, subgraphs, catalogue())] = file
        return name

    def add(self, definition: Definition) -> str:
        """Equal nodes become one, as they must after a pickle has parted them."""
        op = self.subgraph_name(definition) if definition.source else definition.op
        node = {"op": op, **self.spelled(settings_of(definition))}
        text = json.dumps([definition.name, node])
        if text not in self.names_by_text:
            nodes = self.sections["nodes"]
            name = self.unused(definition.name, nodes) if definition.name else self.unused(op, nodes, self.chosen_names)
            nodes[name], self.names_by_text[text], self.origins[name] = node, name, str(definition.origin)
        return self.names_by_text[text]

    def declare_parameters(self) -> None:
        """Comes last, since the nodes tell which parameters name files."""
        stated = {each.name: each.stated for each in self.declared.values()}
        files = file_params(definition_of({**self.sections, "params": stated}, self.base.folder), {}) if stated else []
        for name, given, folder in self.declared.values():
            is_path = isinstance(given.get("default"), os.PathLike)
            declaration = plain(given)
            if "default" in given and (is_path or name in files):
                declaration["default"] = as_files(given["default"], folder)
            declaration = self.spelled(declaration)
            if is_path:
                declaration.setdefault("type", "file")
            if self.sections["params"].setdefault(name, declaration) != declaration:
                raise InputError(f"two different parameters are called {name!r}")

    def note(self, parameter: Parameter) -> None:
        for key, declaration in parameter.declarations.items():
            if key not in self.declared:
                # This notes those that its default refers to.
                self.spelled(plain(declaration.stated))
                self.declared[key] = declaration

    def reference(self, value: Link | Raster | Parameter) -> str:
        if isinstance(value, Link):
            return f"@{self.names[value.definition]}" + (f".{value.port}" if value.port else "")
        if isinstance(value, Raster):
            self.arrays[value.name] = value
            return ARRAY_PREFIX + value.name
        self.note(value)
        return repr(value)

    def spelled(self, value: Any) -> Any:
        return spelled(value, self.base.folder, self.reference)


def is_placed(raster_import: Definition) -> bool:
    settings = raster_import.settings
    return not isinstance(settings.get("file"), Raster) or "spacing" in settings or "size" in settings


def implied_world(assembly: Assembly, definitions: list[Definition], given: Container[str]) -> Json:
    """A raster gives the world its grid, unless the caller has said where the world lies."""
    imports = [each for each in definitions if each.op == "import" and not each.source]
    if not imports or any(each.owner for each in definitions) or "from" in given:
        return {}
    if not any(key in given for key in ("size", "center", "radius", "endless")):
        return {"from": "@" + assembly.names[next(filter(is_placed, imports), imports[0])]}
    shapes = [each.settings["file"].samples.shape for each in imports if not is_placed(each)]
    return {"resolution": list(shapes[0][::-1])} if shapes else {}


def output_details(output: Node | Mapping[str, Any]) -> Json:
    details = dict(output) if isinstance(output, Mapping) else {"from": output}
    if not isinstance(node := details.pop("from", None), Node):
        raise TypeError(f'an output is a node, or a dictionary with one under "from", not a {type(node).__name__}')
    return {"from": Link(node._definition, node._port), **plain(details)}


def assemble(outputs: Outputs, options: Json) -> tuple[Document, Json]:
    """Returns the options too, with the node that the world is to be taken from spelled as a link."""
    if not isinstance(outputs, Mapping):
        outputs = {"color" if isinstance(outputs, Colors) else "shapes" if isinstance(outputs, Shapes) else "height":
                   outputs}
    details = {name: output_details(output) for name, output in outputs.items()}
    world = {key: Link(each._definition, None) if isinstance(each, Node) else plain(each)
             for key, each in options.get("world", {}).items()}
    links = [each for each in (*(output["from"] for output in details.values()), *world.values())
             if isinstance(each, Link)]
    definitions = inputs_first(link.definition for link in links)
    assembly = Assembly(definitions)
    written = {name: assembly.spelled(each if len(each) > 1 else each["from"]) for name, each in details.items()}
    world = assembly.spelled(world | {key: plain(options[key]) for key in ("size", "center") if key in options})
    assembly.declare_parameters()
    rest = {key: value for key, value in options.items() if key not in ("size", "center")}
    head = {"version": 1, "world": implied_world(assembly, definitions, world)} | assembly.base.json
    graph = head | {key: section for key, section in assembly.sections.items() if section} | {"outputs": written}
    return replace(assembly.base, json=graph, arrays=assembly.arrays, origins=assembly.origins), rest | {"world": world}
