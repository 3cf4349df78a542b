import { defineConfig } from 'vite';

export default defineConfig({
  // The built folder works from any path.
  base: './',
  appType: 'mpa',
  worker: { format: 'es' },
  build: { chunkSizeWarningLimit: 1200 },
});
