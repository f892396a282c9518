export const REPORT_STYLE = `
:root {
  --page: #fff; --soft: #f5f6f8; --line: #dfe3ea; --text: #1a212c; --muted: #566273; --brand: #f2a93b;
  --good: #14713f; --warn: #875700; --bad: #bb2430; --accent: #1a5bc4;
  --mono: "JetBrains Mono", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #0e1116; --soft: #171c24; --line: #2b333f; --text: #e3e8ef; --muted: #9ba6b6;
    --good: #5fd08f; --warn: #f0bb55; --bad: #ff8585; --accent: #7db3ff;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body {
  max-width: 920px; margin: 0 auto; padding: 40px 24px; background: var(--page); color: var(--text);
  font: 15px/1.5 Inter, system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: break-word;
}
.good { color: var(--good); } .warn { color: var(--warn); } .bad { color: var(--bad); }
.accent { color: var(--accent); } .muted { color: var(--muted); }
article + article { margin-top: 80px; break-before: page; }
article::before {
  content: "Brownout incident report"; display: block; padding-top: 10px; border-top: 4px solid var(--brand);
  color: var(--muted); font-size: .8em; font-weight: 600; letter-spacing: .08em; text-transform: uppercase;
}
h1, h2, h3 { line-height: 1.25; break-after: avoid; }
h1 { margin: .3em 0; font-size: 2.1em; letter-spacing: -.02em; }
h1 + p { color: var(--muted); font-size: 1.08em; }
h2 { margin: 1.7em 0 .6em; padding-bottom: .3em; border-bottom: 1px solid var(--line); font-size: 1.3em; }
h3 { margin: 1.4em 0 .4em; font-size: 1em; }
p, ul { margin: .5em 0; }
p, td { white-space: pre-line; }
.badge { margin-left: .5em; padding: .1em .65em; border: 1px solid; border-radius: 1em; font-size: .8em; }
dl, dd, figure { margin: 0; }
dt, th, figcaption { color: var(--muted); font-size: .85em; font-weight: 500; }
.figures { display: flex; flex-wrap: wrap; gap: 8px; margin: 1.3em 0; }
.figures > div { flex: 1 1 auto; padding: .6em .9em; border-radius: 8px; background: var(--soft); }
.figures dd { font-size: 1.4em; font-weight: 650; }
.facts { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: .25em 2em; }
.facts > div { display: grid; grid-template-columns: 6.2em minmax(0, 1fr); align-items: baseline; }
table { width: 100%; margin: .8em 0 1.2em; border-collapse: collapse; font-size: .94em; }
th, td { padding: .4em 1.2em .4em 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
td { overflow-wrap: anywhere; }
td.short { width: 1%; white-space: nowrap; font-variant-numeric: tabular-nums; }
tr, figure, .figures, .remark { break-inside: avoid; }
.bar { display: block; width: 7em; height: 4px; margin-top: 2px; border-radius: 2px; background: var(--line); }
.bar > i { display: block; height: 100%; border-radius: 2px; background: var(--accent); }
.graphs { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px 24px; break-inside: avoid; }
figcaption b { margin-right: .4em; color: var(--text); }
svg { display: block; width: 100%; }
svg text { fill: var(--muted); font-size: 10px; }
.key { margin-left: 1.2em; white-space: nowrap; }
.key svg { display: inline; width: 24px; margin-right: .5em; }
.grid { stroke: var(--line); }
.area { fill: currentColor; opacity: .12; }
.line { fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linejoin: round; }
.mark path { stroke: currentColor; stroke-dasharray: 3 3; }
.mark text { fill: currentColor; font-weight: 600; }
pre {
  margin: .5em 0; padding: .7em .9em; border: 1px solid var(--line); border-radius: 8px; background: var(--soft);
  font: .82em/1.45 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; box-decoration-break: clone;
}
kbd { font: inherit; font-weight: 700; }
kbd::before { content: "$ "; color: var(--accent); }
summary { color: var(--accent); cursor: pointer; }
.terminal { margin: .5em 0; padding: .6em .75em; border: 1px solid var(--line); border-radius: 8px; background: var(--soft); }
.terminal pre { margin: 0; padding: 0; border: 0; }
.terminal summary { font-size: .82em; }
.remark { color: var(--muted); }
.remark.warn { padding: .3em .8em; border-left: 3px solid var(--brand); color: var(--text); }
@media screen and (max-width: 640px) { .facts, .graphs { grid-template-columns: minmax(0, 1fr); } }
@page { margin: 16mm 15mm; @bottom-right { content: counter(page); color: #566273; font: 8pt sans-serif; } }
@media print {
  body { max-width: none; padding: 0; font-size: 9.5pt; }
  article + article { margin-top: 0; }
  .figures { flex-wrap: nowrap; font-size: .85em; }
  .terminal { box-decoration-break: clone; }
  .terminal.brief { break-inside: avoid; }
}
`;
