// check.js gltf FILE, or check.js schema SCHEMA FILE: prints what the checker found, as JSON.
const fs = require("fs");

const [kind, ...files] = process.argv.slice(2);
const print = (found) => console.log(JSON.stringify(found));

if (kind === "gltf") {
    require("gltf-validator")
        .validateBytes(new Uint8Array(fs.readFileSync(files[0])))
        .then((report) => print(report.issues));
} else {
    const Ajv = require("ajv/dist/2020");
    const [schema, samples] = files.map((file) => JSON.parse(fs.readFileSync(file, "utf8")));
    const validate = new Ajv({ strict: false }).compile(schema);
    print(samples.map((sample) => (validate(sample) ? [] : validate.errors)));
}
