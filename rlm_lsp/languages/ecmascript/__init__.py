"""JavaScript and TypeScript, with the code in Vue, Svelte, Astro and HTML files.

Imports follow tsconfig.json and package.json, read as data. A bundler's configuration is code, so only its usual
aliases are known. A conditional type stands for both of its branches, and a mapped type's members are unknown.
Types in JSDoc comments are not read.
"""
