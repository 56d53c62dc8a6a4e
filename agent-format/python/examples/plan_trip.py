"""Generate, check and retry, with any model."""

from collections.abc import Callable

import oitin

Message = dict[str, str]


def plan_trip(ask: Callable[[list[Message]], str], wish: str, tries: int = 3) -> str:
    """`ask` sends a conversation to your model, and gives its reply."""
    messages = [{"role": "system", "content": oitin.prompt("dense")}, {"role": "user", "content": wish}]
    earlier = None
    for _ in range(tries):
        verdict = oitin.check(ask(messages), since=earlier)
        is_bent = any(it["rule"] == "weakened" and it["severity"] != "advice" for it in verdict.findings)
        if verdict.ok and not is_bent:
            return verdict.text
        earlier = earlier if is_bent else verdict.text
        messages += [{"role": "assistant", "content": verdict.text}, {"role": "user", "content": verdict.feedback}]
    raise RuntimeError(f"no trip passed in {tries} tries")
