// JSON Schemas for editors. They are made from what reads the files, so they know every kind of fault.
import { z } from 'zod';
import { FAULT_KINDS } from '../faults/index.ts';
import { FleetFile, Image } from '../fleets/fleet.ts';
import { DrillFile, FaultFields } from './drill.ts';

type Schema = z.core.JSONSchema.BaseSchema;

export const FILE_KINDS = ['drill', 'fleet', 'image'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

const asWritten = (schema: z.ZodType): Schema =>
  z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });

const orOneOf = (value: Schema | boolean): Schema => ({
  anyOf: [
    typeof value === 'boolean' ? {} : value,
    {
      type: 'object',
      properties: { oneOf: { type: 'array', minItems: 1, items: value, description: 'The seed chooses.' } },
      required: ['oneOf'],
      additionalProperties: false,
    },
  ],
});

function faultSchemas(): Schema[] {
  const { when = {}, independent = {} } = asWritten(FaultFields).properties ?? {};
  return [...FAULT_KINDS.values()].map(({ name, fleet, canWait, params }) => {
    const { properties = {}, required = [] } = asWritten(params);
    return {
      type: 'object',
      properties: {
        kind: { const: name, description: `A fault of the ${[fleet].flat().join(' or ')} fleet.` },
        ...Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, orOneOf(value)])),
        ...(canWait ? { when } : {}),
        independent,
      },
      required: ['kind', ...required],
      additionalProperties: false,
    };
  });
}

export function schemaOf(kind: FileKind, fleets: readonly string[]): Schema {
  const schema = {
    ...asWritten({ drill: DrillFile, fleet: FleetFile, image: Image }[kind]),
    title: `Brownout ${kind}`,
  };
  const { faults, fleet } = schema.properties ?? {};
  if (typeof faults === 'object') faults.items = { anyOf: faultSchemas() };
  if (typeof fleet === 'object') fleet.examples = [...fleets];
  return schema;
}
