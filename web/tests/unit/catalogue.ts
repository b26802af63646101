import type { Operator } from '../../src/api/catalogue';
import { describer } from '../../src/graph/scopes';

const base = { family: 'test', summary: '', ports: [{ name: 'output', type: 'field' as const }] };
const input = { name: 'input', type: 'field', required: true } as const;

export const operators: Operator[] = [
  {
    ...base,
    name: 'noise',
    settings: [
      { name: 'wavelength', type: 'number', unit: 'm', min: 0.001, max: 1e9, default: 1000 },
    ],
  },
  {
    ...base,
    name: 'erode',
    settings: [input, { name: 'mask', type: 'field' }],
    ports: [...base.ports, { name: 'flow', type: 'field' }],
  },
  {
    ...base,
    name: 'colorize',
    summary: 'Paints noise.',
    settings: [input],
    ports: [{ name: 'output', type: 'colors' }],
  },
];
export const catalogue = new Map(operators.map((operator) => [operator.name, operator]));
export const describeNode = describer(catalogue, {});
