import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "fuzz"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["src/js/*.js"], languageOptions: { sourceType: "script", globals: { wasm_bindgen: "readonly" } } },
];
