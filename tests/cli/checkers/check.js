// check.js gltf FILE, or check.js schema SCHEMA FILE: prints what the checker found, as JSON.
import fs from "node:fs";
import Ajv from "ajv/dist/2020.js";
import validator from "gltf-validator";

const [kind, ...files] = process.argv.slice(2);
const print = (found) => console.log(JSON.stringify(found));

if (kind === "gltf") {
    print((await validator.validateBytes(new Uint8Array(fs.readFileSync(files[0])))).issues);
} else {
    const [schema, samples] = files.map((file) => JSON.parse(fs.readFileSync(file, "utf8")));
    const validate = new Ajv({ strict: false }).compile(schema);
    print(samples.map((sample) => (validate(sample) ? [] : validate.errors)));
}
