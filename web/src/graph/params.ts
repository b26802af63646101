import type { Setting } from '../api/catalogue';
import { hasSigil, settingsOf } from './links';
import { freeName } from './names';
import { isObject, own, type Body, type ParamDetails } from './types';

export function paramDetails(param: unknown): ParamDetails {
  return isObject(param) ? param : { default: param };
}

export function setParam(body: Body, name: string, value: unknown): void {
  const params = (body.params ??= {});
  const param = own(params, name);
  if (isObject(param)) {
    param.default = value;
  } else {
    params[name] = value;
  }
}

/** Moves a setting's value into a new parameter, which the setting then reads. */
export function exposeSetting(body: Body, nodeName: string, setting: Setting): void {
  const node = body.nodes![nodeName];
  const name = freeName(body.params, setting.name === 'seed' ? `${nodeName}_seed` : setting.name);
  const { min, max, unit, help } = setting;
  const value = node[setting.name] ?? setting.default ?? 0;
  const limits = typeof value === 'number' ? { min, max } : {};
  const details = Object.entries({ default: value, ...limits, unit, help });
  (body.params ??= {})[name] = Object.fromEntries(details.filter(([, v]) => v !== undefined));
  node[setting.name] = `$${name}`;
}

export function paramsReadBy(value: unknown): string[] {
  if (Array.isArray(value) || isObject(value)) {
    return Object.values(value).flatMap(paramsReadBy);
  }
  if (hasSigil(value, '$')) {
    return [value.slice(1)];
  }
  return hasSigil(value, '=') ? [...value.matchAll(/\$([\p{L}\p{N}_]+)/gu)].map((m) => m[1]) : [];
}

/** Removes a parameter, leaving its value in the settings that were it. */
export function removeParam(body: Body, name: string): void {
  const value = paramDetails(own(body.params, name)).default;
  for (const node of Object.values(body.nodes ?? {})) {
    for (const [key, held] of settingsOf(node)) {
      if (held === `$${name}`) {
        node[key] = value;
      }
    }
  }
  delete body.params?.[name];
}
