"""The providers of language models that an admin can pick, and where each is found."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    label: str
    #: Empty if each customer has an address of their own.
    url: str = ""
    hint: str = ""
    needs_key: bool = True
    key_header: str = "Authorization"
    #: Pydantic AI's name for it. With none, it is spoken to as any OpenAI-compatible server is.
    dialect: str = ""


COMPATIBLE = ""
PROVIDERS = {
    "openai": Provider("OpenAI", "https://api.openai.com/v1", dialect="openai"),
    "anthropic": Provider(
        "Anthropic", "https://api.anthropic.com", key_header="x-api-key", dialect="anthropic"
    ),
    "gemini": Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    "azure": Provider(
        "Azure OpenAI",
        hint="The address is https://RESOURCE.openai.azure.com, and the model is your "
        "deployment's name.",
        key_header="api-key",
        dialect="azure",
    ),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1", dialect="openrouter"),
    "ollama": Provider(
        "Ollama",
        "http://127.0.0.1:11434/v1",
        hint="The operator must list its address in MNEMOGATE_PRIVATE_ENDPOINTS. Give the model a "
        "context of 16,000 tokens or more, or Ollama cuts what it reads without a word.",
        needs_key=False,
        dialect="ollama",
    ),
    COMPATIBLE: Provider(
        "Another OpenAI-compatible address",
        hint="As in https://models.example.com/v1.",
        needs_key=False,
    ),
}


def route_of(provider: str, path: str) -> str:
    """Where chat requests go, given as much of that path as the admin typed."""
    path = path.rstrip("/")
    if provider == "anthropic":
        return path.removesuffix("/messages").removesuffix("/v1") + "/v1/messages"
    if provider == "openai":
        return path.removesuffix("/chat/completions").removesuffix("/responses") + "/responses"
    usual = {"azure": "/openai/v1", "ollama": "/v1"}.get(provider, "")
    return (path.removesuffix("/chat/completions") or usual) + "/chat/completions"
