import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ErrorCode, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { McpDesk } from '../../api/outside/mcp.ts';
import { mcpServerFor } from './tools.ts';

export function rpcError(id: unknown, code: number, message: string): object {
  return { jsonrpc: '2.0', id: id ?? null, error: { code, message } };
}

/** Answers one request with no handshake before it, as OpenEnv's clients expect and MCP's stateless form allows. */
export async function answerRpc(desk: McpDesk, request: unknown): Promise<object> {
  if (!isJSONRPCRequest(request)) return rpcError(null, ErrorCode.InvalidRequest, 'This is no JSON-RPC 2.0 request.');
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = mcpServerFor(desk);
  await server.connect(far);
  try {
    return await new Promise((resolve, reject) => {
      near.onmessage = resolve;
      near.send(request).catch(reject);
    });
  } finally {
    await server.close();
  }
}
