import { describe, expect, it } from 'vitest';
import { keyboard } from '../testing/keyboard.ts';

const promptOf = ({ terminal }: ReturnType<typeof keyboard>) =>
  terminal.prompt.kind === 'line' ? terminal.prompt.text.replace(/\x1b\[[\d;]*m/g, '') : terminal.prompt.kind;

describe('the prompt', () => {
  it('follows the directory, whose name stays text', () => {
    const keys = keyboard();
    keys.type("mkdir '/tmp/$(echo x)'; cd /tmp/\\$*");
    expect(promptOf(keys)).toMatch(/^user@[\w-]+:\/tmp\/\$\(echo x\)\$ $/);
  });

  it('asks a person for the rest of a command', () => {
    const keys = keyboard();
    for (const line of ['for i in 1 2; do', 'cat <<E', '$i', 'E', 'done | \\']) {
      expect(keys.type(line)).toBe('');
      expect(promptOf(keys)).toBe('> ');
    }
    expect(keys.type('tac')).toBe('2\n1\n');
  });

  it('tells an agent that its command is incomplete', () => {
    expect(keyboard({ attended: false }).type('if true; then')).toBe('bash: syntax error: unexpected end of file\n');
  });

  it('runs a paste up to its syntax error', () => {
    expect(keyboard().type('echo a\nthen\necho b')).toBe("a\nbash: syntax error near unexpected token `then'\n");
  });

  it('starts and leaves a nested shell', () => {
    const keys = keyboard();
    keys.type('sudo bash');
    expect(promptOf(keys)).toMatch(/^root@.*# $/);
    keys.type('exit 3');
    expect(keys.type('echo $?')).toBe('3\n');
  });

  it('recalls history', () => {
    const { type } = keyboard();
    type('echo a b');
    expect(type('!! c')).toBe('echo a b c\na b c\n');
    expect(type("echo !$ '!!'")).toBe("echo c '!!'\nc !!\n");
    expect(type('!1')).toBe('echo a b\na b\n');
    expect(type('!nope')).toBe('bash: !nope: event not found\n');
  });
});

describe('signals and jobs', () => {
  it('abandons a loop and the rest of the line at Ctrl-C', () => {
    const { type, signal } = keyboard();
    type('while true; do sleep 5; done > /dev/null; echo no');
    expect(signal('INT')).toBe('');
    expect(type('echo $?')).toBe('130\n');
  });

  it('stops, resumes and reports a job', () => {
    const { type, signal, wait } = keyboard();
    type('sleep 5');
    expect(signal('TSTP')).toBe('\n[1]+  Stopped                 sleep 5\n');
    expect(type('bg')).toBe('[1]+ sleep 5 &\n');
    wait(6000);
    expect(type('')).toBe('[1]+  Done                    sleep 5\n');
  });

  it('interrupts a job that was brought to the foreground', () => {
    const { type, signal } = keyboard();
    type('sleep 50 | cat &');
    expect(type('fg')).toBe('sleep 50 | cat\n');
    signal('INT');
    expect(type('echo $?; jobs')).toBe('130\n');
  });

  it('ignores TERM and outlives a fatal expansion', () => {
    const { type } = keyboard();
    expect(type('kill $$; echo ${u?gone}; echo no')).toBe('bash: u: gone\n');
    expect(type('echo $?')).toBe('1\n');
  });
});

describe('limits', () => {
  it.each([
    ['while true; do :; done', 'work limit'],
    [':(){ :|:& };:', 'fork: retry: Resource temporarily unavailable'],
    ['echo {1..999999999}', 'word limit'],
    ['f() { f; }; f', 'nesting limit'],
    [`${'( '.repeat(3000)}:${' )'.repeat(3000)}`, 'nesting limit'],
    [`echo $((${'('.repeat(150)}1${')'.repeat(150)}))`, 'nesting limit'],
    ['x=a; while :; do x=$x$x; done', 'limit'],
    ['cd /tmp; echo a > f; while :; do cat f f > g; mv g f; done', 'limit'],
  ])('stops case %# and prompts again', (line, message) => {
    const { type, machine } = keyboard({ attended: false });
    expect(type(line)).toContain(message);
    expect(type('echo alive')).toMatch(/^alive\n/);
    expect(machine.procs.filter((proc) => proc.terminal)).toHaveLength(1);
  });

  it('finishes a long loop', () => {
    expect(keyboard().type('for i in $(seq 1 20000); do n=$((n+i)); done; echo $n')).toBe('200010000\n');
  });
});

describe('completion', () => {
  it.each([
    ['sudo -u root xar', ['xargs ']],
    ['echo a | xargs --no-r', ['--no-run-if-empty ']],
    ['cat /tmp/t/a', ['/tmp/t/a\\ b ', '/tmp/t/ab/']],
    ['cat "/tmp/t/a ', ['"/tmp/t/a b" ']],
    ['cd /tmp/t/', ['/tmp/t/ab/']],
    ['echo $HOM', ['$HOME ']],
  ])('completes %s without leaving a trace', (line, candidates) => {
    const { type, terminal } = keyboard();
    type('mkdir -p /tmp/t/ab; touch "/tmp/t/a b"');
    expect(terminal.completer?.(line).candidates).toEqual(candidates);
    expect(terminal.leader?.job.sources.size).toBe(0);
  });
});
