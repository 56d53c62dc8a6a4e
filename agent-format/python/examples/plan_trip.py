"""Request, generate, check, arrange, and retry for what is left, with any model."""

from collections.abc import Callable

import oitin

Message = dict[str, str]


def plan_trip(ask: Callable[[list[Message]], str], wish: str, tries: int = 3, request: str | None = None) -> str:
    """`ask` sends a conversation to your model, and gives its reply.

    `request`, such as `request days=3 must=Louvre`, is kept out of the model's reach, and each reply is held to it.
    """
    messages = [
        {"role": "system", "content": oitin.prompt("dense")},
        {"role": "user", "content": f"{wish}\n{request}" if request else wish},
    ]
    earlier = None
    for _ in range(tries):
        verdict = oitin.check(ask(messages), since=earlier, request=request)
        is_readable = not any(it["group"] == "format" and it["severity"] == "error" for it in verdict.findings)
        if is_readable and not verdict.ok:
            # Days, order and times are a puzzle that oitin solves better than a model does.
            verdict = oitin.arrange(verdict.text, since=earlier, request=request)
        is_bent = any(it["rule"] == "weakened" and it["severity"] != "advice" for it in verdict.findings)
        if verdict.ok and not is_bent:
            return verdict.text
        earlier = earlier if is_bent else verdict.text
        messages += [{"role": "assistant", "content": verdict.text}, {"role": "user", "content": verdict.feedback}]
    raise RuntimeError(f"no trip passed in {tries} tries")
