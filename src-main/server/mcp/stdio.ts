import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { OutsideEpisodes } from '../../api/outside/episodes.ts';
import { McpDesk } from '../../api/outside/mcp.ts';
import type { Workspace } from '../../api/workspace.ts';
import { mcpServerFor } from './tools.ts';

/** Serves one client, until it closes standard input. */
export async function serveStdio(workspace: Workspace): Promise<void> {
  const outside = new OutsideEpisodes(workspace);
  await mcpServerFor(new McpDesk(outside)).connect(new StdioServerTransport());
  // Requests that came with the last bytes are still being answered when the input ends.
  await once(process, 'beforeExit');
  outside.closeAll();
}
