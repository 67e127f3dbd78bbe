"""What a newer OpenAPI schema would break for a program that was written against an older one."""


def breaks(old, new):
    return sorted(set(_Comparison(old, new).operations()))


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operations(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                where = f"{method.upper()} {path}"
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self.request(where, old, new)
                    yield from self.replies(where, old["responses"], new["responses"])
                else:
                    yield f"{where} is gone"

    def request(self, where, old, new):
        yield from self.value(f"{where} parameter", _parameters(old), _parameters(new), True)
        old, new = old.get("requestBody", {}), new.get("requestBody", {})
        if new.get("required") and not old.get("required"):
            yield f"{where} body is newly required"
        yield from self.content(f"{where} body", old, new, True)

    def replies(self, where, old, new):
        for status, reply in old.items():
            if status in new:
                yield from self.content(f"{where} {status}", reply, new[status], False)
            else:
                yield f"{where} {status} is gone"

    def content(self, where, old, new, is_request):
        for media_type, media in old.get("content", {}).items():
            if now := new.get("content", {}).get(media_type):
                yield from self.value(where, media["schema"], now["schema"], is_request)
            else:
                yield f"{where} as {media_type} is gone"

    def value(self, where, old, new, is_request, within=()):
        if old.get("$ref") in within:
            return
        within += (old["$ref"],) if "$ref" in old else ()
        old, new = _resolved(self.old, old), _resolved(self.new, new)
        # A request may come to take more than it did, and a reply to give less.
        narrow, wide = (old, new) if is_request else (new, old)
        types = narrow.get("type"), wide.get("type")
        if types[1] not in (None, types[0]) and types != ("integer", "number"):
            yield f"{where} is retyped"
            return
        if narrow.get("nullable") and not wide.get("nullable"):
            yield f"{where} {'no longer takes' if is_request else 'may now be'} null"
        if wide.get("format") not in (None, narrow.get("format")):
            yield f"{where} has another format"
        for name in set(wide.get("required", ())) - set(narrow.get("required", ())):
            yield f"{where}.{name} {'is newly required' if is_request else 'may now be missing'}"
        if is_request:
            yield from _narrowed(where, old, new)
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                now = new["properties"][name]
                yield from self.value(f"{where}.{name}", field, now, is_request, within)
            else:
                yield f"{where}.{name} is gone"
        for inner in ("items", "additionalProperties"):
            if isinstance(old.get(inner), dict) and isinstance(new.get(inner, {}), dict):
                now = new.get(inner, {})
                yield from self.value(f"{where}[]", old[inner], now, is_request, within)
        yield from self.alternatives(where, old, new, is_request, within)

    def alternatives(self, where, old, new, is_request, within):
        now = new.get("oneOf", [new])
        for each in old.get("oneOf", ()):
            found = (list(self.value(where, each, other, is_request, within)) for other in now)
            yield from min(found, key=len)


def _narrowed(where, old, new):
    if "enum" in new:
        for value in old.get("enum", ["any other value"]):
            if value not in new["enum"]:
                yield f"{where} no longer takes {value}"
    for sign, limits in (
        (1, ("maximum", "maxLength", "maxItems")),
        (-1, ("minimum", "minLength", "minItems")),
    ):
        for limit in limits:
            if limit in new and (limit not in old or sign * new[limit] < sign * old[limit]):
                yield f"{where} has a tighter {limit}"


def _parameters(operation):
    """As one object, so that they are compared as fields are."""
    listed = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


def _resolved(document, schema):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _resolved(document, document["components"]["schemas"][name])
    for part in schema.get("allOf", ()):
        schema = _resolved(document, part) | schema
    return schema
