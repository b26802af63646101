/** What each node can be set to and gives, from the catalogue or from a subgraph's definition. */
import type { Catalogue, LinkType, Operator, Port, Setting, SettingType } from '../api/catalogue';
import { outputLink, parseLink, settingsOf, type Link } from './links';
import { paramDetails } from './params';
import { isObject, isVec2, own, type Body, type Graph, type GraphNode } from './types';

export type Describe = (node: GraphNode) => Operator;

const PLAIN_PORT: Port = { name: 'output', type: 'field' };
const SEED: Setting = { name: 'seed', type: 'seed', help: 'Picks another random pattern.' };

export function isLinkType(type: SettingType): type is LinkType {
  return type === 'field' || type === 'colors' || type === 'shapes';
}

export function inputsOf(operator: Operator): Setting[] {
  return operator.settings.filter((setting) => isLinkType(setting.type));
}

/** The input that a wire of this type most likely belongs in. */
export function inputFor(operator: Operator, type: LinkType): Setting | undefined {
  const fitting = inputsOf(operator).filter((setting) => setting.type === type);
  return fitting.find(isMainInput) ?? fitting[0];
}

export function isMainInput(setting: Setting): boolean {
  return Boolean(setting.required) || ['input', 'a', 'b'].includes(setting.name);
}

export function portOf(operator: Operator, name?: string): Port {
  return operator.ports.find((port) => port.name === name) ?? operator.ports[0];
}

export function linkedPort(
  body: Body,
  link: Link | undefined,
  describe: Describe,
): Port | undefined {
  const node = link && own(body.nodes, link.node);
  return node && portOf(describe(node), link.port);
}

/** The output that colours the terrain. */
export function colorOutput(body: Body, describe: Describe): Link | undefined {
  return Object.values(body.outputs ?? {})
    .filter((output) => !isObject(output) || (output.role ?? 'color') === 'color')
    .map(outputLink)
    .find((link) => linkedPort(body, link, describe)?.type === 'colors');
}

function typeOfValue(value: unknown): SettingType {
  if (typeof value === 'number') {
    return 'number';
  }
  if (typeof value === 'boolean') {
    return 'boolean';
  }
  if (typeof value === 'string') {
    return parseLink(value) ? 'field' : /^#[0-9a-f]{6,8}$/i.test(value) ? 'color' : 'text';
  }
  return isVec2(value) ? 'position' : 'any';
}

/** A parameter takes the type of the first setting that reads it. */
export function describeParam(body: Body, name: string, describe: Describe): Setting {
  const details = paramDetails(own(body.params, name));
  const readers = Object.entries(body.nodes ?? {}).flatMap(([nodeName, node]) =>
    describe(node)
      .settings.filter((setting) => node[setting.name] === `$${name}`)
      .map((setting) => ({ nodeName, setting })),
  );
  const reader = readers.at(0)?.setting;
  return {
    ...reader,
    help:
      reader &&
      `Sets ${readers.map(({ nodeName, setting }) => `${setting.name} of ${nodeName}`).join(', ')}.`,
    required: details.default === undefined,
    optional: false,
    ...details,
    name,
    type: (details.type as SettingType | undefined) ?? reader?.type ?? typeOfValue(details.default),
  };
}

function describeSubgraph(name: string, body: Body, describe: Describe): Operator {
  const settings = Object.keys(body.params ?? {}).map((key) => describeParam(body, key, describe));
  const ports = Object.entries(body.outputs ?? {}).map(([key, output]) => ({
    ...(linkedPort(body, outputLink(output), describe) ?? PLAIN_PORT),
    name: key,
  }));
  // The first port is the output called "output", else "height".
  const rank = (port: Port) => ['height', 'output'].indexOf(port.name);
  ports.sort((a, b) => rank(b) - rank(a));
  return {
    name,
    family: 'subgraphs',
    summary: body.note ?? 'A subgraph of this graph.',
    settings: own(body.params, 'seed') === undefined ? [...settings, SEED] : settings,
    ports: ports.length > 0 ? ports : [PLAIN_PORT],
    source: body,
  };
}

/** Keeps a node whose operator is unknown, or lies in another file, visible and editable. */
function describeUnknown(node: GraphNode): Operator {
  const settings = settingsOf(node).map(([name, value]) => ({ name, type: typeOfValue(value) }));
  return { name: node.op, family: 'unknown', summary: '', settings, ports: [PLAIN_PORT] };
}

export function describer(catalogue: Catalogue, subgraphs: Graph['subgraphs']): Describe {
  const described = new Map<string, Operator>();
  const describe: Describe = (node) => {
    const body = own(subgraphs, node.op);
    if (!isObject(body)) {
      return (body === undefined ? catalogue.get(node.op) : undefined) ?? describeUnknown(node);
    }
    if (!described.has(node.op)) {
      // The stand-in ends the recursion of a subgraph that uses itself.
      described.set(node.op, describeUnknown(node));
      described.set(node.op, describeSubgraph(node.op, body, describe));
    }
    return described.get(node.op)!;
  };
  return describe;
}

function isDistance(operator: Operator, port: Port): boolean {
  return operator.family === 'sdf' && !/height/i.test(port.help ?? '');
}

/** Whether a port may give terrain, as opposed to a mask, a distance or a measurement. */
export function isHeightPort(operator: Operator, port: Port): boolean {
  const inMetres =
    port.type === 'field' && port.max === undefined && (!port.unit || port.unit === 'm');
  return inMetres && port === operator.ports[0] && !isDistance(operator, port);
}

/** As isHeightPort, but looking through operators that only move their input about. */
export function givesHeight(body: Body, link: Link, describe: Describe): boolean {
  const seen = new Set<GraphNode>();
  for (
    let node = own(body.nodes, link.node);
    node && !seen.has(node);
    node = own(body.nodes, link.node)
  ) {
    const operator = describe(node);
    const input = operator.family === 'space' ? parseLink(node.input) : undefined;
    if (!input) {
      return isHeightPort(operator, portOf(operator, link.port));
    }
    seen.add(node);
    link = input;
  }
  return true;
}
