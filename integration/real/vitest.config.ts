import { defineConfig } from "vitest/config";

// `npm run test:real`: tests against real third-party software, not mocks. Each installs what it needs.
export default defineConfig({
  test: {
    include: ["integration/real/**/*.test.ts"],
    // They download, build and start servers, which would starve each other.
    fileParallelism: false,
    testTimeout: 1_200_000,
    hookTimeout: 1_200_000,
  },
});
