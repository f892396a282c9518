import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { visibleText } from '#shared/escapes.ts';
import type { Call, Message, ToolCall } from '#shared/inference.ts';
import { formatDate, formatLatency, formatNumber } from '../format.ts';
import { formatUsage } from './tokens.ts';

const GIST_CHARS = 200;

const toolCallsText = (calls: readonly ToolCall[] = []): string =>
  calls.map((call) => `${call.function.name}(${call.function.arguments})`).join('\n');

const messageText = (message: Message): string =>
  message.role === 'assistant' ? `${message.content}\n${toolCallsText(message.tool_calls)}`.trim() : message.content;

function factsOf({ model, endpoint, api, fallback, reply, latencyMs, totalMs, startedAt, options }: Call): string[][] {
  const settings = [
    `temperature ${options.temperature ?? 'unset'}`,
    `reasoning ${options.reasoning ?? 'unset'}`,
    `tools ${options.tools}`,
    `at most ${formatNumber(options.maxTokens)} tokens`,
  ];
  return [
    ['Model', model],
    ['Endpoint', `${endpoint} (${fallback ? 'the fallback, ' : ''}${api})`],
    ['Usage', reply ? formatUsage(reply.usage) : 'none'],
    ['Latency', `${formatLatency(latencyMs)}, or ${formatLatency(totalMs)} with all waits`],
    ['Started', formatDate(startedAt)],
    ['Finish reason', reply?.finishReason ?? 'none'],
    ['Options', settings.join(', ')],
  ];
}

function Part({
  title,
  text,
  tone = '',
}: {
  title: string;
  text: string | null | undefined;
  tone?: string;
}): ReactNode {
  if (!text) return null;
  return (
    <div>
      <h3 className={tone}>{title}</h3>
      <pre>{visibleText(text)}</pre>
    </div>
  );
}

function Fold({ name, gist, text, open }: { name: string; gist: string; text: string; open?: boolean }): ReactNode {
  return (
    <details open={open}>
      <summary className="row">
        <ChevronRight className="muted" />
        <strong>{name}</strong>
        <span className="muted truncate">{visibleText(gist.slice(0, GIST_CHARS))}</span>
      </summary>
      <pre>{visibleText(text)}</pre>
    </details>
  );
}

/** What came back goes first, since the prompt is long. All of it is shown as text. */
export function CallDetails({ call }: { call: Call }): ReactNode {
  const { reply, error, retries, messages, tools } = call;
  const retried = retries.map(({ message, waitedMs }) => `${message} Waited ${formatLatency(waitedMs)}.`);
  return (
    <>
      <dl className="call-facts">
        {factsOf(call).map(([name, value = '']) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{visibleText(value)}</dd>
          </div>
        ))}
      </dl>
      <Part title="Error" tone="bad" text={error?.message} />
      <Part title="Retries" tone="warn" text={retried.join('\n')} />
      <Part title="Reasoning" text={reply?.reasoning} />
      <Part title="Reply" text={reply?.text} />
      <Part title="Tool calls" text={toolCallsText(reply?.toolCalls)} />
      <div>
        <h3>Messages</h3>
        {messages.map((message, index) => (
          <Fold
            key={index}
            name={message.role}
            gist={messageText(message)}
            text={messageText(message)}
            open={index === messages.length - 1}
          />
        ))}
      </div>
      {tools.length > 0 && (
        <div>
          <h3>Tools</h3>
          {tools.map(({ function: tool }) => (
            <Fold key={tool.name} name={tool.name} gist={tool.description} text={JSON.stringify(tool, null, 2)} />
          ))}
        </div>
      )}
    </>
  );
}
