import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "pages", ".vitepress/cache", ".vitepress/.temp"] },
  ...typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  { files: ["tests/*", "*.config.*"], ...typescript.configs.disableTypeChecked },
];
