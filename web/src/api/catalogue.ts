/** The operators that the daemon offers. Everything the editor knows of them comes from here. */
import type { Body, Graph } from '../graph/types';

export type LinkType = 'field' | 'colors' | 'shapes';

/** "text" and "any" describe values that no operator's descriptor covers. */
export type SettingType =
  | LinkType
  | 'number'
  | 'integer'
  | 'boolean'
  | 'choice'
  | 'seed'
  | 'position'
  | 'pair'
  | 'range'
  | 'color'
  | 'curve'
  | 'gradient'
  | 'points'
  | 'formula'
  | 'file'
  | 'text'
  | 'any';

export interface Setting {
  name: string;
  type: SettingType;
  unit?: string;
  min?: number;
  max?: number;
  default?: unknown;
  choices?: string[];
  required?: boolean;
  /** Leaving it out has a meaning of its own. */
  optional?: boolean;
  help?: string;
}

export interface Port {
  name: string;
  type: LinkType;
  unit?: string;
  min?: number;
  max?: number;
  help?: string;
}

export interface Operator {
  name: string;
  family: string;
  summary: string;
  settings: Setting[];
  ports: Port[];
  /** Nodes that show it at its best; one is called "sample". */
  sample?: Graph;
  /** What a landform or subgraph is made of. */
  source?: Body;
}

export type Catalogue = Map<string, Operator>;
