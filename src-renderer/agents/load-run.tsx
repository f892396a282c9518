import type { ReactNode } from 'react';
import type { LoadJob, LoadResult } from '#shared/loadtest.ts';
import { Problem } from '../components/problem.tsx';
import { ProgressBar } from '../components/progress-bar.tsx';
import { formatClock, formatCount, formatLatency, formatNumber } from '../format.ts';
import { JobBadge } from './job.tsx';

const COLUMNS = ['Answered', 'Failed', 'Tokens', 'Tokens a second', 'Median turn', '95th percentile'];

function Row({ label, counts, turns = [] }: { label: string; counts: number[]; turns?: number[] }): ReactNode {
  const cells = [...counts.map(formatNumber), ...turns.map((seconds) => formatLatency(seconds * 1000))];
  return (
    <tr>
      <th scope="row">{label}</th>
      {COLUMNS.map((column, index) => (
        <td key={column}>{cells[index] ?? '–'}</td>
      ))}
    </tr>
  );
}

function LoadTable({ summary }: Pick<LoadResult, 'summary'>): ReactNode {
  const { per_agent, turns_ok, turns_err, aggregate_tokens, aggregate_tps_window } = summary;
  return (
    <table className="load-table" aria-label="Slots">
      <thead>
        <tr>
          {['Slot', ...COLUMNS].map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(per_agent).map(([label, slot]) => {
          const counts = [slot.turns_ok, slot.turns_err, slot.tokens_total];
          if ('errors' in slot) return <Row key={label} {...{ label, counts }} />;
          const turns = [slot.turn_duration_p50, slot.turn_duration_p95];
          return <Row key={label} {...{ label, turns }} counts={[...counts, slot.throughput_tps_window]} />;
        })}
      </tbody>
      <tfoot>
        <Row label="All" counts={[turns_ok, turns_err, aggregate_tokens, aggregate_tps_window]} />
      </tfoot>
    </table>
  );
}

function Progress({ job: { order, progress } }: { job: LoadJob }): ReactNode {
  const { seconds, ok, failed } = progress;
  const time =
    seconds < order.duration
      ? `${formatClock(seconds * 1000)} of ${formatClock(order.duration * 1000)}`
      : 'Waiting for the last replies';
  const text = `${time} · ${formatNumber(ok)} answered · ${formatNumber(failed)} failed`;
  return <ProgressBar label="Load test" share={Math.min(1, seconds / order.duration)} text={text} />;
}

export function LoadRun({ job }: { job: LoadJob }): ReactNode {
  const { order, progress } = job;
  const result = job.state === 'done' ? job.value : null;
  const seconds = formatCount(Math.round(result?.summary.duration_secs ?? order.duration), 'second');
  return (
    <section className="card stack" aria-label="Latest load test">
      <div className="row">
        <JobBadge state={result?.cutShort ? 'cancelled' : job.state} />
        <p className="grow truncate">
          {order.model} at {order.endpoint} · {seconds}
        </p>
      </div>
      {job.state === 'running' && <Progress job={job} />}
      {job.state === 'failed' && <Problem role="alert" text={job.error} />}
      {progress.lastError !== null && (
        <Problem
          text={`The latest failure: ${progress.lastError}`}
          advice="Try fewer slots, or test the endpoint in Settings."
        />
      )}
      {result && <LoadTable summary={result.summary} />}
    </section>
  );
}
