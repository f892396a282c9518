import { type ReactNode, type SubmitEvent, useState } from 'react';
import { LOAD_TEST_SLOTS } from '#shared/limits.ts';
import { DRILL_ROLE, type LoadJob, LoadPlan, PROFILES, type Profile } from '#shared/loadtest.ts';
import { call, messageOf } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { InputField } from '../components/fields.tsx';
import { Problem } from '../components/problem.tsx';
import { formatCompact } from '../format.ts';

const USUAL_PLAN: LoadPlan = { slots: [{ role: DRILL_ROLE, count: 2 }], duration: 60 };

function aboutRole({ name, tool_overhead_tokens, max_tokens, cadence_secs }: Profile): string {
  const prompt = name === DRILL_ROLE ? 'A drill’s prompts' : `${formatCompact(tool_overhead_tokens)} tokens`;
  const pace = cadence_secs > 0 ? `, every ${cadence_secs} seconds` : '';
  return `${prompt} in, up to ${formatCompact(max_tokens)} out${pace}`;
}

function planIn(data: FormData): LoadPlan {
  const slots = PROFILES.map(({ name }) => ({ role: name, count: Number(data.get(name)) }));
  return { slots: slots.filter(({ count }) => count > 0), duration: Number(data.get('duration')) };
}

export function LoadForm({ target, job }: { target: string; job: LoadJob | null }): ReactNode {
  const [refusal, setRefusal] = useState<string | null>(null);
  const [{ slots, duration }] = useState<LoadPlan>(job?.order ?? USUAL_PLAN);
  const isRunning = job?.state === 'running';

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const { data, error } = LoadPlan.safeParse(planIn(new FormData(event.currentTarget)));
    setRefusal(error?.issues[0]?.message ?? null);
    if (data) call('loadtest.start', data).catch((failure: unknown) => setRefusal(messageOf(failure)));
  }

  return (
    <form className="card stack load-form" aria-label="Load test" onSubmit={submit}>
      <header>
        <h2>How many agents can the endpoint carry?</h2>
        <p className="muted">Each slot keeps one request going to {target}. A paid endpoint bills every one of them.</p>
      </header>
      <div className="load-slots">
        {PROFILES.map((profile) => (
          <InputField
            key={profile.name}
            name={profile.name}
            label={`${profile.name} slots`}
            help={aboutRole(profile)}
            type="number"
            min={0}
            max={LOAD_TEST_SLOTS}
            defaultValue={slots.find(({ role }) => role === profile.name)?.count ?? 0}
          />
        ))}
        <InputField
          name="duration"
          label="Seconds"
          help="No request starts after this"
          type="number"
          required
          min={1}
          max={LoadPlan.shape.duration.maxValue ?? undefined}
          defaultValue={duration}
        />
      </div>
      {refusal !== null && <Problem role="alert" text={refusal} />}
      <div className="row">
        {isRunning ? (
          <Button onClick={() => call('loadtest.cancel', {}).catch(reportError)}>Cancel</Button>
        ) : (
          <Button type="submit" look="primary">
            Start the load test
          </Button>
        )}
      </div>
    </form>
  );
}
