"""Uses everything that the bot offers, found from its registered commands and from its replies."""

import json
from dataclasses import dataclass
from itertools import product

from bot.cli.script_answer import answer_for_script
from bot.render.as_data import as_data
from tests.loopback_discord import ATTACHMENT, MANAGE_GUILD, controls, place

SUBCOMMAND_GROUP, STRING, INTEGER, BOOLEAN = 2, 3, 4, 5
# Commands that undo others go last, so that there is something to show and to undo.
STAGES = {"add": 0, "join": 0, "link": 0, "remove": 2, "leave": 2, "unlink": 2}


@dataclass
class Seen:
    """All that one interaction gave away."""

    asked: str
    is_private: bool
    text: str
    files: dict[str, bytes]
    everything: str  # the whole message, its files, and the Reply with its value, its chart and its JSON
    value: str = ""


def commands_in(specs, path=()):
    """The name and options of every command and subcommand."""
    for spec in specs:
        name = (*path, spec["name"])
        options = spec.get("options", [])
        if any(option["type"] <= SUBCOMMAND_GROUP for option in options):
            yield from commands_in(options, name)
        else:
            yield " ".join(name), options


class Crawler:
    """`words` has what to type into an option, by its name, `numbers` the ids to try, and `files` what to attach.

    The `Reply` of each answer must be added to `delivered` as it is sent. A refusal is no answer.
    """

    def __init__(self, chat, delivered, words, numbers, files):
        self.chat, self.delivered, self.words, self.numbers = chat, delivered, words, numbers
        self.files = files
        by_stage = sorted(commands_in(chat.commands), key=lambda each: STAGES.get(each[0].split()[-1], 1))
        self.commands = dict(by_stage)
        self.answered = set()
        self.without_value = set()
        self.messages = []

    async def explore(self, by):
        """What this person can see. They also press the controls that earlier people were given."""
        seen = []
        for name, options in self.commands.items():
            seen += [await self._run(name, given, by) for given in self._ways_to_fill(options)]
            seen += await self._suggestions(name, options, by)
        return seen + await self._press_everything(by)

    def _values(self, option):
        if option.get("choices"):
            return [choice["value"] for choice in option["choices"]]
        if option["type"] == BOOLEAN:
            return [True]
        if option["type"] == ATTACHMENT:
            return self.files
        if option["type"] == STRING:
            every_word = dict.fromkeys(word for words in self.words.values() for word in words)
            return self.words.get(option["name"], list(every_word))
        if option["type"] == INTEGER and option["name"].endswith("id"):
            return self.numbers
        return [option.get("min_value", 1) + 1]

    def _ways_to_fill(self, options):
        """Every mix of the required options, and the first mix with each other option; in public and in private."""
        required = {each["name"]: self._values(each) for each in options if each.get("required")}
        ways = [dict(zip(required, values, strict=True)) for values in product(*required.values())]
        for option in options:
            if option["name"] not in {*required, "private"}:
                ways += [ways[0] | {option["name"]: value} for value in self._values(option)]
        if not any(each["name"] == "private" for each in options):
            return ways
        return [way | {"private": private} for way in ways for private in (False, True)]

    async def _run(self, name, given, by):
        message = await self.chat.slash(name, by=by, where=place(permissions=MANAGE_GUILD), **given)
        if self.delivered:
            self.answered.add(name)
        return self._note(f"/{name} {given}", message)

    async def _suggestions(self, name, options, by):
        required = {each["name"]: self._values(each)[0] for each in options if each.get("required")}
        seen = []
        for option in options:
            if not option.get("autocomplete"):
                continue
            for typed in ("", *self._values(option)):
                given = required | {option["name"]: typed}
                choices = await self.chat.autocomplete(name, option["name"], by=by, **given)
                text = json.dumps(choices, ensure_ascii=False)
                seen.append(Seen(f"suggestions for /{name} {given}", False, text, {}, text))
        return seen

    async def _press_everything(self, by):
        pressed, seen = set(), []
        for message in self.messages:  # which grows with each press
            for control in controls(message.body):
                verb, _, request = control["custom_id"].partition("|")
                for values in [[option["value"]] for option in control.get("options", [])] or [[]]:
                    stays_public = verb.startswith("show") and message.by == by and not message.ephemeral
                    key = (request, *values, stays_public)
                    if key not in pressed:
                        pressed.add(key)
                        reply = await self.chat.send_control(message, control["custom_id"], values, by=by)
                        seen.append(self._note(f"control {key}", reply))
        return seen

    def _note(self, asked, message):
        self.messages.append(message)
        for_scripts = [answer_for_script(reply, ok=True, private=message.ephemeral) for reply in self.delivered]
        printed = json.dumps(as_data(for_scripts), ensure_ascii=False, allow_nan=False)
        values = repr([reply.value for reply in self.delivered]) + printed
        self.without_value |= {asked for reply in self.delivered if reply.value is None}
        body = json.dumps(message.body, ensure_ascii=False)
        everything = "\n".join((message.text, body, repr(message.files), repr(self.delivered), values))
        self.delivered.clear()
        return Seen(asked, message.ephemeral, message.text, message.files, everything, values)
