import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { CAUSES } from '#shared/causes.ts';
import { Seed } from '#shared/drill.ts';
import { COMMAND_LINE_BYTES } from '#shared/limits.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { reported } from '../../api/errors.ts';
import type { McpDesk } from '../../api/outside/mcp.ts';
import { RUN_TOOL } from '../../api/outside/narration.ts';

const episode_id = z.string().max(255).optional().describe('From start_drill. By default, the latest drill.');

function telling(work: () => string): CallToolResult {
  try {
    return { content: [{ type: 'text', text: work() }] };
  } catch (error) {
    return { content: [{ type: 'text', text: reported(error) }], isError: true };
  }
}

export function mcpServerFor(desk: McpDesk): McpServer {
  const server = new McpServer(
    { name: manifest.name, version: manifest.version },
    { instructions: 'On-call drills on simulated Linux hosts. No command reaches a real machine.' },
  );
  server.registerTool(
    'list_drills',
    { description: 'Lists the drills, each with its number.', annotations: { readOnlyHint: true } },
    () => telling(() => desk.listDrills()),
  );
  server.registerTool(
    'start_drill',
    {
      description: 'Starts a drill, and returns the page and the rules.',
      inputSchema: {
        drill: z.union([z.string().max(200), z.int()]).describe("Its number in list_drills, or a drill's id."),
        seed: Seed.optional().describe('The same seed gives the same incident.'),
      },
    },
    ({ drill, seed }) => telling(() => desk.start(String(drill), seed)),
  );
  server.registerTool(
    RUN_TOOL.function.name,
    {
      description: RUN_TOOL.function.description,
      inputSchema: {
        command: z.string().max(COMMAND_LINE_BYTES).describe('The command line.'),
        reason: z.string().max(2000).optional().describe('One sentence on why.'),
        episode_id,
      },
    },
    (call) => telling(() => desk.run(call.command, call.episode_id, call.reason)),
  );
  server.registerTool(
    'diagnose',
    {
      description: 'Names where the incident began, and why. Only the last diagnosis counts.',
      inputSchema: {
        component: z.string().max(200).describe('A service or a host.'),
        cause: z.enum(Object.keys(CAUSES)),
        episode_id,
      },
    },
    (call) => telling(() => desk.diagnose(call.component, call.cause, call.episode_id)),
  );
  server.registerTool(
    'resolve',
    { description: 'Ends the drill, and returns its score. There is one try.', inputSchema: { episode_id } },
    (call) => telling(() => desk.resolve(call.episode_id)),
  );
  return server;
}
