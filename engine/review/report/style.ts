import { DARK, darkPictureStyle, INK } from "../../diagram/inks.ts";

export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --text: #1a1d24; --soft: #565d6b; --line: #dfe2e8;
  --accent: #4f46e5; --good: #15713b; --bad: #b42318; --unsure: #925500; --agent: #eef0ff; --person: #e9ebef; }
@media (prefers-color-scheme: dark) { :root { --page: #101216; --card: #1a1d23; --text: #e9ebef; --soft: #a0a7b5;
  --line: #2e333d; --accent: #a5a1ff; --good: #5bd08a; --bad: #ff8f85; --unsure: #f0b84f; --agent: #262a4a; --person: #2a2e37; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 40px 24px 80px; max-width: 1120px; background: var(--page); color: var(--text);
  font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 30px; letter-spacing: -0.02em; }
h2 { margin: 44px 0 12px; font-size: 19px; }
h3 { margin: 20px 0 8px; font-size: 15px; }
p { margin: 6px 0; text-wrap: pretty; }
p + .card { margin-top: 12px; }
a { color: var(--accent); }
.soft, th, figcaption { color: var(--soft); }
.kicker { font-size: 12px; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; color: var(--accent); }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 12px; margin: 24px 0 12px; }
.figures a { padding: 14px 16px; color: var(--soft); text-decoration: none; font-size: 13px; }
.figures b { display: block; font-size: 26px; color: var(--text); }
.figures a, .card, figure { background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
.card { margin: 0; padding: 0; list-style: none; }
.card > * { padding: 11px 16px; }
.card > * + * { border-top: 1px solid var(--line); }
.group { margin: 6px 0 0; padding-left: 18px; list-style: none; }
.group > li + li { margin-top: 6px; }
.tag { display: inline-block; margin-right: 8px; padding: 0 8px; border: 1px solid; border-radius: 99px; font-size: 12px; font-weight: 600; }
.good, .covered { color: var(--good); } .bad, .error, .impossible { color: var(--bad); } .undecided, .warning { color: var(--unsure); }
.bar { display: flex; height: 10px; margin: 10px 0; gap: 2px; border-radius: 5px; overflow: hidden; }
.bar i { background: currentColor; }
figure { margin: 12px 0; overflow: hidden; }
figcaption { display: flex; justify-content: space-between; padding: 10px 16px; }
.picture { overflow: auto; background: ${INK.page}; }
@media (prefers-color-scheme: dark) { .picture { background: ${DARK.page}; } ${darkPictureStyle()} }
.picture svg { display: block; margin: auto; max-width: 100%; height: auto; }
figure:has(:checked) .picture { max-height: 85vh; }
figure:has(:checked) svg { max-width: none; }
summary { cursor: pointer; }
.comment { white-space: pre-wrap; }
.call { display: flex; flex-direction: column; gap: 5px; max-width: 680px; margin: 12px 0 4px; padding: 0; list-style: none; font-size: 14px; }
.call .step { margin-top: 6px; font-size: 12px; font-weight: 600; color: var(--accent); }
.call .agent, .call .person { max-width: 80%; padding: 6px 12px; border-radius: 14px; white-space: pre-wrap; }
.call .agent { align-self: flex-start; background: var(--agent); }
.call .person { align-self: flex-end; background: var(--person); }
.call small { display: block; color: var(--soft); }
.call .event { font-size: 13px; color: var(--soft); }
.call .ended { font-weight: 600; }
.call .private { margin-left: 28px; }
@media print { body { background: none; } figure:has(:checked) .picture { max-height: none; } figure, li { break-inside: avoid; } }
`;
