"""Stand-ins that take and refuse what each provider's documentation says that it does.

Each is given a request and what its model "says", and gives the reply in that provider's form.
"""

import json
from dataclasses import dataclass

KEY = "sk-given-by-the-admin"
SIGNATURE = "c2lnbmVkLXRob3VnaHQ="


@dataclass(frozen=True)
class Says:
    text: str = ""
    #: One of: stop, length, refusal, tool.
    ending: str = "stop"


class Refused(Exception):
    pass


def require(condition, message, status=400):
    if not condition:
        raise Refused(status, message)


def objects_in(schema):
    if isinstance(schema, dict):
        yield schema
        schema = list(schema.values())
    if isinstance(schema, list):
        for each in schema:
            yield from objects_in(each)


class Compatible:
    name, model, base, route = "", "small", "/v1", "/v1/chat/completions"
    needs_key = True

    def __init__(self, says):
        self.says = says

    def __call__(self, call):
        try:
            require(call.path == self.route, "No such route.", 404)
            require(self.has_key(call) or not self.needs_key, "Incorrect API key provided.", 401)
            require(call.body["model"] == self.model, "No such model.", 404)
            require(not call.body.get("stream"), "This stand-in does not stream.")
            self.check(call.body)
        except Refused as refusal:
            status, message = refusal.args
            return call.reply(status, json.dumps(self.error(message)).encode())
        return self.reply(self.says(call.body))

    def has_key(self, call):
        return call.headers["Authorization"] == f"Bearer {KEY}"

    def check(self, body):
        pass

    def error(self, message):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}

    def choice(self, says):
        message = {"role": "assistant", "content": says.text}
        if says.ending == "tool":
            function = {"name": "remember", "arguments": json.dumps({"text": says.text})}
            calls = [{"id": "call_1", "type": "function", "function": function}]
            message |= {"content": None, "tool_calls": calls}
        ending = {"tool": "tool_calls", "refusal": "content_filter"}.get(says.ending, says.ending)
        return {"index": 0, "message": message, "finish_reason": ending}

    def reply(self, says):
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1_790_000_000,
            "model": self.model,
            "choices": [self.choice(says)],
            "usage": {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100},
        }


class DeepSeek(Compatible):
    model = "deepseek-chat"

    def check(self, body):
        kind = body.get("response_format", {}).get("type")
        require(kind != "json_schema", "This response_format type is unavailable now")
        has_word = "json" in json.dumps(body["messages"]).lower()
        require(kind != "json_object" or has_word, "Prompt must contain the word 'json'")


def check_reasoning(body, strict_format):
    require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'.")
    require(body.get("temperature", 1) == 1, "Unsupported value: 'temperature'.")
    for each in objects_in(strict_format):
        require("default" not in each, "'default' is not permitted.")
        if each.get("type") == "object":
            require(each["additionalProperties"] is False, "'additionalProperties' is needed.")
            require(each["required"] == list(each["properties"]), "All must be 'required'.")


class OpenAI(Compatible):
    """The Responses API, with a reasoning model."""

    name, model, route = "openai", "gpt-6.1-terra", "/v1/responses"
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}

    def check(self, body):
        check_reasoning(body, body.get("text"))
        require(body["store"] is False, "This stand-in would have kept a copy.")
        kinds = [each.get("type") for each in body["input"]]
        is_whole = "function_call" not in kinds or SIGNATURE in json.dumps(body["input"])
        require(is_whole, "Item of type 'function_call' was provided without its 'reasoning' item.")

    def reply(self, says):
        part = {"type": "output_text", "text": says.text, "annotations": []}
        if says.ending == "refusal":
            part = {"type": "refusal", "refusal": "I cannot help with that."}
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
        if says.ending == "tool":
            arguments = json.dumps({"text": says.text})
            call = {"call_id": "call_1", "name": "remember", "arguments": arguments}
            item = {"type": "function_call", "id": "fc_1"} | call
        is_cut = says.ending == "length"
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1_790_000_000,
            "model": self.model,
            "status": "incomplete" if is_cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if is_cut else None,
            "output": [self.thought, item] if says.text else [self.thought],
            "usage": {"input_tokens": 90, "output_tokens": 10, "total_tokens": 100},
        }


