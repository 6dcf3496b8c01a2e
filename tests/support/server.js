import { createServer } from "node:http";

/** A static server on a free loopback port, which remembers every request. `files` maps paths to text. */
export async function serve(files) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const body = files[request.url.split("?")[0]];
    const type = request.url.includes(".js") ? "text/javascript" : "text/html; charset=utf-8";
    response.writeHead(body === undefined ? 404 : 200, { "Content-Type": type }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const stop = () => new Promise((stopped) => server.close(stopped).closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, files, requests, stop };
}
