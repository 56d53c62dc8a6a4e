"""A model on loopback that writes one file and then stops. It speaks the API of each of the three agents."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic(request, path, text):
    wrote = "tool_result" in json.dumps(request.get("messages"))
    if wrote or not request.get("tools"):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn"
    else:
        block, reason = {"type": "tool_use", "id": "toolu_1", "name": "Write", "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": str(path), "content": text})}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(request, path, text):
    if any(item.get("type") == "custom_tool_call_output" for item in request["input"]):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    else:
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path.name}\n{added}*** End Patch\n"
        item = {"type": "custom_tool_call", "call_id": "call_1", "name": "apply_patch", "input": patch}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def gemini(request, path, text):
    if "functionResponse" in json.dumps(request["contents"]) or not request.get("tools"):
        part = {"text": "Done."}
    else:
        part = {"functionCall": {"name": "write_file", "args": {"file_path": str(path), "content": text}}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Model(ThreadingHTTPServer):
    """`heard` has the body of each request."""

    def __init__(self, script, path, text):
        super().__init__(("127.0.0.1", 0), Handler)
        self.reply = lambda request: script(request, path, text)
        self.heard = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        self.server.heard.append(body)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in self.server.reply(json.loads(body)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
