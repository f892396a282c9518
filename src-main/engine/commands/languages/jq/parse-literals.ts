import type { Parser } from './parse.ts';
import { KEYWORDS } from './scanner.ts';
import { call, IDENTITY, literal, type Node, type Pattern } from './syntax.ts';

/** The rest of a string whose opening quote has been taken. `format` is applied to each interpolated value. */
function stringBody(parser: Parser, format: Node): Node {
  const parts: Node[] = [];
  for (;;) {
    const { text, closed } = parser.scanner.stringText();
    if (closed && parts.length === 0) return literal(text);
    parts.push(literal(text));
    if (closed) return { kind: 'string', parts };
    parts.push({ kind: 'pipe', left: parser.pipe(), right: format });
    parser.scanner.expect(')');
  }
}

/** A string, a format such as `@csv`, or a format with a string. */
export function parseString(parser: Parser): Node {
  const { kind, text, at } = parser.scanner.take();
  const format = call('format', [literal(kind === 'FORMAT' ? text.slice(1) : 'text')], at);
  return kind === 'FORMAT' && !parser.scanner.accept('QQSTRING_START') ? format : stringBody(parser, format);
}

function parseKey(parser: Parser): Node {
  const { scanner } = parser;
  if (scanner.at('QQSTRING_START', 'FORMAT')) return parseString(parser);
  if (scanner.at('IDENT', ...KEYWORDS)) return literal(scanner.take().text);
  scanner.expect('(');
  const key = parser.pipe();
  scanner.expect(')');
  return key;
}

/** A value in an object may have pipes and a minus sign, but any other operator needs brackets. */
function parseMember(parser: Parser): Node {
  return parser.nesting.within(() => {
    const left: Node = parser.scanner.accept('-') ? { kind: 'negate', body: parser.postfix() } : parser.postfix();
    return parser.scanner.accept('|') ? { kind: 'pipe', left, right: parseMember(parser) } : left;
  });
}

function parseEntry(parser: Parser): [key: Node, value: Node] {
  const dollar = parser.scanner.accept('$');
  if (dollar) {
    const name = parser.scanner.expect('IDENT', true).text;
    return [literal(name), { kind: 'variable', name, at: dollar.at }];
  }
  const key = parseKey(parser);
  return [key, parser.scanner.accept(':') ? parseMember(parser) : { kind: 'index', target: IDENTITY, key }];
}

/** What follows an opening brace. */
export function parseObject(parser: Parser): Node {
  const parts: Node[] = [];
  while (!parser.scanner.at('}')) {
    parts.push(...parseEntry(parser));
    if (!parser.scanner.accept(',')) break;
  }
  parser.scanner.expect('}', true);
  return { kind: 'object', parts };
}

function parsePatternEntry(parser: Parser, keys: Node[]): Pattern {
  const { scanner } = parser;
  if (!scanner.accept('$')) {
    const key = parseKey(parser);
    scanner.expect(':', true);
    return parsePattern(parser, [...keys, key]);
  }
  const name = scanner.expect('IDENT', true).text;
  const whole = { name, keys: [...keys, literal(name)] };
  return scanner.accept(':') ? [whole, ...parsePattern(parser, whole.keys)] : [whole];
}

export function parsePattern(parser: Parser, keys: Node[] = []): Pattern {
  const { scanner } = parser;
  if (!scanner.at('$', '[', '{')) throw scanner.unexpected("'$' or '[' or '{'");
  const { kind } = scanner.take();
  if (kind === '$') return [{ name: scanner.expect('IDENT', true).text, keys }];
  return parser.nesting.within(() => {
    const parts: Pattern[] = [];
    do
      parts.push(
        kind === '[' ? parsePattern(parser, [...keys, literal(parts.length)]) : parsePatternEntry(parser, keys),
      );
    while (scanner.accept(','));
    scanner.expect(kind === '[' ? ']' : '}');
    return parts.flat();
  });
}
