import { createServer } from "node:http";

/**
 * Serves `answer({ method, uri, query, headers, body })` on the port that is the first argument.
 */
export function listen(answer) {
  const handle = async (request, response) => {
    const [uri, query = ""] = request.url.split(/\?(.*)/s);
    const body = Buffer.concat(await request.toArray());
    const reply = await answer({
      method: request.method,
      uri,
      query,
      headers: request.headers,
      body,
    });
    response.writeHead(reply.status, reply.headers).end(reply.body);
  };
  createServer(handle).listen(Number(process.argv[2]), "127.0.0.1");
}
