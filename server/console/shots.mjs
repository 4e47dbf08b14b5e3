// Gathers the cookbook's cue sheets into shots.json, so that the page offers exactly the cookbook's shots.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { URL } from 'node:url';

const folder = new URL('../../docs/shots/', import.meta.url);
const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl'));
const shots = files.sort().map((file) => [file.replace('.jsonl', ''), readFileSync(new URL(file, folder), 'utf8')]);
writeFileSync(new URL('shots.json', import.meta.url), JSON.stringify(Object.fromEntries(shots), null, 2) + '\n');
