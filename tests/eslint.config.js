import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["**/cloudfront-function.js"],
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "handler", caughtErrors: "none" }] },
  },
];
