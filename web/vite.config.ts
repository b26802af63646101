import { defineConfig } from 'vitest/config';

export default defineConfig({
  base: './',
  build: {
    // Fixed names and no inlining: the daemon embeds these files and serves them with ETags.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1500,
    rollupOptions: {
      // "use client" in libraries means nothing to a page with no server rendering.
      onLog: (level, log, report) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && report(level, log),
      output: {
        entryFileNames: 'assets/[name].js',
        chunkFileNames: 'assets/[name].js',
        assetFileNames: 'assets/[name][extname]',
      },
    },
  },
  server: {
    fs: { allow: ['.', '../docs/images/operators'] },
    // terraind refuses a foreign Origin, which the development server's would be.
    proxy: {
      '^/(v1|healthz)': {
        target: 'http://127.0.0.1:8080',
        changeOrigin: true,
        headers: { Origin: 'http://127.0.0.1:8080' },
      },
    },
  },
  test: {
    // Each wait has a limit of its own, whose error says what was waited for.
    testTimeout: 300_000,
    hookTimeout: 90_000,
    fileParallelism: false,
    expect: { poll: { timeout: 45_000 } },
  },
});
