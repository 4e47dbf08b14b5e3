import js from "@eslint/js";

// The type checker reports undefined names, and knows Node's globals.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
