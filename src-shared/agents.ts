export interface AgentListing {
  /** What `--agent` takes. */
  name: string;
  description: string;
  /** Why it cannot play, or null if it is ready. */
  problem: string | null;
}
