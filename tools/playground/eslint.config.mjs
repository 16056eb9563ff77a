import typescript from "typescript-eslint";

export default [
  { ignores: ["dist"] },
  ...typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  { files: ["tests/*", "*.config.*"], ...typescript.configs.disableTypeChecked },
];
