// What page.js keeps on the global object of the page, or of its worker, between steps.

declare var stopwatch: Promise<number>;
declare var longTasks: number[];
declare var reader: ReadableStreamReader<Uint8Array>;
