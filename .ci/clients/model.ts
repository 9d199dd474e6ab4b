// A scripted model that speaks just enough of three providers' streaming protocols.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { TestContext } from "node:test";

/** A turn calls a tool, or says something and ends. */
export type Turn = { tool: string; input: object | string } | { say: string };

/** A script has a turn for each request. One that is a function sees what was sent. */
export type Script = (Turn | ((sent: string) => Turn))[];

type Event = { type?: string } & Record<string, unknown>;

function anthropic(turn: Turn, id: string): Event[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, reason] =
    "say" in turn
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn.say }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  return [
    { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reason }, usage },
    { type: "message_stop" },
  ];
}

function openai(turn: Turn, id: string): Event[] {
  const item =
    "say" in turn
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: turn.say }] }
      : { type: "custom_tool_call", call_id: `call_${id}`, name: turn.tool, input: turn.input };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

function google(turn: Turn): Event[] {
  const part = "say" in turn ? { text: turn.say } : { functionCall: { name: turn.tool, args: turn.input } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const protocols = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, openai],
  [/:streamGenerateContent/, google],
] as const;

/** Returns every string in a request, each on its own lines, as a model would read it. */
function strings(value: unknown): string {
  if (typeof value === "string") return `${value}\n`;
  return typeof value === "object" && value ? Object.values(value).map(strings).join("") : "";
}

/** Serves a script on loopback until the test ends. `sent` gains the text of each request of the agent's. */
export async function serve(t: TestContext, script: Script): Promise<{ url: string; sent: string[] }> {
  const sent: string[] = [];
  const server = createServer(async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const body = await readText(request);
    const protocol = protocols.find(([path]): boolean => path.test(request.url ?? ""))?.[1];
    if (!protocol || !body) return void response.writeHead(404).end();
    const text = strings(JSON.parse(body));
    sent.push(text);
    const next = script[sent.length - 1] ?? { say: "Done." };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol(typeof next === "function" ? next(text) : next, String(sent.length))) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after((): void => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sent };
}
