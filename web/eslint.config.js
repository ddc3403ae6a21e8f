import js from "@eslint/js";
// It needs the API of TypeScript 6, which is why package.json has that beside the compiler, 7.
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      // The type checker knows the globals, and reports the same.
      "no-undef": "off",
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // What comes from a document must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
