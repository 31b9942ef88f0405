// The page loads these libraries as plain scripts.
declare const Plot: typeof import("@observablehq/plot");
declare const fflate: typeof import("fflate");