class Azure(Compatible):
    """A deployment's name does not tell that its model reasons."""

    name, model, base, route = "azure", "our-judge", "", "/openai/v1/chat/completions"

    def has_key(self, call):
        return call.headers["api-key"] == KEY and "Authorization" not in call.headers

    def check(self, body):
        check_reasoning(body, body.get("response_format"))

    def choice(self, says):
        filtered = {"violence": {"filtered": says.ending == "refusal", "severity": "safe"}}
        return super().choice(says) | {"content_filter_results": filtered}


class Gemini(Compatible):
    name, model = "gemini", "gemini-3.1-pro-preview"
    base, route = "/v1beta/openai", "/v1beta/openai/chat/completions"
    signed = {"extra_content": {"google": {"thought_signature": SIGNATURE}}}

    def check(self, body):
        for call in (each for said in body["messages"] for each in said.get("tool_calls", [])):
            is_signed = self.signed.items() <= call.items()
            require(is_signed, "Function call is missing a thought_signature.")

    def error(self, message):
        return [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]

    def choice(self, says):
        choice = super().choice(says)
        for call in choice["message"].get("tool_calls", []):
            call |= self.signed
        if not says.text:
            del choice["message"]["content"]
        return choice


class OpenRouter(Compatible):
    name, model = "openrouter", "google/gemini-3.1-pro-preview"
    base, route = "/api/v1", "/api/v1/chat/completions"
    thought = {"type": "reasoning.encrypted", "data": SIGNATURE, "format": "google-gemini-v1"}

    def check(self, body):
        for said in body["messages"]:
            is_signed = SIGNATURE in json.dumps(said.get("reasoning_details"))
            require(is_signed or "tool_calls" not in said, "Reasoning details must be preserved.")

    def choice(self, says):
        choice = super().choice(says)
        choice["message"]["reasoning_details"] = [self.thought | {"id": "call_1", "index": 0}]
        return choice | {"native_finish_reason": "STOP"}

    def reply(self, says):
        return super().reply(says) | {"provider": "Google"}


class Ollama(Compatible):
    name, model, base = "ollama", "qwen3", ""
    needs_key = False

    def choice(self, says):
        choice = super().choice(says)
        choice["message"]["content"] = f"<think>Hm.</think>{choice['message']['content'] or ''}"
        return choice


class Anthropic(Compatible):
    name, model, base, route = "anthropic", "claude-sonnet-5-5", "", "/v1/messages"
    thought = {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE}

    def has_key(self, call):
        return call.headers["x-api-key"] == KEY and "anthropic-version" in call.headers

    def check(self, body):
        require("max_tokens" in body, "max_tokens: Field required")
        for said in body["messages"]:
            require(said["role"] != "system", 'Unexpected role "system".')
            is_whole = said["role"] == "user" or self.thought in said["content"]
            require(is_whole, "Thinking blocks must be passed back unchanged.")
        for each in objects_in(body.get("output_config")):
            unsupported = each.keys() & {"minimum", "maximum", "minLength", "maxLength", "maxItems"}
            require(not unsupported, f"Properties {unsupported} are not supported.")

    def error(self, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def reply(self, says):
        block = {"type": "text", "text": says.text}
        if says.ending == "tool":
            used = {"id": "toolu_1", "name": "remember", "input": {"text": says.text}}
            block = {"type": "tool_use"} | used
        endings = {"stop": "end_turn", "length": "max_tokens", "tool": "tool_use"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [self.thought, block] if says.text else [self.thought],
            "stop_reason": endings.get(says.ending, says.ending),
            "stop_sequence": None,
            "usage": {"input_tokens": 90, "output_tokens": 10},
        }


ALL = [OpenAI, Anthropic, Gemini, Azure, OpenRouter, Ollama, DeepSeek]
