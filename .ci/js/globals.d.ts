// The page loads these libraries as plain scripts.
declare const Plot: typeof import("@observablehq/plot");
