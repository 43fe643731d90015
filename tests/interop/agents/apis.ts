// As much of each vendor's streaming API as the mock model needs.

interface Api<Request> {
  path: RegExp;
  /** The names of the tools that a request offers. */
  tools(request: Request): string[];
  /** The tool results in a request, oldest first. */
  results(request: Request): string[];
  /** The events of a reply that calls a tool. */
  call(id: string, name: string, args: object): string[];
  /** The events of a reply that ends the turn. */
  say(text: string): string[];
}

const data = (event: object) => `data: ${JSON.stringify(event)}\n\n`;

type Content = string | { type: string; text?: string; content?: Content }[];

function plain(content: Content = ""): string {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("\n");
}

function anthropicReply(block: object, delta: object, stop_reason: string): string[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: crypto.randomUUID(),
    type: "message",
    role: "assistant",
    model: "mock",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\n${data(event)}`);
}

const anthropic: Api<{ tools?: { name: string }[]; messages: { content: Content }[] }> = {
  path: /^\/v1\/messages(\?|$)/,
  tools: ({ tools = [] }) => tools.map(({ name }) => name),
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => (typeof content === "string" ? [] : content))
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => plain(content)),
  call: (id, name, args) =>
    anthropicReply(
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
      "tool_use",
    ),
  say: (text) => anthropicReply({ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
};

function geminiReply(part: object): string[] {
  return [data({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] })];
}

const gemini: Api<{
  tools?: { functionDeclarations?: { name: string }[] }[];
  contents: { parts: { functionResponse?: { response: { output?: string; error?: string } } }[] }[];
}> = {
  path: /:streamGenerateContent/,
  tools: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap((part) => part.functionResponse?.response ?? [])
      .map(({ output, error }) => output ?? error ?? ""),
  call: (id, name, args) => geminiReply({ functionCall: { id, name, args } }),
  say: (text) => geminiReply({ text }),
};

function openaiReply(delta: object, finish_reason: string): string[] {
  return [data({ choices: [{ index: 0, delta, finish_reason }] }), "data: [DONE]\n\n"];
}

const openai: Api<{
  tools?: { function: { name: string } }[];
  messages: { role: string; content: Content }[];
}> = {
  path: /^\/v1\/chat\/completions/,
  tools: ({ tools = [] }) => tools.map((tool) => tool.function.name),
  results: ({ messages }) =>
    messages.filter(({ role }) => role === "tool").map(({ content }) => plain(content)),
  call: (id, name, args) => {
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(args) } };
    return openaiReply({ role: "assistant", tool_calls: [call] }, "tool_calls");
  },
  say: (content) => openaiReply({ role: "assistant", content }, "stop"),
};

export const APIS = [anthropic, gemini, openai];
