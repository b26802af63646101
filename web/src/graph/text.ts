import { printParseErrorCode, visit } from 'jsonc-parser';
import { isObject, type Graph } from './types';

/** Finds what JSON.parse would report without a place, or silently drop. */
function checkSyntax(text: string): void {
  const keys: Set<string>[] = [];
  const fail = (line: number, column: number, what: string) => {
    throw new Error(`Line ${line + 1}, column ${column + 1}: ${what}`);
  };
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty: (key, _offset, _length, line, column) => {
        if (keys.at(-1)!.has(key)) {
          fail(line, column, `the key "${key}" appears twice`);
        }
        if (key === '__proto__') {
          fail(line, column, 'the editor cannot use the name "__proto__"');
        }
        keys.at(-1)!.add(key);
      },
      onError: (code, _offset, _length, line, column) =>
        fail(
          line,
          column,
          printParseErrorCode(code)
            .replace(/\B[A-Z]/g, ' $&')
            .toLowerCase(),
        ),
    },
    { disallowComments: true },
  );
}

/** Only what the canvas cannot draw is refused here. The daemon reports everything else. */
function checkOutline(body: unknown, pointer: string): void {
  if (!isObject(body)) {
    throw new Error(`${pointer || 'A graph'} must be an object`);
  }
  for (const key of ['world', 'params', 'nodes', 'outputs', 'subgraphs']) {
    if (key in body && !isObject(body[key])) {
      throw new Error(`${pointer}/${key} must be an object`);
    }
  }
  const checkNote = (holder: Record<string, unknown>, at: string) => {
    if ('note' in holder && typeof holder.note !== 'string') {
      throw new Error(`${at}/note must be text`);
    }
  };
  checkNote(body, pointer);
  for (const [name, node] of Object.entries(body.nodes ?? {})) {
    if (!isObject(node) || typeof node.op !== 'string') {
      throw new Error(`${pointer}/nodes/${name} must be an object with an "op"`);
    }
    checkNote(node, `${pointer}/nodes/${name}`);
  }
  for (const [name, subgraph] of Object.entries(body.subgraphs ?? {})) {
    if (typeof subgraph !== 'string') {
      checkOutline(subgraph, `${pointer}/subgraphs/${name}`);
    }
  }
}

export function parseGraph(text: string): Graph {
  checkSyntax(text);
  const graph: unknown = JSON.parse(text);
  checkOutline(graph, '');
  return graph as Graph;
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${value.map(oneLine).join(', ')}]`;
  }
  return isObject(value) ? `{${members(value, oneLine).join(', ')}}` : JSON.stringify(value);
}

function members(object: object, format: (value: unknown, key: string) => string): string[] {
  const present = Object.entries(object).filter(([, value]) => value !== undefined);
  return present.map(([key, value]) => `${JSON.stringify(key)}: ${format(value, key)}`);
}

type Format = (value: unknown, key: string, indent: string) => string;

function block(value: unknown, indent: string, format: Format): string {
  const inner = `${indent}  `;
  const lines = isObject(value) ? members(value, (member, key) => format(member, key, inner)) : [];
  return lines.length > 0 ? `{\n${inner}${lines.join(`,\n${inner}`)}\n${indent}}` : oneLine(value);
}

const formatSection: Format = (value, key, indent) => {
  if (key === 'subgraphs') {
    return block(value, indent, (body, _name, inner) => block(body, inner, formatSection));
  }
  return ['params', 'nodes', 'outputs'].includes(key)
    ? block(value, indent, oneLine)
    : oneLine(value);
};

/** One node a line, as people write graphs, so that saved files compare well. */
export function formatGraph(graph: Graph): string {
  return `${block(graph, '', formatSection)}\n`;
}
