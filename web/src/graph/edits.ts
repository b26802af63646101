/** Changes to a graph or subgraph. Each alters its argument, which is a draft in the editor. */
import {
  downstream,
  formatLink,
  outputLink,
  parseLink,
  upstream,
  wiresOf,
  type Link,
} from './links';
import { freeName, renameKey } from './names';
import {
  inputFor,
  isMainInput,
  linkedPort,
  linkTo,
  portOf,
  typeTakenBy,
  type Describe,
} from './operators';
import { paramDetails, setParam } from './params';
import {
  isObject,
  own,
  type Body,
  type Graph,
  type GraphNode,
  type Reader,
  type Vec2,
} from './types';

/** Sets what a place reads; undefined clears a setting and removes an output. */
export function rewire(body: Body, { node, key }: Reader, link: Link | undefined): void {
  const table: Record<string, unknown> | undefined =
    node === undefined ? (body.outputs ??= {}) : own(body.nodes, node);
  if (!table) {
    return;
  }
  const held = own(table, key);
  if (!link) {
    delete table[key];
  } else if (node === undefined && isObject(held)) {
    held.from = formatLink(link);
  } else {
    table[key] = formatLink(link);
  }
}

function linkAt(body: Body, { node, key }: Reader): Link | undefined {
  return node === undefined
    ? outputLink(own(body.outputs, key))
    : parseLink(own(body.nodes, node)?.[key]);
}

/** Tests whether a link suits an input: it has the same type, and makes no cycle. */
export function acceptedBy(
  body: Body,
  to: Required<Reader>,
  describe: Describe,
): (from: Link) => boolean {
  const type = typeTakenBy(body, to, describe);
  const readers = downstream(body, to.node);
  return (from) =>
    type !== undefined &&
    type === linkedPort(body, from, describe)?.type &&
    !readers.has(from.node);
}

export function addNode(body: Body, node: GraphNode, position: Vec2, wanted = node.op): string {
  const name = freeName(body.nodes, wanted);
  (body.nodes ??= {})[name] = node;
  moveNode(body, name, position);
  return name;
}

export function moveNode(body: Body, name: string, [x, y]: Vec2): void {
  const node = body.nodes![name];
  node.ui = { ...(isObject(node.ui) ? node.ui : {}), position: [Math.round(x), Math.round(y)] };
}

export function renameNode(body: Graph, from: string, to: string): void {
  for (const wire of wiresOf(body).filter((wire) => wire.from.node === from)) {
    rewire(body, wire.to, { ...wire.from, node: to });
  }
  for (const node of Object.values(body.nodes!)) {
    bypassedReaders(node)
      ?.filter((reader) => reader.node === from)
      .forEach((reader) => (reader.node = to));
  }
  for (const [name, param] of Object.entries(body.params ?? {})) {
    const link = parseLink(paramDetails(param).default);
    if (link?.node === from) {
      setParam(body, name, formatLink({ ...link, node: to }));
    }
  }
  const grid = parseLink(body.world?.from);
  if (grid?.node === from) {
    body.world!.from = formatLink({ ...grid, node: to });
  }
  body.nodes = renameKey(body.nodes!, from, to);
}

/** The link that stands in for a node that is bypassed or deleted. */
export function passThrough(node: GraphNode, describe: Describe): Link | undefined {
  const operator = describe(node);
  const input = inputFor(operator, operator.ports[0].type);
  return input && isMainInput(input) ? parseLink(node[input.name]) : undefined;
}

function readsFirstPort(body: Body, link: Link, describe: Describe): boolean {
  const operator = describe(body.nodes![link.node]);
  return portOf(operator, link.port) === operator.ports[0];
}

/** Removes nodes and closes the gaps that they leave in a chain. */
export function deleteNodes(body: Body, names: string[], describe: Describe): void {
  const gone = new Set(names);
  const standIn = (link: Link | undefined) => {
    // Counting the steps ends a cycle.
    for (let steps = 0; link && gone.has(link.node); steps++) {
      const passes = steps < gone.size && readsFirstPort(body, link, describe);
      link = passes ? passThrough(body.nodes![link.node], describe) : undefined;
    }
    return link;
  };
  for (const { from, to } of wiresOf(body)) {
    if (gone.has(from.node) && (to.node === undefined || !gone.has(to.node))) {
      rewire(body, to, standIn(from));
    }
  }
  names.forEach((name) => delete body.nodes![name]);
}

export function bypassedReaders(node: GraphNode): Reader[] | undefined {
  const readers = node.ui?.bypassed;
  return Array.isArray(readers) && readers.every(isObject) ? readers : undefined;
}

/** `ui` never changes a result, so a bypass really rewires the node's readers. */
export function toggleBypass(body: Body, name: string, describe: Describe): void {
  const node = body.nodes![name];
  const through = passThrough(node, describe);
  const before = bypassedReaders(node);
  if (before) {
    const sources = upstream(body, [name]);
    for (const reader of before) {
      const now = linkAt(body, reader);
      if (now && sources.has(now.node) && !(reader.node && sources.has(reader.node))) {
        rewire(body, reader, { node: name });
      }
    }
    delete node.ui!.bypassed;
  } else if (through) {
    const readers = wiresOf(body)
      .filter(({ from }) => from.node === name && readsFirstPort(body, from, describe))
      .map(({ to }) => to);
    readers.forEach((reader) => rewire(body, reader, through));
    node.ui = { ...node.ui, bypassed: readers };
  }
}

/** Wires a link into the input of a node that suits it best. Returns whether one did. */
export function feed(body: Body, from: Link, name: string, describe: Describe): boolean {
  const type = linkedPort(body, from, describe)?.type;
  const input = type && inputFor(describe(body.nodes![name]), type);
  if (input) {
    rewire(body, { node: name, key: input.name }, from);
  }
  return Boolean(input);
}

/** Makes a place read a node's first port of the given type. */
export function supply(
  body: Body,
  name: string,
  to: Reader,
  type: string,
  describe: Describe,
): void {
  const operator = describe(body.nodes![name]);
  const port = operator.ports.find((port) => port.type === type);
  if (port) {
    rewire(body, to, linkTo(name, operator, port.name));
  }
}

export function insertOnWire(body: Body, name: string, to: Reader, describe: Describe): void {
  const from = linkAt(body, to);
  const type = linkedPort(body, from, describe)?.type;
  const gives = describe(body.nodes![name]).ports.some((port) => port.type === type);
  if (from && type && gives && feed(body, from, name, describe)) {
    supply(body, name, to, type, describe);
  }
}
