// read.js FILE: prints why a track is refused.
import { readFileSync } from 'node:fs';
import { init, Recording } from 'camsync';

await init();
try {
  new Recording(readFileSync(process.argv[2]));
} catch (error) {
  console.log(error.message);
}
