"""The four model APIs, as far as the clients need them.

Each function answers a request with a list of server-sent events, or with one JSON object.
"""

import json
import uuid
from dataclasses import dataclass

from tests.clients.harness.steps import Call


@dataclass
class Reply:
    text: str = ""
    call: Call | None = None
    tokens: int = 100  # The size that the request is said to have had.


def encode(path, body, reply):
    if "/messages" in path:
        return anthropic_messages(body, reply)
    if "/responses" in path:
        return openai_responses(body, reply)
    if "/chat/completions" in path:
        return chat_completions(body, reply)
    return gemini(reply, stream=":stream" in path)


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def anthropic_messages(body, reply):
    if call := reply.call:
        empty = {"type": "tool_use", "id": new_id("toolu"), "name": call.tool, "input": {}}
        whole = empty | {"input": call.arguments}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        empty = {"type": "text", "text": ""}
        whole = empty | {"text": reply.text}
        delta = {"type": "text_delta", "text": reply.text}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    usage = {"input_tokens": reply.tokens, "output_tokens": 1}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": body["model"]}
    if not body.get("stream"):
        return message | stop | {"content": [whole], "usage": usage}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_responses(body, reply):
    if call := reply.call:
        item = {"name": call.tool, "call_id": new_id("call")}
        if call.namespace:
            item["namespace"] = call.namespace
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    else:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        item = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    started = {"id": new_id("resp"), "object": "response", "model": body["model"], "output": []}
    usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
    completed = started | {"status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.created", "response": started},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": completed},
    ]


def chat_completions(body, reply):
    message = {"role": "assistant", "content": reply.text or None}
    if call := reply.call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        message["tool_calls"] = [{"index": 0, "id": new_id("call"), "type": "function", "function": function}]
    finish = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": reply.tokens, "completion_tokens": 1, "total_tokens": reply.tokens + 1}
    head = {"id": new_id("chatcmpl"), "created": 0, "model": body["model"]}
    if not body.get("stream"):
        choice = finish | {"message": message}
        return head | {"object": "chat.completion", "choices": [choice], "usage": usage}
    head["object"] = "chat.completion.chunk"
    return [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [finish | {"delta": {}}], "usage": usage},
        "[DONE]",
    ]


def gemini(reply, stream):
    call = reply.call
    part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": reply.text}
    response = {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": reply.tokens,
            "candidatesTokenCount": 1,
            "totalTokenCount": reply.tokens + 1,
        },
    }
    return [response] if stream else response
