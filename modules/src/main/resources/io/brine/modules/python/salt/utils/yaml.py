"""YAML as Brine reads and writes it, so that PyYAML need not be installed."""

from typing import IO, Any, Optional

from brine import calls
from salt.exceptions import CommandExecutionError


class YAMLError(Exception):
    pass


def safe_load(stream: Any) -> Any:
    text = stream.read() if hasattr(stream, "read") else stream
    try:
        return calls.ask("load_yaml", text=text.decode() if isinstance(text, bytes) else text)
    except CommandExecutionError as fault:
        raise YAMLError(fault.message) from None


def safe_dump(
    data: Any, stream: Optional[IO[str]] = None, default_flow_style: Optional[bool] = False
) -> Optional[str]:
    text = calls.ask("dump_yaml", data=data, flow=bool(default_flow_style))
    if stream is None:
        return text
    stream.write(text)
    return None


load, dump = safe_load, safe_dump
