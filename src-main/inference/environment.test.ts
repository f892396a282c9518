import { expect, it } from 'vitest';
import { repairAddress, urlOf } from './address.ts';
import { settingsFrom } from './environment.ts';
import { modelFor } from './settings.ts';

it.each([
  ['http://host:8080', 'http://host:8080/v1/chat/completions'],
  ['http://host:8080/v1/', 'http://host:8080/v1/chat/completions'],
  [' host:8080 ', 'http://host:8080/v1/chat/completions'],
  ['http://host/v1/chat/completions', 'http://host/v1/chat/completions'],
  ['http://host/chat/completions', 'http://host/chat/completions'],
  ['https://host/v1beta/openai', 'https://host/v1beta/openai/chat/completions'],
  ['https://host?cid=t1/v1/chat/completions', 'https://host/v1/chat/completions?cid=t1'],
  ['https://host?cid=t1/v1/chat/completions&foo=bar', 'https://host/v1/chat/completions?cid=t1&foo=bar'],
  ['https://host?cid=t1/v1/chat/completions?other=p', 'https://host/v1/chat/completions?cid=t1&other=p'],
  ['https://host/v1?cid=t1/chat/completions', 'https://host/v1/chat/completions?cid=t1'],
  ['http://host:11434/api/chat', 'http://host:11434/v1/chat/completions'],
  ['http://host:11434/api/generate/', 'http://host:11434/v1/chat/completions'],
  ['http://host/api/chat/completions', 'http://host/api/chat/completions'],
  ['Ollama', 'http://127.0.0.1:11434/v1/chat/completions'],
])('repairs %s', (given, expected) => {
  expect(urlOf(repairAddress(given), 'chat/completions').href).toBe(expected);
  expect(urlOf(repairAddress(repairAddress(given)), 'chat/completions').href).toBe(expected);
});

const KEYS = { HF_TOKEN: '"hf_secret"', OPENAI_API_KEY: 'sk-secret' };

it.each([
  [{ HF_TOKEN: KEYS.HF_TOKEN }, {}, 'https://router.huggingface.co/v1', 'hf_secret'],
  [KEYS, {}, 'https://api.openai.com/v1', 'sk-secret'],
  [{ ...KEYS, API_BASE_URL: 'http://a' }, {}, 'http://a/v1', 'hf_secret'],
  [{ ...KEYS, OPENAI_BASE_URL: 'http://b' }, {}, 'http://b/v1', 'sk-secret'],
  [{ OPENAI_API_KEY: 'sk-secret', API_BASE_URL: 'http://a' }, {}, 'http://a/v1', null],
  [{ HF_TOKEN: 'hf_secret', OPENAI_BASE_URL: 'http://b' }, {}, 'http://b/v1', null],
  [{ HF_TOKEN: 'hf_secret', API_BASE_URL: 'openai' }, {}, 'https://api.openai.com/v1', null],
  [KEYS, { API_BASE_URL: 'http://a' }, 'http://a/v1', null],
  [KEYS, { OPENAI_BASE_URL: 'http://b' }, 'http://b/v1', null],
  [KEYS, { API_BASE_URL: 'huggingface' }, 'https://router.huggingface.co/v1', 'hf_secret'],
  [{ API_BASE_URL: 'http://a' }, { OPENAI_BASE_URL: 'http://b', OPENAI_API_KEY: 'own' }, 'http://b/v1', 'own'],
])('gives a key only to its own endpoint: %j, and the file %j', (environment, file, address, key) => {
  expect(settingsFrom(environment, file).endpoint).toMatchObject({ address, key, concurrency: 2 });
});

it('has no endpoint and no fallback until they are set', () => {
  expect(settingsFrom({ MODEL_NAME: 'any', API_BASE_URL: '' })).toBeNull();
  expect(settingsFrom({ ...KEYS, API_BASE_URL: 'http://a' }).fallback).toBeNull();
  expect(settingsFrom({ ...KEYS, FALLBACK_BASE_URL: 'http://c' }).fallback.endpoint.key).toBeNull();
});

it("chooses the role's model, then the drill's, then the usual one", () => {
  const names = { MODEL_NAME: 'usual', NETOPS_MODEL: 'net', SPLIT_BRAIN_MODEL: 'big', DRILL_MODELS: 'a=one, b=x/y:z' };
  const settings = settingsFrom({ API_BASE_URL: 'http://a', ...names });
  const drills = ['cascading_deadlock', 'b', 'constructor'];
  expect(drills.map((drill) => modelFor(settings, 'solo', drill))).toEqual(['big', 'x/y:z', 'usual']);
  expect(modelFor(settings, 'netops', 'b')).toBe('net');
});

it.each([
  ['INFERENCE_CONCURRENCY', '0'],
  ['INFERENCE_TEMPERATURE', 'warm'],
  ['DRILL_MODELS', 'big'],
  ['API_BASE_URL', 'ftp://a'],
  ['API_BASE_URL', 'http://me:secret@a'],
  ['HF_TOKEN', 'two secrets'],
])('refuses %s=%s, and quotes no secret', (name, value) => {
  const read = () => settingsFrom({ API_BASE_URL: 'http://a', [name]: value });
  expect(read).toThrow(name === 'HF_TOKEN' ? 'A key is wrong' : `${name} is wrong`);
  expect(read).not.toThrow('secret');
});
