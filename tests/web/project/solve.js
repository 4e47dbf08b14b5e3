import { readFile } from 'node:fs/promises';
import { init } from 'camsync';
import { solveShow } from './show.js';

await init();
console.log(JSON.stringify(await solveShow((name) => readFile(`public/${name}`))));
