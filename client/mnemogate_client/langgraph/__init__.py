"""A store and a checkpointer for LangGraph. They need ``mnemogate-client[langgraph]``."""

from mnemogate_client.langgraph.saver import MnemogateSaver
from mnemogate_client.langgraph.store import MnemogateStore, NotAsSent, NotShared

__all__ = ["MnemogateSaver", "MnemogateStore", "NotAsSent", "NotShared"]
